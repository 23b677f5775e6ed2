import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "node:util";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";

const PACKAGES = [
  "checker",
  "diagnostics",
  "llvm-ir",
  "mir-core",
  "amdgpu-target",
  "amdgpu-emit",
  "riscv-target",
  "compiler",
  "cli",
];
const PAGES = ["docs/library.md", ...PACKAGES.map((name) => `packages/${name}/README.md`)];

// Inside the repository, so that the snippets' imports resolve as they do for a reader.
const folder = mkdtempSync(join(import.meta.dirname, "snippets-"));
afterAll(() => rmSync(folder, { recursive: true }));

describe.each(PAGES)("%s", (page) => {
  const snippets = [...readFileSync(page, "utf8").matchAll(/```js\n([^]*?)```\n(?:\n```text\n([^]*?)```)?/g)];

  test.for([...snippets.entries()])(
    "example %i prints the text that follows it",
    async ([index, [, code, expected]]) => {
      const log = vi.spyOn(console, "log").mockImplementation(() => {});
      onTestFinished(() => log.mockRestore());
      const file = join(folder, `${page.replace(/\W/g, "-")}-${index}.js`);
      writeFileSync(file, code);
      await import(file);
      const printed = log.mock.calls.map((args) => format(...args)).join("\n");
      expect(printed.trimEnd()).toBe(expected.trimEnd());
    },
  );
});
