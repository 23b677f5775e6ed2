/**
 * `si-mode-register`.
 *
 * Invariant: floating point rounds to the nearest, but for the instructions that ask for something else.
 * The mode is set before such an instruction, and put back before the next one that could notice, or at
 * the end of the block.
 */
import {
  amdgpu,
  assemble,
  immediateAt,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import { invalid } from "@wavesmith/diagnostics";
import { locate, withOperands, type Instruction, type Pass } from "@wavesmith/mir-core";
import { factTable, Kind, type Facts } from "./facts.ts";
import { rewriteEach } from "./flow.ts";
import { Listing } from "./listing.ts";

export const setModes: Pass<AmdgpuFunctionInfo> = {
  name: "si-mode-register",
  run: (fn) =>
    rewriteEach(fn, ({ instructions }) =>
      instructions.some(({ opcode }) => ROUNDED.has(opcode)) ? withModes(fn, instructions) : instructions,
    ),
};

const TO_NEAREST = 0;
const TOWARD_ZERO = 3;

/** The mode register's four low bits hold the rounding of single precision, then that of double and half. */
const SINGLE_SHIFT = 0;
const OTHER_SHIFT = 2;
/** `hwreg(HW_REG_MODE, 0, 4)`. */
const ROUNDING_FIELDS = 1 | ((4 - 1) << 11);

interface Rounded {
  /** Set for a pseudo, whose last explicit operand is its rounding. The others round toward zero. */
  readonly real?: string;
  readonly shifts: readonly number[];
}

const HALF = [OTHER_SHIFT];
const ROUNDED = new Map<string, Rounded>([
  ["FPTRUNC_ROUND_F16_F32_PSEUDO", { real: "V_CVT_F16_F32_e32", shifts: HALF }],
  ["FPTRUNC_ROUND_F16_F32_PSEUDO_fake16_e32", { real: "V_CVT_F16_F32_fake16_e32", shifts: HALF }],
  ["FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64", { real: "V_CVT_F16_F32_t16_e64", shifts: HALF }],
  ["FPTRUNC_ROUND_F32_F64_PSEUDO", { real: "V_CVT_F32_F64_e32", shifts: [SINGLE_SHIFT, OTHER_SHIFT] }],
  ["V_INTERP_P1LL_F16", { shifts: HALF }],
  ["V_INTERP_P1LV_F16", { shifts: HALF }],
  ["V_INTERP_P2_F16", { shifts: HALF }],
]);

function seesMode({ kind, opcode }: Facts): boolean {
  if (kind & (Kind.Call | Kind.Asm) || opcode.isTerminator || opcode.name === "BUNDLE") return true;
  return [...opcode.implicitUses, ...opcode.implicitDefs].some(({ name }) => name === "mode");
}

/** The real instruction, and the rounding fields that it needs. */
function lower(
  fn: AmdgpuFunction,
  instruction: Instruction,
  { real, shifts }: Rounded,
): [Instruction, number] {
  const last = amdgpu(fn).describe(instruction.opcode).operands.length - 1;
  const rounding = real ? immediateAt(instruction, last) : TOWARD_ZERO;
  if (rounding < TO_NEAREST || rounding > TOWARD_ZERO) {
    throw invalid({
      message: `the rounding mode of ${instruction.opcode} must be from ${TO_NEAREST} to ${TOWARD_ZERO}`,
      location: locate(fn, instruction),
    });
  }
  const fields = shifts.reduce((bits, shift) => bits | (rounding << shift), 0);
  return [
    real ? withOperands(instruction, instruction.operands.toSpliced(last, 1), real) : instruction,
    fields,
  ];
}

function withModes(fn: AmdgpuFunction, instructions: readonly Instruction[]): Instruction[] {
  const target = amdgpu(fn);
  const table = factTable(target);
  const out = new Listing();
  let current = TO_NEAREST;
  const round = (fields: number): void => {
    if (fields !== current) out.add(assemble(target, "S_SETREG_IMM32_B32", [fields, ROUNDING_FIELDS]));
    current = fields;
  };
  for (const instruction of instructions) {
    const facts = table.of(instruction);
    const rounded = ROUNDED.get(instruction.opcode);
    const [real, fields] = rounded ? lower(fn, instruction, rounded) : [instruction, TO_NEAREST];
    if (seesMode(facts)) round(fields);
    out.keep(real, facts);
  }
  round(TO_NEAREST);
  return out.instructions;
}
