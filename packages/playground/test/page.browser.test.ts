import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { buildSite, serveSite, type Site } from "../../../tools/playground/site.ts";
import { launchBrowser } from "../../../tools/testing/browser.ts";

const PATIENCE = { timeout: 100_000 };
const HOSTILE_NAME = "</script><b>";

let site: Site;
let browser: Browser;
let page: Page;
const crashes: Error[] = [];

beforeAll(async () => {
  [site, browser] = await Promise.all([serveSite(0), launchBrowser()]);
  page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(PATIENCE.timeout);
  page.on("pageerror", (error) => crashes.push(error));
  await page.goto(site.url);
});

afterEach(() => {
  expect(crashes.splice(0)).toEqual([]);
});

afterAll(async () => {
  await browser.close();
  await site.close();
});

function kernel(name: string, body = "store i32 42, ptr addrspace(1) %out") {
  return `define amdgpu_kernel void @"${name}"(ptr addrspace(1) %out) {\n  ${body}\n  ret void\n}\n`;
}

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

async function paste(text: string) {
  const input = page.getByRole("textbox", { name: "LLVM IR or MIR" });
  await input.press("ControlOrMeta+a");
  await input.evaluate((target, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

const status = (on = page) => on.locator("#status:not([data-state=working])").innerText();
const open = (name: string) => page.getByRole("tab", { name }).click();
const shown = (selector: string) => expect.poll(() => page.locator(selector).innerText(), PATIENCE);

test("the first example is compiled, proved and highlighted", async () => {
  expect(await status()).toMatch(/1 function · gfx1200.*proved/s);
  await shown("#assembly").toContain("moments:");
  for (const id of ["input", "assembly"]) await page.locator(`#${id} .tok-keyword`).first().waitFor();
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
  await page.frameLocator("#report-page").getByText('set by "amdgpu-num-vgpr"="96"').waitFor();
  await page.getByLabel("VGPRs").fill("-1");
  expect(await status()).toContain("takes a whole number");
  await page.getByLabel("VGPRs").clear();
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
  for (const name of ["Assembly", "Checker", "Passes"]) {
    await open(name);
    await shown("[role=tabpanel]:visible").toContain(HOSTILE_NAME);
  }
  await open("Report");
  await page.frameLocator("#report-page").getByRole("heading", { name: HOSTILE_NAME }).waitFor();
  expect(await page.locator("b").count()).toBe(0);
});

test("the keyboard leads out of the editor, along the tabs and down the passes", async () => {
  await page.getByLabel("Example").selectOption("saxpy.mir");
  await status();
  await open("Assembly");
  await page.getByRole("textbox", { name: "LLVM IR or MIR" }).focus();
  for (const key of ["Tab", "ArrowLeft"]) await page.keyboard.press(key);
  const summary = await page.locator("#passes:not([aria-busy=true]) #changes-summary").innerText();
  for (const key of ["Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  await shown("#changes-summary").not.toBe(summary);
});

test("a narrow window does not scroll sideways", async () => {
  await page.setViewportSize({ width: 360, height: 700 });
  onTestFinished(() => page.setViewportSize({ width: 1400, height: 900 }));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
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
  expect(await status(offline)).toContain("proved");
  expect(requests.filter((url) => !/^(?:file|blob|data):/.test(url))).toEqual([]);
});
