import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bundleCommand } from "../../bundle/bundle.ts";
import { llvmFolder } from "../../testing/llvm.ts";
import { snippetsOf } from "../snippets.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "wavesmith-"));
const bin = join(folder, "bin");
afterAll(() => fs.rmSync(folder, { recursive: true }));

beforeAll(async () => {
  await bundleCommand(join(folder, "dist"));
  fs.cpSync("examples", join(folder, "examples"), { recursive: true });
  fs.mkdirSync(bin);
  fs.symlinkSync(join(folder, "dist/wavesmith.js"), join(bin, "wavesmith"));
  for (const tool of ["clang", "llc"]) fs.symlinkSync(join(llvmFolder(), tool), join(bin, `${tool}-22`));
});

/** The figures of a report move as the compiler improves. Its form, and what kernels compute, do not. */
const steady = (text: string) =>
  text.trimEnd().replace(/: \d+ SGPRs.*/g, (line) => line.replace(/\d+/g, "N"));

test.each(["docs/opencl.md", "docs/hip.md", "docs/run.md"])("the commands of %s do as it says", (page) => {
  const snippets = snippetsOf(fs.readFileSync(page, "utf8"), "sh");
  expect(snippets).not.toEqual([]);
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
  for (const { code, prints } of snippets) {
    const printed = execFileSync("sh", ["-ec", code], { cwd: folder, env, encoding: "utf8" });
    if (prints !== undefined) expect(steady(printed)).toBe(steady(prints));
  }
});
