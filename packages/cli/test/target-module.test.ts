import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "tsup";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bundleCommand } from "../../../tools/bundle/bundle.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "wavesmith-"));
const write = (name: string, text: string) => fs.writeFileSync(join(folder, name), text);
const mir = (head: string) => `---
name: f
tracksRegLiveness: true
${head}
body: |
  bb.0:
    liveins: $x10
    %0:gpr = COPY $x10
    PseudoCALL target-flags(riscv-call) &g, csr_ilp32_lp64, implicit-def dead $x1, implicit-def $x2
    $x10 = ADDI %0, 1
    PseudoRET implicit $x10
...
`;

function wavesmith(line: string) {
  const args = [join(folder, "dist/wavesmith.js"), ...line.split(" ")];
  return spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
}

// The package `acme` is the RISC-V target under another name, with its own copies of all our libraries.
beforeAll(async () => {
  await bundleCommand(join(folder, "dist"));
  await build({
    config: false,
    silent: true,
    entry: { riscv: "packages/riscv-target/src/index.ts" },
    outDir: join(folder, "node_modules/acme"),
    format: "esm",
    outExtension: () => ({ js: ".js" }),
    noExternal: [/./],
    esbuildOptions: (options) => void (options.conditions = ["@wavesmith/source"]),
  });
  write("node_modules/acme/package.json", '{ "type": "module", "exports": "./index.js" }');
  write(
    "node_modules/acme/index.js",
    'import { riscvBackend } from "./riscv.js"; export default { ...riscvBackend, architectures: ["acme"] };',
  );
  write("local.cjs", 'module.exports = require("acme").default;');
  write("empty.mjs", "export default { architectures: [] };");
  write("throws.mjs", 'throw new Error("no licence");');
  write("in.mir", mir(""));
  write("setjmp.mir", mir("exposesReturnsTwice: true"));
  write("bad-info.mir", mir("machineFunctionInfo: { varArgsSaveSize: many }"));
});

afterAll(() => fs.rmSync(folder, { recursive: true }));

test.each(["acme", "local.cjs", "./node_modules/acme/index.js"])("%s compiles, and is checked", (module) => {
  const flags = `--target-module ${module}`;
  const expected = wavesmith("compile in.mir --triple riscv64").stdout;
  expect(expected).toContain("frame-setup SD");
  expect(wavesmith(`compile in.mir --triple acme --check ${flags}`)).toMatchObject({
    status: 0,
    stdout: expected,
  });
  expect(wavesmith(`llc in.mir -mtriple=acme -stop-after=prologepilog -o out.mir ${flags}`).status).toBe(0);
  expect(wavesmith(`check out.mir --against in.mir --triple acme ${flags}`)).toMatchObject({
    status: 0,
    stdout: "out.mir: 1 function, 1 proved\n",
  });
});

test.each([
  ["in.mir", 2, /there is no target for the triple 'acme'/],
  ["setjmp.mir --target-module acme", 2, /^setjmp.mir:\d+.*setjmp, which/],
  ["bad-info.mir --target-module acme", 1, /^bad-info.mir:4:\d+: error: expected a whole number/],
  ["in.mir --target-module acme --cpu pentium", 1, /unknown CPU 'pentium'/],
  ["in.mir --target-module nowhere", 1, /'nowhere' cannot be loaded[^]*current folder/],
  ["in.mir --target-module empty.mjs", 1, /not a target: its 'dialect'/],
  ["in.mir --target-module throws.mjs", 1, /cannot be loaded: no licence/],
])("compile %s exits with %i", (line, status, message) => {
  expect(wavesmith(`compile --triple acme ${line}`)).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});

test.each(["local.cjs", "node_modules/acme/index.js"])(
  "the module's file %s is not overwritten",
  (output) => {
    const { status, stderr } = wavesmith(
      `compile in.mir --triple acme --target-module local.cjs -o ${output}`,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining("would be overwritten")]);
  },
);
