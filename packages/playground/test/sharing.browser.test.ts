/** What goes into and out of the playground: its history, links, files and the clipboard. */
import { compile } from "@wavesmith/compiler";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { kernel, kernelFrom, PATIENCE, usePlayground } from "./playground.ts";

const playground = await usePlayground();
const SOURCE = "kernel void mine(global int *out) {\n  *out = 42; // <b>größe</b>\n}\n";
const MARKUP = "<img src=x onerror=alert(1)><b>";

async function visit(link = "#example=saxpy.ll") {
  const user = await playground.visit(link);
  onTestFinished(() => user.page.close());
  await user.status();
  return user;
}

const packed = (json: string | Buffer) => gzipSync(json).toString("base64url");
const example = (name: string) => readFileSync(`examples/${name}`, "utf8");

test("a reload, Back, the address and a copied link all bring back the text, its source and the choices", async () => {
  const user = await visit();
  const { page } = user;
  const entries = await page.evaluate(() => history.length);
  await user.openFiles({ "k.ll": kernelFrom("k.cl") + kernel("second"), "k.cl": SOURCE });
  await page.getByLabel("Function").selectOption("second");
  await page.getByLabel("CPU").selectOption("gfx942");
  await user.open("Passes");
  await page.getByLabel("Pass", { exact: true }).selectOption("prologepilog");
  await page.getByLabel("LDS").fill("1024");

  const expectAll = async (each: typeof user) => {
    expect(await each.status()).toContain("2 functions · gfx942");
    await each.shown("#changes-summary").toContain("prologepilog");
    const values = ["VGPRs", "LDS", "Function"].map((label) => each.page.getByLabel(label).inputValue());
    expect(await Promise.all(values)).toEqual(["32", "1024", "second"]);
    await each.open("Source");
    await each.shown("#source-text").toContain("<b>größe</b>");
  };
  // The last change and the reload come in one turn, as if there were no pause after the last key.
  const changeAndReload = (field: HTMLInputElement) => {
    field.value = "32";
    field.dispatchEvent(new Event("input", { bubbles: true }));
    location.reload();
  };
  await Promise.all([page.waitForEvent("load"), page.getByLabel("VGPRs").evaluate(changeAndReload)]);
  await expectAll(user);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await page.goto("about:blank");
  await page.goBack();
  await expectAll(user);
  const link = await user.copy("Copy link");
  expect(page.url()).toBe(link);
  await expectAll(await visit(link));
});

test("the address follows the choices, and an example's is short", async () => {
  const { page, shown } = await visit();
  await page.getByLabel("Waves").fill("4");
  await expect
    .poll(() => new URL(page.url()).hash, PATIENCE)
    .toBe("#waves=4&panel=assembly&example=saxpy.ll");
  await page.evaluate(() => (location.hash = "example=collatz.ll"));
  await shown("#assembly").toContain("collatz");
  await page.goBack();
  await shown("#assembly").toContain("saxpy");
  expect(await page.getByLabel("Waves").inputValue()).toBe("4");
});

test("a link holds no source that its text does not name", async () => {
  const user = await visit();
  await user.openFiles({ "k.ll": kernelFrom("k.cl"), "k.cl": SOURCE, "secret.cl": "secret" });
  await user.shown("#notice").toContain("secret.cl was taken as a source");
  const files = new URLSearchParams(new URL(await user.copy("Copy link")).hash.slice(1)).get("files");
  expect(JSON.parse(gunzipSync(Buffer.from(files, "base64url")).toString()).sources).toEqual({
    "k.cl": SOURCE,
  });
});

test("a text too large for a link outlasts a reload, and its address says what is missing", async () => {
  const user = await visit();
  const noise = createHash("shake256", { outputLength: 800_000 }).digest("base64");
  await user.openFiles({
    "k.ll": kernel("large") + noise.replaceAll(/.{100}/g, "; $&\n").replace(/[^\n]*$/, ""),
  });
  await user.shown("#assembly").toContain("large:");
  await user.page.getByRole("button", { name: "Copy link" }).click();
  await user.shown("#notice").toContain("too large for a link");
  await user.page.reload();
  await user.shown("#assembly").toContain("large:");
  await (await visit(user.page.url())).shown("#notice").toContain("was too large for a link");
});

test("a link that cannot be read says why", async () => {
  const { page, shown } = await visit();
  const whole = packed(JSON.stringify({ text: kernel("k"), sources: {} }));
  const links = {
    [`files=${whole.slice(0, -9)}`]: "damaged or cut short",
    [`files=${packed(Buffer.alloc(40 << 20, " "))}`]: "more than 32 MiB",
    "files=%%%": "damaged or cut short",
    "example=constructor": "does not have",
    [`files=${packed('{"text":1,"sources":{}}')}`]: "damaged or cut short",
    [`files=${"A".repeat(1_000_001)}`]: "too large for a link",
  };
  for (const [fragment, words] of Object.entries(links)) {
    await page.evaluate((each) => (location.hash = each), fragment);
    await shown("#notice").toContain(words);
  }
});

test("a click while a link is unpacked does not lose its text", async () => {
  const { page, shown } = await visit();
  await page.evaluate(
    (files) => {
      addEventListener("popstate", () => document.getElementById("assembly-tab").click());
      location.hash = `files=${files}`;
    },
    packed(JSON.stringify({ text: kernel("linked"), sources: {} })),
  );
  await shown("#assembly").toContain("linked:");
});

test("all of a link is text, and a choice that does not exist is the default", async () => {
  const files = packed(
    JSON.stringify({ text: kernelFrom(MARKUP), sources: { [MARKUP]: `${MARKUP}\n${MARKUP}` } }),
  );
  const settings = Object.fromEntries(["cpu", "vgprs", "function", "pass"].map((name) => [name, MARKUP]));
  const { page, report, status } = await visit(
    `#${new URLSearchParams({ ...settings, panel: "report", files })}`,
  );
  expect(await status()).toMatch(/gfx1200.*proved/s);
  await report.locator("#source .current", { hasText: MARKUP }).waitFor();
  expect(await page.locator("img, b").count()).toBe(0);
  expect(await report.locator("img, main b").count()).toBe(0);
});

test("Undo does nothing on a fresh page, and brings one's text back after an example", async () => {
  const { page, input, paste, shown } = await visit();
  await input.press("ControlOrMeta+z");
  await shown("#input").toContain("@saxpy");
  await paste(kernel("mine"));
  await page.getByLabel("Example").selectOption("collatz.ll");
  await input.press("ControlOrMeta+z");
  await shown("#assembly").toContain("mine:");
});

test("the assembly is copied, and it, the code object and the report are saved", async () => {
  const { page, copy, open } = await visit();
  const saved = async (name: string) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name }).click(),
    ]);
    return [download.suggestedFilename(), readFileSync(await download.path())] as const;
  };
  const expected = compile(example("saxpy.ll"));
  expect(await copy("Copy")).toBe(expected.assembly());
  expect(await saved("Save .s")).toEqual(["saxpy.s", Buffer.from(expected.assembly())]);
  expect(await saved("Save .hsaco")).toEqual(["saxpy.hsaco", Buffer.from(expected.codeObject())]);
  await open("Report");
  expect(String(await saved("Save .html"))).toMatch(/^saxpy\.html,<!doctype html>.*>saxpy<\/h1>/s);
  await open("Assembly");
  await page.getByLabel("VGPRs").fill("-1");
  expect(await page.getByRole("button", { name: "Save .hsaco" }).isDisabled()).toBe(true);
});

test("IR, bitcode and MIR are opened or dropped, and a file that is neither is refused", async () => {
  const { page, openFiles, shown } = await visit();
  await page.getByLabel("CPU").selectOption("gfx942");
  await openFiles({ "c.mir": example("collatz.mir") });
  await shown("#status").toMatch(/\d functions · gfx1200/);
  await openFiles({ module: readFileSync("packages/compiler/test/samples/zig.bc") });
  await shown("#input").toContain("target triple");
  await shown("#status").toMatch(/ · gfx(?!1200).*proved/s);
  await openFiles({ "saved.txt": `\uFEFF${kernel("windows").replaceAll("\n", "\r\n")}` });
  await shown("#assembly").toContain("windows:");
  await page.locator("#input .cm-content").evaluate((target, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "triton.llir"));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, kernel("dropped"));
  await shown("#status").toContain("1 function");
  await shown("#assembly").toContain("dropped:");

  await openFiles({ "a.ll": kernel("a"), "b.ll": kernel("b") });
  await shown("#notice").toContain("a.ll and b.ll are both IR or MIR");
  await openFiles({ "k.hsaco": compile(example("saxpy.ll")).codeObject() });
  await shown("#notice").toContain("k.hsaco is neither LLVM bitcode nor text");
  await openFiles({ "cut.bc": Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0) });
  await shown("#notice").toMatch(/cut\.bc: .*bitcode/);
  await shown("#input").toContain('@"dropped"');
});

test("IR from a file with an example's name has no source until one is given", async () => {
  const { page, report, open, paste, openFiles } = await visit("#example=saxpy.ll&panel=report");
  await paste(kernelFrom("saxpy.cl"));
  await report.getByRole("heading", { name: "mine" }).waitFor();
  await report.getByText("text was not found").waitFor();
  await openFiles({ "saxpy.cl": SOURCE });
  await report.locator("#source .current", { hasText: "*out = 42;" }).waitFor();
  await open("Source");
  await paste("\npasted();", page.getByRole("textbox", { name: "Source" }));
  await report.locator("#source .current", { hasText: "pasted();" }).waitFor();
});
