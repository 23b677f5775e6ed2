/** Our objects beside llvm-mc's, our descriptors and metadata beside llc's, and our linking beside ld.lld's. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { amdgpu, compile, Compiler } from "@wavesmith/compiler";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { exampleIr, exampleMir, exampleNames } from "../../../../tools/examples/build.ts";
import { programIr } from "../../../../tools/kernels/source.ts";
import { select } from "../../../../tools/kernels/suites.ts";
import { linkWithLld } from "../../../../tools/testing/code-objects.ts";
import { llvmFolder, runLlvm } from "../../../../tools/testing/llvm.ts";
import { EVERYTHING, withVersion } from "./modules.ts";

const CPUS = ["gfx1200", "gfx1100", "gfx942", "gfx900"];
const OTHER_FAMILIES = ["gfx908", "gfx90a", "gfx950", "gfx1010", "gfx1030", "gfx1151", "gfx10-3-generic"];
const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Without the passes that rename registers or read them in pairs, the counts of registers must be llc's. */
const { pipeline } = amdgpu.backend;
const passes = pipeline.passes.filter(({ name }) => !["postmisched", "amdgpu-widen-moves"].includes(name));
const compiler = new Compiler({ ...amdgpu.backend, pipeline: { ...pipeline, passes } });

function saved(name: string, bytes: Uint8Array) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

const read = (file: string, ...flags: string[]) => runLlvm("llvm-readelf", ["-W", ...flags, file]);
const rows = (text: string, row: RegExp) =>
  Array.from(text.matchAll(row), (match) => match.slice(1).join(" "));
const without = (text: string, line: RegExp) => text.split("\n").filter((each) => !line.test(each));

/** Size, type, binding, visibility and name. */
const SYMBOL = /^ +\d+: \w+ +(\d+) (FUNC|OBJECT|NOTYPE) +(\w+) +(\w+) +\w+ (?!\.L|amdg)(.+)/gm;
const SEGMENT = /^ +([A-Z_]+) +(?:0x\w+ ){5}(.{3})/gm;
const RELOCATION = /^\w{16} +\w{16} (R_\w+) +(?:\w{16} (.*))?/gm;
const DYNAMIC_TAG = /^ +0x\w{16} (\(\w+\))/gm;

const CASES: [name: string, cpu: string, features: string, ir: () => string][] = [
  ...[...CPUS, ...OTHER_FAMILIES].map((cpu) => ["one of everything", cpu, "", () => EVERYTHING]),
  ["version 5", "gfx942", "-xnack,+sramecc,+tgsplit", () => withVersion(EVERYTHING, 5)],
  ["version 4", "gfx900", "", () => withVersion(EVERYTHING, 4)],
  ["version 4", "gfx1200", "", () => withVersion(EVERYTHING, 4)],
  ["xnack", "gfx900", "+xnack", () => EVERYTHING],
  ["wave64", "gfx1100", "+wavefrontsize64,+cumode", () => EVERYTHING],
  ...exampleNames().map((name, index) => [name, CPUS[index % 4], "", () => exampleIr(name, CPUS[index % 4])]),
  ["wave64", "gfx1030", "+wavefrontsize64", () => EVERYTHING],
  ...CPUS.map((cpu) => [
    "the test kernels",
    cpu,
    "",
    () => programIr(select(["calls", "matrices"]), cpu, "-O2"),
  ]),
];

describe.each(CASES)("%s on %s %s", (_, cpu, features, ir) => {
  const flags = [`-mcpu=${cpu}`, `-mattr=${features}`];
  const files = {
    ours: "",
    assembled: join(folder, "mc.o"),
    llc: join(folder, "llc.o"),
    linked: "",
    lld: "",
  };

  beforeAll(() => {
    const llc = (...more: string[]) => runLlvm("llc", [...flags, "-enable-ipra=0", ...more], ir());
    const result = compiler.compile(llc("-stop-after=prologepilog"), { cpu, features });
    llc("-filetype=obj", "-o", files.llc);
    runLlvm(
      "llvm-mc",
      [...flags, "-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", files.assembled],
      result.assembly(),
    );
    files.ours = saved("ours.o", result.object());
    files.linked = saved("ours.hsaco", result.codeObject());
    runLlvm("ld.lld", ["-shared", "--threads=1", files.ours, "-o", (files.lld = join(folder, "lld.hsaco"))]);
  });

  test("the object is what llvm-mc makes of the assembly", () => {
    const views = ["-h", "-s", ...[".text", ".rodata", ".data", ".note"].map((name) => `--hex-dump=${name}`)];
    const [ours, theirs] = [files.ours, files.assembled].map((file) => read(file, ...views));
    expect(rows(ours, /^(0x.*| +(?:Flags|ABI Version).*)/gm)).toEqual(
      rows(theirs, /^(0x.*| +(?:Flags|ABI Version).*)/gm),
    );
    expect(rows(ours, SYMBOL).sort()).toEqual(rows(theirs, SYMBOL).sort());
  });

  test("the metadata and the descriptors are llc's", () => {
    // Spill counts are llc's own way of counting, and the prefetch size follows the code's.
    const [ours, theirs] = [files.ours, files.llc].map((file) => [
      without(read(file, "--notes"), /_spill_count|NT_AMDGPU/),
      without(runLlvm("llvm-objdump", ["-D", "-j", ".rodata", file]), /^(?!\t?\.amdhsa)|pref_size/).map(
        (line) => line.trim(),
      ),
    ]);
    expect(ours[1]).toContain(".amdhsa_float_round_mode_32 0");
    expect(ours).toEqual(theirs);
  });

  test("the code object is linked as by ld.lld", () => {
    const [ours, theirs] = [files.linked, files.lld].map((file) => read(file, "-l", "-s", "-r", "-d"));
    expect(rows(ours, SEGMENT)).toEqual(rows(theirs, SEGMENT));
    expect(rows(ours, SEGMENT).length).toBeGreaterThan(6);
    for (const row of [SYMBOL, RELOCATION, DYNAMIC_TAG])
      expect(rows(ours, row).sort()).toEqual(rows(theirs, row).sort());
  });

  test("LLVM's tools read it without a warning", () => {
    for (const [program, ...args] of [
      ["llvm-readelf", "-a", "--hash-symbols"],
      ["llvm-objdump", "-d", "-R", "-T"],
    ]) {
      const { status, stderr, stdout } = spawnSync(join(llvmFolder(), program), [...args, files.linked], {
        encoding: "utf8",
        maxBuffer: Infinity,
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      expect(stdout).not.toContain("<unknown>");
    }
  });
});

test("the hash tables lead to every symbol", () => {
  const names = Array.from({ length: 100 }, (_, index) => `a_rather_long_name_${index}`);
  const ir = `target triple = "amdgcn-amd-amdhsa"\n${names.map((name) => `@${name} = addrspace(1) global i8 1\n`).join("")}`;
  const mir = runLlvm("llc", ["-mcpu=gfx900", "-stop-after=prologepilog"], ir);
  const result = compile(mir, { cpu: "gfx900" });
  const [ours, theirs] = [result.codeObject(), linkWithLld(result.object())].map((bytes) =>
    // The bucket in which each table has each symbol.
    rows(read(saved("hashed", bytes), "--hash-symbols"), /^ +\d+ +(\d+): .* (\w+)$/gm).sort(),
  );
  expect(ours).toHaveLength(2 * names.length);
  expect(ours).toEqual(theirs);
});

test.each(CPUS)("debug instructions change no code on %s", (cpu) => {
  const mir = exampleMir("collatz", cpu, ["-g"]);
  const stripped = mir.replace(/^ +DBG_.*\n/gm, "");
  expect(stripped).not.toBe(mir);
  const code = (text: string) => read(saved("debug.hsaco", compile(text).codeObject()), "-x", ".text");
  expect(code(mir)).toBe(code(stripped));
});
