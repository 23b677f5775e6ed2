/** What the playground's browser tests share. */
import type { Page } from "playwright-core";
import { afterAll, afterEach, expect } from "vitest";
import { serveSite } from "../../../tools/playground/site.ts";
import { launchBrowser } from "../../../tools/testing/browser.ts";

export const PATIENCE = { timeout: 100_000 };
export const LAPTOP = { width: 1280, height: 800 };

/** Serves the playground to the tests of one file. A page's crash fails the test. */
export async function usePlayground() {
  const [site, browser] = await Promise.all([serveSite(0), launchBrowser()]);
  const context = await browser.newContext({
    viewport: LAPTOP,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const crashes: Error[] = [];
  context.setDefaultTimeout(PATIENCE.timeout);
  context.on("weberror", (crash) => crashes.push(crash.error()));
  afterEach(() => {
    expect(crashes.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser.close();
    await site.close();
  });
  const visit = async (link = "") => {
    const page = await context.newPage();
    await page.goto(new URL(link, site.url).href);
    return userOf(page);
  };
  return { browser, visit };
}

export function userOf(page: Page) {
  const input = page.getByRole("textbox", { name: "LLVM IR or MIR" });
  return {
    page,
    input,
    report: page.frameLocator("#report-page"),
    /** Waits for the compilation. */
    status: () => page.locator("#status:not([data-state=working])").innerText(),
    open: (name: string) => page.getByRole("tab", { name }).click(),
    shown: (selector: string) => expect.poll(() => page.locator(selector).innerText(), PATIENCE),
    async paste(text: string, into = input) {
      await into.press("ControlOrMeta+a");
      await into.evaluate((target, pasted) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", pasted);
        target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      }, text);
    },
    async openFiles(files: Record<string, string | Uint8Array>) {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        page.getByRole("button", { name: "Open" }).click(),
      ]);
      await chooser.setFiles(
        Object.entries(files).map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })),
      );
    },
    async copy(name: string) {
      await page.evaluate(() => navigator.clipboard.writeText(""));
      await page.getByRole("button", { name, exact: true }).click();
      const read = () => page.evaluate(() => navigator.clipboard.readText());
      await expect.poll(read, PATIENCE).not.toBe("");
      return read();
    },
  };
}

export function kernel(name: string, body = "store i32 42, ptr addrspace(1) %out") {
  return `define amdgpu_kernel void @"${name}"(ptr addrspace(1) %out) {\n  ${body}\n  ret void\n}\n`;
}

/** A kernel whose store comes from line 2 of a source file. */
export function kernelFrom(file: string, name = "mine") {
  return `define amdgpu_kernel void @${name}(ptr addrspace(1) %out) !dbg !3 {
  store i32 42, ptr addrspace(1) %out, !dbg !5
  ret void, !dbg !5
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "${file}", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "${name}", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, column: 3, scope: !3)
`;
}
