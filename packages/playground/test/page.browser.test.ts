import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { buildSite } from "../../../tools/playground/site.ts";
import { kernel, kernelFrom, LAPTOP, PATIENCE, usePlayground, userOf } from "./playground.ts";

const HOSTILE_NAME = "</script><b>";

const { browser, visit } = await usePlayground();
const { page, report, paste, status, open, shown } = await visit();

/** MIR for gfx942 that keeps 80 values live throughout. */
function longFunction(instructions: number) {
  const live = 80;
  const lines = Array.from({ length: instructions }, (_, at) => {
    const sources = at < live ? `${at}, $vgpr0` : `%${at - 1}, %${at - live}`;
    return `    %${at}:vgpr_32 = V_ADD_U32_e32 ${sources}, implicit $exec`;
  });
  return `--- |
  define amdgpu_kernel void @long() "target-cpu"="gfx942" { ret void }
...
---
name: long
tracksRegLiveness: true
machineFunctionInfo: { isEntryFunction: true, stackPtrOffsetReg: '$sgpr32' }
body: |
  bb.0:
    liveins: $vgpr0
${lines.join("\n")}
    S_ENDPGM 0, implicit %${instructions - 1}
...
`;
}

test("the first example is compiled, proved and highlighted", async () => {
  expect(await status()).toMatch(/1 function · gfx1200.*proved/s);
  await shown("#assembly").toContain("moments:");
  for (const id of ["input", "assembly"]) await page.locator(`#${id} .tok-keyword`).first().waitFor();
});

test("an example comes with its source, which the report quotes and names", async () => {
  await open("Source");
  await shown("#source-text").toContain("kernel void moments");
  await open("IR or MIR");
  await open("Report");
  await report.locator("#source .current", { hasText: /\w/ }).waitFor();
  await report.getByRole("cell", { name: "sum", exact: true }).first().waitFor();
  await open("Assembly");
});

test("every example compiles", async () => {
  const names = await page.locator("#example option:enabled").allInnerTexts();
  expect(names).toEqual(expect.arrayContaining(["saxpy.ll", "saxpy.mir"]));
  for (const name of names) {
    await page.getByLabel("Example").selectOption(name);
    expect(await status(), name).toContain("proved");
  }
});

test.each(["moments.ll", "moments.mir"])("a larger budget ends the spills of %s", async (name) => {
  const spillCode = async () => {
    await status();
    await page.getByLabel("Pass", { exact: true }).selectOption("prologepilog");
    await shown("#passes:not([aria-busy=true]) #changes-summary").toContain("prologepilog");
    return (await page.locator("#changes").innerText()).includes("spill-slot");
  };
  await page.getByLabel("Example").selectOption(name);
  await open("Passes");
  expect(await spillCode()).toBe(true);
  await page.getByLabel("VGPRs").fill("96");
  expect(await spillCode()).toBe(false);
  await open("Report");
  await report.getByText(/^set by .*num.vgpr.*96/).waitFor();
  await page.getByLabel("VGPRs").fill("-1");
  expect(await status()).toContain("takes a whole number");
  await page.getByLabel("VGPRs").clear();
});

test("the figures stand above every panel, and Passes opens at the spills of the pass that made them", async () => {
  const fresh = await visit("#example=moments.ll&panel=passes");
  onTestFinished(() => fresh.page.close());
  await fresh.shown("#figures").toMatch(/24 VGPRs\s+\d+ spilled to scratch.*occupancy 16/s);
  await fresh.shown("#changes-summary").toContain("greedy,2");
  expect(await fresh.page.locator("#pass .spilled").allInnerTexts()).toEqual(["greedy,2 · spilled"]);
  await fresh.shown("#changes").toContain("SI_SPILL_V");
  await fresh.page.getByLabel("Pass", { exact: true }).selectOption("prologepilog");
  await fresh.shown("#changes-summary").toContain("prologepilog");
  await fresh.page.getByRole("button", { name: "greedy,2" }).click();
  await fresh.shown("#changes-summary").toContain("greedy,2");
});

test("occupancy counts the launch's LDS, above the panels and in the report", async () => {
  const shared = "@shared = external addrspace(3) global [0 x i8]\n";
  await paste(shared + kernel("k", "store volatile i32 1, ptr addrspace(3) @shared"));
  await open("Report");
  await shown("#figures").toContain("occupancy at most 16");
  await report.getByText("dynamic LDS in the field at the top").waitFor();
  await page.getByLabel("LDS").fill("65536");
  onTestFinished(() => page.getByLabel("LDS").clear());
  await page.getByLabel("CPU").selectOption("gfx942");
  onTestFinished(async () => void (await page.getByLabel("CPU").selectOption("")));
  await shown("#figures").toMatch(/occupancy 4$/);
  await report.getByText("65,536 bytes of").first().waitFor();
  await page.getByLabel("LDS").fill("65540");
  await shown("#problems").toContain("cannot be launched with 65540 bytes");
});

test("a change of budget keeps the function and the place in the report, and adds nothing to the history", async () => {
  await paste(kernel("first") + kernel("_Z6secondPi"));
  await open("Report");
  await report.getByRole("heading", { name: "first", exact: true }).waitFor();
  const entries = await page.evaluate(() => history.length);
  await report.getByRole("button", { name: "second" }).click();
  await shown("#function :checked").toBe("second");
  await report.getByRole("button", { name: "Chart and code" }).click();
  await page.getByLabel("VGPRs").fill("48");
  onTestFinished(() => page.getByLabel("VGPRs").clear());
  await report.locator("article:visible", { hasText: /second.*48/s }).waitFor();
  await expect.poll(async () => (await report.locator("#chart").boundingBox()).y, PATIENCE).toBeLessThan(300);
  const code = await report.locator("#code").boundingBox();
  expect(code.y + code.height).toBeLessThan(LAPTOP.height);
  expect(await page.evaluate(() => history.length)).toBe(entries);
});

test("a report that is finished behind another panel has its chart when it is opened", async () => {
  await open("Assembly");
  await paste(kernelFrom("k.cl", "behind"));
  await status();
  // Both clicks come in one turn, so that no machine is too fast.
  await page.evaluate(() =>
    ["report-tab", "checker-tab"].forEach((id) => document.getElementById(id).click()),
  );
  await report.locator("h1", { hasText: "behind" }).waitFor({ state: "attached" });
  await report.locator("body.framed").waitFor({ state: "attached" });
  await open("Report");
  const paintedPixels = () =>
    report.locator("#chart").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width || 1, canvas.height || 1);
      return data.filter((value, at) => at % 4 === 3 && value > 0).length;
    });
  await expect.poll(paintedPixels, PATIENCE).toBeGreaterThan(2000);
  await report.locator("#code .current").waitFor();
});

test("IR goes to the CPU that is chosen, and MIR says why it cannot", async () => {
  await open("Assembly");
  await page.getByLabel("Example").selectOption("saxpy.ll");
  await page.getByLabel("CPU").selectOption("gfx942");
  await shown("#assembly").toContain("amdgcn-amd-amdhsa--gfx942");
  await page.getByLabel("Example").selectOption("saxpy.mir");
  expect(await status()).toContain("gfx1200");
  await page.getByLabel("CPU").selectOption("gfx900");
  await shown("#problems").toContain("were selected for gfx1200");
  await page.getByLabel("CPU").selectOption("");
});

test("an error is underlined where it is, until it is mended", async () => {
  await paste(kernel("k", "store i32 %missing, ptr addrspace(1) %out"));
  expect(await status()).toBe("The input has an error");
  expect(await page.locator("#input .cm-lintRange-error").innerText()).toBe("%missing");
  await page.getByRole("button", { name: "Line 2" }).click();
  await page.keyboard.type("7");
  expect(await status()).toContain("proved");
  expect(await page.locator(".cm-lintRange-error, #problems li").count()).toBe(0);
});

test("the assembly follows the chosen function, and keeps its place through a change of budget", async () => {
  const scroller = page.locator("#assembly .cm-scroller");
  const top = () => expect.poll(() => scroller.evaluate(({ scrollTop }) => scrollTop), PATIENCE);
  await open("Assembly");
  await paste(kernel("above") + kernel("below") + kernel("last"));
  await page.getByLabel("Function").selectOption("below");
  await top().toBeGreaterThan(200);
  const place = await scroller.evaluate((pane) => {
    pane.scrollTop += 400;
    return new Promise((resolve) => pane.addEventListener("scroll", () => resolve(pane.scrollTop)));
  });
  await page.getByLabel("VGPRs").fill("64");
  onTestFinished(() => page.getByLabel("VGPRs").clear());
  await status();
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  await top().toBeCloseTo(place, -2);
});

test("the picker offers no function that the report leaves out", async () => {
  await paste(kernel("twin") + kernel("__clang_ocl_kern_imp_twin").replace("amdgpu_kernel ", ""));
  expect(await status()).toContain("2 functions");
  expect(await page.locator("#function option").allTextContents()).toEqual(["twin"]);
});

test("a source that is pasted in place of its IR is told from IR", async () => {
  await paste("@triton.jit\ndef add(x):\n    pass\n");
  await shown("#problems").toContain("neither LLVM IR nor MIR");
});

test("a large module's report comes first, and its advice joins it without moving the chart", async () => {
  const fresh = await visit("#example=saxpy.ll");
  onTestFinished(() => fresh.page.close());
  const padding = `@padding = addrspace(1) global [30000 x i32] [${Array.from({ length: 30_000 }, (_, at) => `i32 ${at * 7919}`).join(", ")}]\n`;
  await fresh.paste(readFileSync("examples/moments.ll", "utf8") + padding);
  await fresh.shown("#function").toContain("moments");
  // The advice is held back until the test lets it go, so that no machine is too fast.
  await fresh.page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      if (request.parameters[1]?.advice) window.advise = () => postMessage.call(this, request);
      else postMessage.call(this, request);
    };
  });
  await fresh.open("Report");
  await fresh.report.locator("#code .current").waitFor();
  await fresh.report.getByRole("slider").press("Home");
  expect(await fresh.page.getByRole("button", { name: "Save .html" }).isDisabled()).toBe(true);
  await fresh.page.evaluate(() => window.advise());
  await fresh.report.getByText("there are no spills").waitFor();
  expect(await fresh.report.getByRole("slider").getAttribute("aria-valuenow")).toBe("1");
  expect(await fresh.page.getByRole("button", { name: "Save .html" }).isDisabled()).toBe(false);
});

test("a budget that cannot be written into the text is refused, not ignored", async () => {
  await paste("---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n");
  expect(await status()).toContain("proved");
  await page.locator("#input .tok-keyword", { hasText: "S_ENDPGM" }).waitFor();
  await page.getByLabel("Waves").fill("4");
  await shown("#problems").toContain("cannot be given to 'f'");
  await page.getByLabel("Waves").clear();
});

test(`a function named ${HOSTILE_NAME} shows as text in every panel`, async () => {
  await paste(kernel(HOSTILE_NAME));
  for (const name of ["Assembly", "Checker"]) {
    await open(name);
    await shown("#output [role=tabpanel]:visible").toContain(HOSTILE_NAME);
  }
  await shown("#function").toContain(HOSTILE_NAME);
  await open("Report");
  await report.getByRole("heading", { name: HOSTILE_NAME }).waitFor();
  expect(await page.locator("b").count()).toBe(0);
});

test("the keyboard leads out of the editor, along the tabs and down the passes", async () => {
  await page.getByLabel("Example").selectOption("saxpy.mir");
  await status();
  await open("Assembly");
  await page.getByRole("textbox", { name: "LLVM IR or MIR" }).focus();
  for (const key of ["Tab", "ArrowLeft"]) await page.keyboard.press(key);
  const summary = await page.locator("#passes:not([aria-busy=true]) #changes-summary").innerText();
  for (const key of ["Tab", "Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  await shown("#changes-summary").not.toBe(summary);
});

test("a narrow window does not scroll sideways, nor by itself", async () => {
  await page.setViewportSize({ width: 360, height: 500 });
  onTestFinished(() => page.setViewportSize(LAPTOP));
  await open("Assembly");
  await page.evaluate(() => scrollTo(0, 0));
  await page.getByLabel("Example").selectOption("collatz.ll");
  await shown("#function").toContain("collatz");
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  expect(await page.evaluate(() => [document.documentElement.scrollWidth, scrollY])).toEqual([360, 0]);
});

test("a newer text ends the worker that is busy with 50,000 instructions", async () => {
  await open("Assembly");
  const workers = page.workers();
  const ended = Promise.race(workers.map((worker) => worker.waitForEvent("close")));
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    // The next text comes in the same turn as the long one is sent, so that no machine is too fast.
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = postMessage;
      postMessage.call(this, request);
      const example = document.querySelector("#example");
      example.value = "collatz.mir";
      example.dispatchEvent(new Event("input", { bubbles: true }));
    };
  });
  await paste(longFunction(50_000));
  await ended;
  await shown("#assembly").not.toContain("saxpy");
  expect(await status()).toMatch(/\d functions.*proved/s);
});

test("50,000 instructions are compiled, and only the lines in view are drawn", async () => {
  await paste(longFunction(50_000));
  expect(await status()).toMatch(/gfx942.*proved/s);
  await shown("#assembly").toContain("long:");
  expect(await page.locator(".cm-line").count()).toBeLessThan(1000);
});

test("the built folder works with no server, and asks for nothing but its own files", async () => {
  const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await buildSite(folder);
  const offline = await browser.newPage();
  const requests: string[] = [];
  offline.on("request", (request) => requests.push(request.url()));
  await offline.goto(pathToFileURL(join(folder, "index.html")).href);
  expect(await userOf(offline).status()).toContain("proved");
  expect(requests.filter((url) => !/^(?:file|blob|data):/.test(url))).toEqual([]);
});
