import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../../../tools/testing/browser.ts";
import { explain, renderHtml } from "../src/index.ts";
import { example, holding, longFunction } from "./inputs.ts";

const browser = await launchBrowser();
afterAll(() => browser.close());

async function open(text: string, cpu = "gfx1200", colorScheme: "light" | "dark" = "light") {
  const page = await browser.newPage({ colorScheme, viewport: { width: 1400, height: 1400 } });
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("request", (request) => faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.setContent(renderHtml(explain(text, { cpu, timeline: true, advice: false })));
  return page;
}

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
    const page = await open(example("moments.ll"), "gfx1200", scheme);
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

test("another function can be chosen", async () => {
  const page = await open(
    holding(4, { after: "define i32 @twice(i32 %x) {\n %y = shl i32 %x, 1\n ret i32 %y\n}" }),
  );
  await page.selectOption("#function", { index: 1 });
  expect(await page.locator("h1:visible").textContent()).toBe("twice");
  expect(await page.locator("#code").textContent()).toContain("%y = ");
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
  expect(await page.locator("#whole").isEnabled()).toBe(true);
  expect(await page.locator("#status").textContent()).toMatch(/^Instruction 2\d{4}, .* 80 live/);
  await page.locator("#code").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await page.locator("#code .row", { hasText: "S_ENDPGM" }).waitFor();
});
