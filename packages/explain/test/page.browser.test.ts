import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../../../tools/testing/browser.ts";
import { explain, renderHtml } from "../src/index.ts";
import { example, holding, longFunction } from "./inputs.ts";

const LAPTOP = { width: 1280, height: 800 };
const PHONE = { width: 375, height: 667 };
const PATIENCE = { timeout: 100_000 };
const TWICE = "define i32 @_Z5twicei(i32 %x) {\n %y = shl i32 %x, 1\n ret i32 %y\n}";

const browser = await launchBrowser();
const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const readSource = (path: string) => (path.endsWith("moments.cl") ? example("moments.cl") : undefined);

async function open(text: string, cpu = "gfx1200", options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: LAPTOP, ...options });
  const faults: string[] = [];
  page.setDefaultTimeout(PATIENCE.timeout);
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  const file = join(folder, "report.html");
  writeFileSync(file, renderHtml(explain(text, { cpu, timeline: true, advice: false, readSource })));
  await page.goto(pathToFileURL(file).href);
  return page;
}

const instruction = async (page: Page) =>
  Number(await page.getByRole("slider").getAttribute("aria-valuenow"));

async function expectInView(page: Page, ...selectors: string[]) {
  for (const selector of selectors) {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    expect(Math.min(x, y), selector).toBeGreaterThanOrEqual(0);
    expect(x + width, selector).toBeLessThanOrEqual(page.viewportSize().width);
    expect(y + height, selector).toBeLessThanOrEqual(page.viewportSize().height);
    expect(height, selector).toBeGreaterThan(60);
  }
}

test("on a laptop the chart, the source and the code are in view together", async () => {
  await expectInView(await open(example("moments.ll")), "#chart", "#source", "#code");
});

test("on a phone they fill one screen, and a finger points and zooms", async () => {
  const page = await open(example("moments.ll"), "gfx1200", {
    viewport: PHONE,
    hasTouch: true,
    isMobile: true,
  });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  await page.getByRole("button", { name: "Chart and code" }).tap();
  await expectInView(page, "#chart", "#source", "#code");
  const { x, y, width } = await page.locator("#chart").boundingBox();
  const finger = await page.context().newCDPSession(page);
  const touch = (type: string, share: number) =>
    finger.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width * share, y: y + 30 }] });
  const last = Number(await page.getByRole("slider").getAttribute("aria-valuemax"));
  await touch("touchStart", 0.3);
  await expect.poll(() => instruction(page), PATIENCE).toBeLessThan(last * 0.1);
  await touch("touchMove", 0.97);
  await expect.poll(() => instruction(page), PATIENCE).toBeGreaterThan(last * 0.9);
  await touch("touchEnd", 0.97);
  await page.getByRole("button", { name: "Zoom in" }).tap();
  await page.touchscreen.tap(x + width * 0.3, y + 30);
  await expect.poll(() => instruction(page), PATIENCE).toBeLessThan(last * 0.6);
  expect(await instruction(page)).toBeGreaterThan(last * 0.4);
});

test("the keyboard moves along the chart and the listings, zooms, and finds the peak", async () => {
  const page = await open(example("moments.ll"));
  const peak = await instruction(page);
  const after = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
    return instruction(page);
  };
  await page.getByRole("button", { name: "Zoom in" }).focus();
  expect(await after("Tab", "ArrowRight")).toBe(peak + 1);
  expect(await after("Home", "ArrowLeft")).toBe(1);
  expect(await page.locator("#code .current span").first().textContent()).toBe("1");
  const leap = (await after("PageDown")) - 1;
  expect((await after("+", "Home", "PageDown")) - 1).toBeLessThan(leap);
  expect(await after("p")).toBe(peak);
  expect(await after("Tab", "Tab", "Tab", "ArrowUp")).toBe(peak - 1);
  const line = () => page.locator("#source .current span").first().textContent().then(Number);
  const before = await line();
  await after("Shift+Tab", "ArrowUp");
  expect(await line()).toBeLessThan(before);
});

test("the instruction that is pointed at stands out from the others of its line", async () => {
  const page = await open(holding(16));
  const loads = page.locator("#code .row", { hasText: "GLOBAL_LOAD" });
  await loads.nth(1).hover();
  const colours = await loads.evaluateAll((rows) => rows.map((row) => getComputedStyle(row).backgroundColor));
  expect(colours).toHaveLength(4);
  expect(colours.map((colour) => colour === colours[1])).toEqual([false, true, false, false]);
  expect(await page.locator("#code .linked", { hasText: "GLOBAL_LOAD" }).count()).toBe(4);
});

test("pointing at a source line marks its code, and the other way round", async () => {
  const page = await open(holding(4));
  await page.locator("#source .row", { hasText: "store volatile" }).hover();
  expect((await page.locator("#code .linked").allTextContents()).join()).toContain("GLOBAL_STORE");
  await page.locator("#code .row", { hasText: "GLOBAL_LOAD" }).hover();
  expect(await page.locator("#source .linked").textContent()).toContain("%tile = load");
});

test("spills are marked in the code", async () => {
  const page = await open(holding(32, { attributes: '"amdgpu-num-vgpr"="24"' }));
  expect(await page.locator("#code").textContent()).toContain("then store %tile");
});

test("the page and its chart follow the colour scheme", async () => {
  const looks = [];
  for (const scheme of ["light", "dark"] as const) {
    const page = await open(example("moments.ll"), "gfx1200", { colorScheme: scheme });
    looks.push(
      await page.evaluate(() => [
        getComputedStyle(document.body).backgroundColor,
        document.querySelector("canvas").toDataURL(),
      ]),
    );
  }
  expect(looks[0][0]).not.toBe(looks[1][0]);
  expect(looks[0][1]).not.toBe(looks[1][1]);
});

test("the function that is chosen outlasts Back and a reload, and the picker names it", async () => {
  const page = await open(holding(4, { after: TWICE }));
  const expectTwice = async () => {
    expect(await page.locator("article:visible h1").textContent()).toBe("twice");
    expect(await page.locator("#function :checked").textContent()).toMatch(/^twice /);
    expect(await page.locator("#code").textContent()).toContain("%y = ");
  };
  await page.selectOption("#function", { index: 1 });
  await expectTwice();
  await page.goto("about:blank");
  await page.goBack();
  await expectTwice();
  await page.reload();
  await expectTwice();
});

test("a module opens at its worst function, below an overview that leads to the others", async () => {
  const page = await open(`${TWICE}\n${holding(32, { attributes: '"amdgpu-num-vgpr"="24"' })}`);
  expect(await page.locator("#overview button").allTextContents()).toEqual(["hold", "twice"]);
  expect(await page.locator("article:visible h1").textContent()).toBe("hold");
  await page.getByRole("button", { name: "twice" }).click();
  expect(await page.locator("article:visible h1").textContent()).toBe("twice");
  expect(await page.locator("#function :checked").textContent()).toMatch(/^twice /);
  expect(await page.locator(".note").textContent()).toContain("Compile with -g");
});

test("markup in a name shows as text", async () => {
  const page = await open(holding(4, { name: '"</script><b>"' }));
  expect(await page.locator("h1").textContent()).toBe("</script><b>");
  expect(await page.locator("#source").textContent()).toContain('@"</script><b>"');
  expect(await page.locator("b").allTextContents()).toEqual(["Wavesmith"]);
});

test("a function of 50,000 instructions takes few elements, and can be zoomed and read to its end", async () => {
  const page = await open(longFunction(50_000), "gfx942");
  expect(await page.locator("*").count()).toBeLessThan(1000);
  const { x, y, width } = await page.locator("#chart").boundingBox();
  await page.mouse.move(x + width / 2, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 20, y + 50);
  await page.mouse.up();
  expect(await page.getByRole("button", { name: "Zoom out" }).isEnabled()).toBe(true);
  expect(await page.locator("#status").textContent()).toMatch(/^Instruction 2\d{4}, .* 80 live/);
  await page.locator("#code").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await page.locator("#code .row", { hasText: "S_ENDPGM" }).waitFor();
});
