/** The hazards of RDNA 3 and 4 that other VALU instructions, or a wait for the VALU, must cure. */
import { unsignedField } from "../numbers/integers.ts";
import { EXEC, isMemory, isTranscendental, isValu, named, operands, reads, when, writes } from "./roles.ts";
import type { Measure, Rule, Test } from "./rule.ts";

const name = "VALU instruction";
const isWmma = named(/^V_WMMA/);

const TRANSCENDENTAL_DISTANCE = 6;

const waitsForValu: Test = (instruction) =>
  isMemory(instruction) ||
  (instruction.operation === "S_WAITCNT_DEPCTR" &&
    unsignedField(instruction.fields.simm16 ?? 0, 12, 4) === 0);

/** Two more transcendental instructions are enough too, so each counts for half. */
const UNTIL_FORWARDED: Measure = {
  name,
  of(instruction) {
    if (waitsForValu(instruction)) return Infinity;
    return isTranscendental(instruction) ? TRANSCENDENTAL_DISTANCE / 2 : Number(isValu(instruction));
  },
};

export const RDNA4: readonly Rule[] = [
  {
    what: "multiplies a result of WMMA",
    first: when(isWmma, writes),
    second: when(isWmma, operands("src0", "src1")),
    distance: 1,
    measure: { name, of: (instruction) => Number(isValu(instruction)) },
  },
  {
    what: "permutes lanes after a comparison wrote exec",
    first: when(named(/^V_CMPX/), EXEC),
    second: when(named(/^V_PERMLANE/), EXEC),
    distance: 1,
    measure: { name, of: (instruction) => Number(isValu(instruction) && instruction.operation !== "V_NOP") },
  },
];

export const RDNA3: readonly Rule[] = [
  ...RDNA4,
  {
    what: "reads a transcendental result without a wait for the VALU",
    first: when(isTranscendental, writes),
    second: when(isValu, reads),
    distance: TRANSCENDENTAL_DISTANCE,
    measure: UNTIL_FORWARDED,
  },
];
