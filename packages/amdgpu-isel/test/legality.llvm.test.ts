/**
 * Whatever selection picks, emission can encode. Every sample is selected for every CPU that has machine code, and is
 * taken on to bytes if it has an instruction, with operands of some kinds, that no earlier sample had on that CPU.
 * CPUs whose features promise the same instructions are a family: after the first, each selects only the samples that went
 * on to bytes, and goes on itself only where it selects differently.
 */
import { processorTable } from "@wavesmith/amdgpu-machine";
import { compile, CompileError } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { selectModule } from "../src/index.ts";
import { allSamples, functionOf } from "./support/samples.ts";

const triple = "amdgcn-amd-amdhsa";

/** The error of a compilation, if it has one. */
function failureOf(run: () => unknown) {
  try {
    run();
    return undefined;
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}

const toBytes = (text: string, cpu: string, features = "") =>
  compile(text, { triple, cpu, features }).codeObject();

const CPUS = processorTable().cpus.filter(
  (cpu) => !failureOf(() => toBytes("define void @f() { ret void }", cpu)),
);
const samples = allSamples();
const malformed = new Set();
const compiledRows = new Set();
const families = new Map();

function familyOf(cpu: string) {
  return [...processorTable().features(cpu)]
    .filter((name) => /inst|ops|^gfx/.test(name) && !name.endsWith("bug"))
    .sort()
    .join();
}

test.for(CPUS)("every sample becomes bytes on %s, or is refused by name", { timeout: 120_000 }, (cpu) => {
  const { seen, chosen } = families.get(familyOf(cpu)) ?? { seen: new Set(), chosen: samples };
  const faults = [];
  const telling = [];
  for (const sample of chosen) {
    if (malformed.has(sample)) continue;
    const text = functionOf(sample);
    const known = seen.size;
    const refusal = failureOf(() => {
      for (const { instructions } of selectModule(text, { triple, cpu }).functions[0].blocks)
        for (const { opcode, operands } of instructions)
          seen.add(opcode + operands.map(({ kind }) => kind[0]).join(""));
    });
    if (seen.size > known) telling.push(sample);
    const fault = refusal ?? (seen.size > known ? failureOf(() => toBytes(text, cpu)) : undefined);
    const [{ message, location } = {}] = fault?.diagnostics ?? [];
    const isNamed =
      refusal?.kind === "unsupported" && message.includes(`@llvm.${sample.row}`) && location?.column;
    if (!fault) compiledRows.add(sample.row);
    else if (refusal?.kind === "invalid") malformed.add(sample);
    else if (!isNamed) faults.push(`${sample.code("%r", ...sample.inputs.map(() => "%x"))}: ${message}`);
  }
  if (chosen === samples) families.set(familyOf(cpu), { seen, chosen: telling });
  expect(faults).toEqual([]);
});

test("each row has a sample that some CPU compiles", () => {
  expect(CPUS).toContain("gfx942");
  expect([...new Set(samples.map(({ row }) => row))].filter((row) => !compiledRows.has(row))).toEqual([]);
});

test("a feature that the CPU lacks does not bring in the instructions of a CPU that has it", () => {
  const text = "define i64 @f(i64 %a, i64 %b) {\n%r = add i64 %a, %b\nret i64 %r\n}";
  expect(toBytes(text, "gfx1100", "+s-memrealtime")).toEqual(toBytes(text, "gfx1100"));
});
