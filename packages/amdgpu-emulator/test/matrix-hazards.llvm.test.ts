/** For pairs of instructions around MFMA, the emulator asks for exactly the wait states that llc inserts. */
import { expect, test } from "vitest";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { run } from "./bench.ts";

/** An operation, and the dwords of its result and of its factors. */
const CDNA1 = [
  ["F32_4X4X1F32", 4, 1],
  ["F32_16X16X16F16", 4, 2],
  ["F32_32X32X8F16", 16, 2],
];
const DOUBLES = [
  ["F64_4X4X4F64", 2, 2],
  ["F64_16X16X4F64", 8, 2],
];
const CDNA3 = [...CDNA1, ...DOUBLES, ["F32_4X4X4F16", 4, 2], ["F32_16X16X4F32", 4, 1]];
const SHAPES = {
  gfx908: [...CDNA1, ["F32_16X16X2BF16", 16, 1]],
  gfx90a: [...CDNA1, ...DOUBLES],
  gfx942: CDNA3,
  gfx950: [...CDNA3, ["I32_16X16X64_I8", 4, 4], ["F32_32X32X16_BF16", 16, 4]],
};

const tuple = (bank, first, dwords) =>
  `$${Array.from({ length: dwords }, (_, at) => `${bank}gpr${first + at}`).join("_")}`;

function mfma([name, dwords, factorDwords], result, accumulator, bank = "v") {
  const factor = tuple(bank, 0, factorDwords);
  const sources = `${factor}, ${factor}, ${tuple("a", accumulator, dwords)}`;
  return `${tuple("a", result, dwords)} = V_MFMA_${name}_e64 ${sources}, 0, 0, 0, implicit $mode, implicit $exec`;
}

const READ = "$vgpr9 = V_ACCVGPR_READ_B32_e64 $agpr0, implicit $exec";
const MOVE = "$vgpr0 = V_MOV_B32_e32 0, implicit $exec";
const write = (index) => `$agpr${index} = V_ACCVGPR_WRITE_B32_e64 $vgpr0, implicit $exec`;

function pairsOf(shapes) {
  const small = shapes.filter(([, dwords]) => dwords <= 8);
  return shapes.flatMap((shape) => {
    const first = mfma(shape, 0, 16);
    const uses = [READ, write(0), write(16), mfma(shape, 0, 0), mfma(shape, 16, 16, "a")];
    const overlaps = small.map((other) => mfma(other, 16, 2));
    return [[MOVE, first], [write(16), first], ...[...uses, ...overlaps].map((second) => [first, second])];
  });
}

function neededBetween(cpu, first, second) {
  for (let states = 0; ;) {
    try {
      run(cpu, [first, ...Array(states).fill("s_nop 0"), second].join(";"));
      return states;
    } catch (error) {
      if (error.kind !== "hazard") throw error;
      states = Number(/needs (\d+)/.exec(error.message)[1]);
    }
  }
}

test.for(Object.keys(SHAPES))("%s", (cpu) => {
  const pairs = [...pairsOf(SHAPES[cpu]), [write(0), READ], [MOVE, write(0)]];
  const mir = pairs
    .map(([a, b], at) => `---\nname: f${at}\nbody: |\n  bb.0:\n    ${a}\n    ${b}\n...\n`)
    .join("");
  const flags = ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${cpu}`, "-x=mir", "-start-before=post-RA-hazard-rec"];
  const bodies = runLlvm("llc", flags, mir)
    .split(/^f\d+:/m)
    .slice(1);
  expect(bodies).toHaveLength(pairs.length);
  for (const body of bodies) {
    const [first, second] = body.match(/(?<=^\t)v_[^;\n]*/gm);
    const inserted = [...body.matchAll(/s_nop (\d+)/g)].reduce(
      (sum, [, count]) => sum + Number(count) + 1,
      0,
    );
    expect(neededBetween(cpu, first, second), `${first}; ${second}`).toBe(inserted);
  }
});
