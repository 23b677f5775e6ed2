import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { compile } from "@wavesmith/compiler";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bundleCommand } from "../../../tools/bundle/bundle.ts";
import { EXAMPLES_FOLDER, readExample } from "../../../tools/examples/build.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "wavesmith-"));
const program = join(folder, "dist/wavesmith.js");
const read = (name: string) => fs.readFileSync(join(folder, name), "utf8");
const write = (name: string, text: string) => fs.writeFileSync(join(folder, name), text);
const mir = (...code: string[]) =>
  `---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${code.join("\n    ")}\n...\n`;

function wavesmith(line: string, input = "", variables = {}) {
  const args = line.split(" ").filter(Boolean);
  const env = { ...process.env, NO_COLOR: undefined, FORCE_COLOR: undefined, ...variables };
  return spawnSync(process.execPath, [program, ...args], { cwd: folder, input, env, encoding: "utf8" });
}

beforeAll(async () => {
  await bundleCommand(join(folder, "dist"));
  fs.cpSync(EXAMPLES_FOLDER, join(folder, "examples"), { recursive: true });
  write("ok.mir", mir("S_ENDPGM 0"));
  write("typo.mir", mir("S_NOPE 0", "S_ENDPGM 0"));
  write(
    "ssa.mir",
    mir(
      "%0:vgpr_32 = IMPLICIT_DEF",
      "%1:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1",
      "S_ENDPGM 0",
    ),
  );
  write("kernel.ll", "define void @f() {\n  ret void\n}\n");
  fs.writeFileSync(join(folder, "kernel.bc"), Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35, 0x14));
  write("wide.ll", "declare void @f(<100000 x i8>)\n");
});

afterAll(() => fs.rmSync(folder, { recursive: true }));

describe("the bundle", () => {
  test.for(["collatz.ll", "moments.ll", "softmax.ll", "moments.mir"])(
    "compiles %s as the source does",
    (name) => {
      const { stdout } = wavesmith(`compile examples/${name} --quiet --emit asm`);
      expect(stdout).toBe(compile(readExample(name)).assembly());
    },
  );

  test("lists the assembly of the code object that it writes", () => {
    expect(wavesmith("compile examples/moments.ll -o listed.hsaco --listing listed.s").status).toBe(0);
    const result = compile(readExample("moments.ll"));
    expect(fs.readFileSync(join(folder, "listed.hsaco")).equals(result.codeObject())).toBe(true);
    expect(read("listed.s")).toBe(compile(readExample("moments.ll")).assembly());
  });

  test("has bytecode that a new process takes", () => {
    const script = `const read = (name, encoding) => fs.readFileSync("dist/command" + name, encoding);
      new vm.Script(read(".js", "latin1"), { cachedData: read(".cache") }).cachedDataRejected`;
    expect(spawnSync(process.execPath, ["-p", script], { cwd: folder, encoding: "utf8" }).stdout).toBe(
      "false\n",
    );
  });
});

describe("compile", () => {
  test("the README's example spills, and prints what the README shows", () => {
    const readme = fs.readFileSync(new URL("../../../README.md", import.meta.url), "utf8");
    const [, line] = /node dist\/wavesmith\.js (compile examples\/moments.*)/.exec(readme);
    const { status, stdout, stderr } = wavesmith(line);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toMatch(
      /^moments: \d+ SGPRs, 2\d VGPRs; spills \d+ to scratch; scratch [1-9]\d* bytes; occupancy \d+\n$/,
    );
    expect(readme.replace(/\d+/g, "N")).toContain(stdout.replace(/\d+/g, "N"));
  });

  test("MIR on standard output is not mixed with the report", () => {
    const { stdout, stderr } = wavesmith("compile -", readExample("saxpy.mir"));
    expect(stderr).toMatch(/^saxpy: .*no spills/);
    wavesmith(
      "llc -mcpu gfx1200 --start-before=greedy -stop-after prologepilog -O2 examples/saxpy.mir -o saxpy.mir",
    );
    expect(stdout).toBe(read("saxpy.mir"));
  });

  test("several files go to a folder, and a bad one does not hold up the rest", () => {
    fs.mkdirSync(join(folder, "out"));
    expect(wavesmith("compile typo.mir ok.mir --cpu gfx942 -o out")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^ok.mir: f: /),
    });
    expect(fs.readdirSync(join(folder, "out"))).toEqual(["ok.mir"]);
  });
});

describe("--jobs", () => {
  const FILES =
    "examples/moments.ll typo.mir examples/collatz.mir wide.ll examples/softmax.ll examples/saxpy.ll";

  /** A target module that notes when a thread of the pool chooses among targets. */
  function threadProbe(name: string, inThread = "") {
    write(
      `${name}.cjs`,
      `const fs = require("node:fs");
      const { isMainThread } = require("node:worker_threads");
      const meet = () => {
        if (!isMainThread) { fs.writeFileSync("${name}.met", ""); ${inThread} }
      };
      const target = { dialect: {}, pipeline: {}, readableAnywhere() {}, nextPass() {}, report() {} };
      let reads = 0;
      module.exports = { ...target, get architectures() { if (++reads > 2) meet(); return ["none"]; } };`,
    );
    return `--target-module ${name}.cjs`;
  }

  function compileAll(flags: string) {
    fs.rmSync(join(folder, "jobs"), { recursive: true, force: true });
    fs.mkdirSync(join(folder, "jobs"));
    const { status, stdout, stderr } = wavesmith(
      `compile ${FILES} --triple amdgcn-amd-amdhsa --cpu gfx1200 --emit obj -o jobs ${flags}`,
    );
    const names = fs.readdirSync(join(folder, "jobs"));
    return {
      status,
      stdout,
      stderr,
      files: names.map((name) => [name, fs.readFileSync(join(folder, "jobs", name), "hex")]),
    };
  }

  let alone;
  beforeAll(() => (alone = compileAll("--jobs 1")));

  test("threads give the bytes, messages, order and status of one file at a time", () => {
    expect(alone).toMatchObject({ status: 2, files: { length: 4 } });
    expect(compileAll(`-j3 ${threadProbe("helped")}`)).toEqual(alone);
    expect(fs.existsSync(join(folder, "helped.met"))).toBe(true);
  });

  test("the file of a thread that dies is still compiled", () => {
    expect(compileAll(`-j2 ${threadProbe("died", "process.exit(3);")}`)).toEqual(alone);
    expect(fs.existsSync(join(folder, "died.met"))).toBe(true);
  });
});

test("errors have colour if it is forced, unless NO_COLOR is set", () => {
  const complain = (variables) => wavesmith("compile typo.mir --cpu gfx942", "", variables).stderr;
  const coloured = complain({ FORCE_COLOR: "1" });
  expect(coloured).toContain("\x1b[31merror:");
  expect(stripVTControlCharacters(coloured)).toBe(complain({}));
  expect(complain({ FORCE_COLOR: "1", NO_COLOR: "1" })).toBe(complain({}));
});

describe("output", () => {
  const elfType = (name: string) => fs.readFileSync(join(folder, name)).readUInt16LE(16);
  const [RELOCATABLE, SHARED] = [1, 3];

  test("the extension picks the format, and --emit does for a folder", () => {
    const { stdout } = wavesmith("compile examples/saxpy.mir --check -o a.hsaco");
    expect(stdout).toMatch(/^saxpy: .*\na.hsaco: 1 function, 1 proved\n$/);
    expect(elfType("a.hsaco")).toBe(SHARED);
    fs.mkdirSync(join(folder, "objects"));
    wavesmith("compile examples/saxpy.mir --emit obj -o objects");
    expect(elfType("objects/saxpy.o")).toBe(RELOCATABLE);
    wavesmith("compile examples/saxpy.mir -o a.s");
    expect(read("a.s")).toContain(".amdhsa_kernel saxpy");
    expect(wavesmith("compile examples/saxpy.mir --emit asm").stdout).toBe(read("a.s"));
  });

  test("llc goes from IR to the end, and names its output as llc does", () => {
    wavesmith("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 kernel.ll");
    expect(read("kernel.s")).toContain("s_setpc_b64 s[30:31]");
    wavesmith("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj kernel.ll");
    expect(elfType("kernel.o")).toBe(RELOCATABLE);
  });

  test("IR and SSA MIR are compiled and proved", () => {
    const selected = wavesmith(
      "llc -march=amdgcn -mcpu=tahiti -x ir -stop-after=finalize-isel -",
      read("kernel.ll"),
    );
    expect(selected.stdout).toMatch(/^isSSA: +true$/m);
    for (const file of ["kernel.ll", "ssa.mir"]) {
      expect(wavesmith(`compile ${file} --cpu gfx900 --check -o /dev/null`).stdout).toContain("1 proved");
    }
  });

  test("a failed run leaves the file as it was, and nothing beside it", () => {
    write("kept.mir", "precious");
    const before = fs.readdirSync(folder);
    expect(wavesmith("compile typo.mir --cpu gfx942 -o kept.mir").status).toBe(1);
    expect(read("kept.mir")).toBe("precious");
    expect(fs.readdirSync(folder)).toEqual(before);
  });

  test("a link is written through, and the file keeps its mode", () => {
    fs.writeFileSync(join(folder, "real.mir"), "", { mode: 0o600 });
    fs.symlinkSync("real.mir", join(folder, "link.mir"));
    wavesmith("compile ok.mir --cpu gfx942 -o link.mir");
    expect(read("real.mir")).toContain("S_ENDPGM");
    expect(fs.statSync(join(folder, "real.mir")).mode & 0o777).toBe(0o600);
  });

  test("a closed pipe ends the run quietly", async () => {
    const child = spawn(process.execPath, [program, "compile", "-q", "examples/moments.mir"], {
      cwd: folder,
    });
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    child.stdout.destroy();
    const [status] = await once(child, "close");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  });

  test("passes can be timed and dumped", () => {
    const { stderr } = wavesmith(
      "llc examples/saxpy.mir -stop-after=greedy,2 -time-passes -print-after-all -filetype=null",
    );
    expect(stderr).toMatch(/^# \*\*\* MIR after greedy,1: saxpy \*\*\*\n---\nname: +saxpy$/m);
    expect(stderr).toMatch(/^ +[\d.]+ ms {2}greedy,2$/m);
  });

  test("-time-passes accounts for parsing, for each step of selection and for writing", () => {
    const { stderr } = wavesmith("llc examples/saxpy.ll -time-passes -o -");
    const steps = stderr
      .trim()
      .split("\n")
      .map((line) => line.split("ms  ")[1]);
    expect(steps.slice(0, 3)).toEqual(["parse", "translate", "promote-variables"]);
    expect(steps).toEqual(
      expect.arrayContaining(["number-values", "select-instructions", "greedy,2", "write"]),
    );
  });
});

test.each([
  ["compile typo.mir --cpu gfx942", 1, /^typo.mir:6:5: error: .*S_NOPE.*\n 6 \| +S_NOPE 0\n +\| +\^/],
  ["compile ok.mir", 1, /^ok.mir:\d+:\d+: error: .*which CPU[^]*--cpu/],
  ["compile ok.mir --cpu gfx924", 1, /gfx924[^]*did you mean 'gfx9/],
  ["compile examples/saxpy.mir --cpu gfx1201", 1, /selected for gfx1200, not for gfx1201/],
  ["compile missing.mir", 1, /cannot read 'missing.mir': no such file/],
  ["compile ok.mir --cpu gfx942 -o missing/out.mir", 1, /cannot write 'missing\/out.mir'/],
  ["compile ok.mir typo.mir", 1, /need a folder/],
  ["compile ok.mir -o .", 1, /would be overwritten/],
  ["compile", 1, /no input file/],
  ["compile ok.mir --cpu", 1, /--cpu needs a value/],
  ["compile ok.mir --jobs 0", 1, /--jobs takes a number from 1/],
  ["compiel ok.mir", 1, /did you mean 'compile'/],
  ["llc ok.mir -stop-aftr=greedy", 1, /did you mean '-stop-after'.* -mtriple /],
  ["llc ok.mir -run-pass=gredy -o -", 1, /did you mean 'greedy'.* prologepilog /],
  ["llc ok.mir -run-pass=none -stop-after=greedy", 1, /cannot be used with/],
  ["compile ok.mir --emit elf", 1, /--emit takes hsaco or obj or asm or mir/],
  ["compile kernel.ll", 1, /^kernel.ll:1:1: error: .*which CPU[^]*--cpu/],
  [
    "compile kernel.ll --triple riscv64",
    2,
    /^kernel.ll:1:1: error: unsupported: [^]*llc .*-stop-before=greedy/,
  ],
  ["compile kernel.bc", 1, /kernel.bc: this bitcode is damaged/],
  ["llc ssa.mir -start-before=greedy -mcpu=gfx900", 2, /^ssa.mir:7:5: error: unsupported: .*REG_SEQUENCE/],
  ["compile ok.mir --cpu gfx803 -o ok.s", 2, /for gfx803[^]*llc .*-start-after=prologepilog/],
  ["compile ok.mir --triple x86_64-linux", 2, /no target.*\n.*amdgcn/],
  ["llc ok.mir -run-pass=early-ifcvt -o -", 2, /the passes are: .* greedy /],
  ["llc ok.mir -mcpu=gfx900", 2, /HSA runtime only[^]*amdgcn-amd-amdhsa/],
  ["compile ok.mir --listing ok.s", 1, /--listing needs one input, and an output of machine code/],
  ["compile ok.mir -o ok.o --listing ok.mir", 1, /would be overwritten/],
  ["llc ok.mir -O4 -run-pass=none", 1, /-O takes 0 or 1 or 2 or 3/],
])("%s exits with %i", (line, expected, message) => {
  const { status, stdout, stderr } = wavesmith(line);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^ +at /m);
  expect({ status, stdout }).toEqual({ status: expected, stdout: "" });
});

test.each([
  ["--version", /^wavesmith \d+\.\d+\.\d+\n$/],
  ["--version --verbose", /^wavesmith [\d.]+ \(build [\da-f]{12}\)\n$/],
  ["--help", /compile[^]*llc[^]*Examples/],
  ["help run", /--block[^]*Examples/],
  ["compile -h", /--cpu CPU[^]*Examples/],
  ["llc -help", /-run-pass/],
])("%s answers on standard output", (line, expected) => {
  expect(wavesmith(line)).toMatchObject({ status: 0, stdout: expect.stringMatching(expected), stderr: "" });
});
