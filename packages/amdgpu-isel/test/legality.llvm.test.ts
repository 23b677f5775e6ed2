/**
 * Whatever selection picks, LLVM's verifier accepts and emission can encode.
 *
 * The first CPU of each family selects every sample. One that has an instruction, with operands of some kinds, that no
 * earlier sample had is _telling_, and goes on to bytes. The family's other CPUs and wave sizes select only the telling
 * samples, and the refused ones if they have other instructions. They go on only where they select differently.
 */
import { EMITTED_PROCESSORS } from "@wavesmith/amdgpu-machine";
import { compile, CompileError } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { selectModule } from "../src/index.ts";
import { allSamples, functionOf } from "./support/samples.ts";

const triple = "amdgcn-amd-amdhsa";
const samples = allSamples();
const malformed = new Set();
const compiledRows = new Set();
/** By the rules of their encoding. */
const families = new Map();
const instructionSets = new Set();

const TARGETS = EMITTED_PROCESSORS.flatMap(({ name, code, computeUnit }) =>
  computeUnit.waveSizes
    .slice(0, code.instructions === name ? undefined : 1)
    .map((waveSize) => ({ cpu: name, code, waveSize })),
);

/** The kinds of instruction that a sample becomes, or the error that refuses it. */
function selected(sample, options) {
  try {
    return selectModule(functionOf(sample), options).functions[0].blocks.flatMap(({ instructions }) =>
      instructions.map(({ opcode, operands }) => opcode + operands.map(({ kind }) => kind[0]).join("")),
    );
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}

function isMalformed({ kind, message }) {
  return kind === "invalid" || /does not fit the intrinsic/.test(message);
}

function isRefusedByName(sample, { kind, diagnostics: [{ message, location }] }) {
  return kind === "unsupported" && message.includes(`@llvm.${sample.row}`) && location?.column;
}

function verifyAndEncode(telling, options) {
  const text = telling.map((sample, at) => functionOf(sample).replace("@f(", `@f${at}(`)).join("");
  const result = compile(text, options);
  expect(result.codeObject().length).toBeGreaterThan(0);
  // We take some intrinsics in more types than LLVM does, so they are hidden from it.
  const mir = result
    .text()
    .replace(/@llvm\.[\w.]+/g, "null")
    .replace(/metadata !(?:"[^"]*"|\{.*?\})/g, "i1 0");
  const flags = [`-mtriple=${triple}`, `-mcpu=${options.cpu}`, `-mattr=${options.features}`];
  runLlvm("llc", [...flags, "-x=mir", "-run-pass=none", "-verify-machineinstrs", "-filetype=null"], mir);
}

test.for(TARGETS)(
  "every sample becomes bytes on $cpu in waves of $waveSize, or is refused by name",
  ({ cpu, code, waveSize }) => {
    const options = { triple, cpu, features: `+wavefrontsize${waveSize}` };
    const family = families.get(code.encoding) ?? { seen: new Set(), telling: [], refused: samples };
    const instructionSet = `${code.instructions} ${waveSize}`;
    const chosen = instructionSets.has(instructionSet)
      ? family.telling
      : [...family.telling, ...family.refused];
    const [faults, telling, refused] = [[], [], []];
    for (const sample of chosen.filter((each) => !malformed.has(each))) {
      const result = selected(sample, options);
      if (Array.isArray(result)) {
        compiledRows.add(sample.row);
        if (result.some((kind) => !family.seen.has(kind))) telling.push(sample);
        for (const kind of result) family.seen.add(kind);
      } else if (isMalformed(result)) malformed.add(sample);
      else if (isRefusedByName(sample, result)) refused.push(sample);
      else faults.push(`${sample.code("%r", ...sample.inputs.map(() => "%x"))}: ${result.message}`);
    }
    if (!families.has(code.encoding)) families.set(code.encoding, { ...family, telling, refused });
    instructionSets.add(instructionSet);
    expect(faults).toEqual([]);
    if (telling.length > 0) verifyAndEncode(telling, options);
  },
);

test("each row has a sample that some CPU compiles", () => {
  expect([...new Set(samples.map(({ row }) => row))].filter((row) => !compiledRows.has(row))).toEqual([]);
});
