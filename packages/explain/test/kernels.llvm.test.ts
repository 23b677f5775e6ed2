import { compile } from "@wavesmith/compiler";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exampleIr } from "../../../tools/examples/build.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { explain, renderText } from "../src/index.ts";

const readSource = (path: string) => readFileSync(path, "utf8");

function build(name: string, cpu: string, ...flags: string[]) {
  const target = ["-target", "amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-nogpulib"];
  return runLlvm("clang", [
    ...target,
    "-O2",
    ...flags,
    "-S",
    "-emit-llvm",
    "-o",
    "-",
    `${import.meta.dirname}/kernels/${name}.cl`,
  ]);
}

describe.each([
  ["gemm-mfma-gfx942", "gfx942", /acc +192/],
  ["gemm-wmma-gfx1200", "gfx1200", /acc +128/],
  ["uniform-calls", "gfx1200", /u\d+, u\d+ \+54 +56/],
])("%s", (name, cpu, largest) => {
  const ir = build(name, cpu, "-g");

  test.each([
    ["with", readSource],
    ["without", undefined],
  ])("%s its source, the report fits a screen and names the largest variable", (_, readSource) => {
    const report = renderText(explain(ir, { readSource }));
    expect(report.trimEnd().split("\n").length).toBeLessThanOrEqual(40);
    expect(report).toMatch(largest);
  });

  test("debug info does not change the code", () => {
    const bare = runLlvm("opt", ["-S", "-strip-debug"], ir);
    const code = (text: string) =>
      compile(text)
        .assembly()
        .split("\n")
        .filter((line) => /^\s+[a-z]+_/.test(line));
    expect(code(ir).length).toBeGreaterThan(100);
    expect(code(ir)).toEqual(code(bare));
  });

  test("for llc's allocation, the figures are llc's and every spill has a reason", () => {
    const llc = (...flags: string[]) => runLlvm("llc", flags, ir);
    const { allocator, functions } = explain(llc("-stop-before=greedy"), {
      allocated: llc("-stop-after=prologepilog"),
      readSource,
    });
    const kernel = functions.find(({ isKernel }) => isKernel);
    const printed = /; Kernel info:[^]*?; ScratchSize: (\d+)[^]*?; Occupancy: (\d+)/.exec(
      llc("-enable-ipra=0"),
    );
    expect([allocator, kernel.scratchBytes, kernel.occupancy]).toEqual([
      "given",
      Number(printed[1]),
      Number(printed[2]),
    ]);
    expect(kernel.spilledValues.filter(({ reason }) => reason === "unknown")).toEqual([]);
  });
});

test("an array that LLVM keeps no records of is named from its assignments", () => {
  const source = readFileSync("examples/moments.cl", "utf8");
  const [{ peaks, spilledValues }] = explain(exampleIr("moments", "gfx1200", ["-g"]), {
    readSource: () => source,
  }).functions;
  expect(peaks[0].values[0]).toMatchObject({
    name: "sum",
    namedBy: "assignment",
    registers: 32,
    place: { line: 8 },
  });
  expect(spilledValues[0]).toMatchObject({ name: "sum", loopDepth: 1, reason: "peak" });
});

test("llc's finished MIR has the figures of a module with calls, and its spills are not guessed at", () => {
  const ir = build("uniform-calls", "gfx900");
  const llc = (...flags: string[]) => runLlvm("llc", flags, ir);
  const allocated = llc("-stop-after=RegUsageInfoCollector");
  const [kernel] = explain(llc("-stop-before=greedy"), { allocated, functions: ["shade"] }).functions;
  const printed = /; Kernel info:[^]*?; NumVgprs: (\d+)[^]*?; Occupancy: (\d+)/.exec(llc());
  expect([kernel.registers.vgpr, kernel.occupancy]).toEqual([Number(printed[1]), Number(printed[2])]);
  expect(new Set(kernel.spilledValues.map(({ reason }) => reason))).toEqual(new Set(["unknown"]));
});

test("what is stored through a pointer is not named after it", () => {
  const ir = build("gemm-wmma-gfx1200", "gfx1200", "-g");
  const [{ timeline }] = explain(ir, { readSource, timeline: true, advice: false }).functions;
  const products = timeline.code.filter((line) => line.includes("= V_MUL_F32"));
  expect(products.length).toBeGreaterThan(0);
  expect(products.filter((line) => line.startsWith("C = "))).toEqual([]);
});

test("inlined helpers' registers have the names of the kernel's arrays, and the chain ends at its line", () => {
  const flags =
    "-x hip --offload-device-only --offload-arch=gfx942 -nogpulib -nogpuinc -O3 -g -S -emit-llvm -o -";
  const ir = runLlvm("clang", [...flags.split(" "), `${import.meta.dirname}/kernels/helpers.hip`]);
  const { language, functions } = explain(ir, { readSource, advice: false });
  const [{ displayName, peaks }] = functions;
  expect([language, displayName]).toEqual(["hip", "demo::mix<40>"]);
  const held = Object.fromEntries(peaks[0].values.map(({ name, registers }) => [name, registers]));
  expect(held).toMatchObject({ sums: 40, products: 20, squares: 10 });
  // The peak is in some helper of one of the loop's three statements.
  expect([24, 25, 27]).toContain(peaks[0].inlinedAt.at(-1).place.line);
});

test("an OpenCL kernel is not shown as inlined into itself, and its advice is in OpenCL", () => {
  const [{ peaks, advice }] = explain(exampleIr("moments", "gfx1200", ["-g"])).functions;
  expect(peaks[0].inlinedAt).toBeUndefined();
  expect(advice[0].change).toBe("without __attribute__((amdgpu_num_vgpr(24)))");
});

test("an array that only macros or ?: assign to does not get the name of a scalar", () => {
  const { functions } = explain(build("macros", "gfx942", "-g"), { readSource, advice: false });
  expect(functions).toHaveLength(4);
  for (const { peaks } of functions) {
    const named = peaks[0].values.filter(({ namedBy }) => namedBy !== "ir");
    expect(named.filter(({ registers }) => registers > 2)).toEqual([]);
  }
  expect(functions[1].peaks[0].values.map(({ name }) => name)).toEqual(expect.arrayContaining(["id", "x"]));
});
