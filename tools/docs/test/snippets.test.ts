import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "node:util";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { snippetsOf } from "../snippets.ts";
import { everyPage } from "./pages.ts";

// Inside the repository, so that the snippets' imports resolve as they do for a reader.
const folder = mkdtempSync(join(import.meta.dirname, "snippets-"));
afterAll(() => rmSync(folder, { recursive: true }));

const EXAMPLES = everyPage().flatMap((page) =>
  snippetsOf(readFileSync(page, "utf8"), "js")
    .filter(({ prints }) => prints !== undefined)
    .map((snippet, index) => ({ page, index, ...snippet })),
);

test.for(EXAMPLES)("example $index of $page prints the text that follows it", async ({ code, prints }) => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const file = join(folder, `${readdirSync(folder).length}.js`);
  writeFileSync(file, code);
  await import(file);
  const printed = log.mock.calls.map((args) => format(...args)).join("\n");
  expect(printed.trimEnd()).toBe(prints);
});
