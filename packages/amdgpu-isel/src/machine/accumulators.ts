/**
 * Instructions that add to an accumulator come in two forms: one writes over it, and one names its
 * result apart. The first is shorter, or needs fewer registers; the second spares a copy if the old
 * value is still wanted. Which is better is known only once registers have been joined.
 */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  RegisterFlag,
  withFlags,
  withOperands,
  type Instruction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { isSameRegister } from "./code.ts";

/** Each form that writes in place, with the form that takes the same operands and has no constraint. */
const FREE_FORMS = new Map([
  ["V_FMAC_F32_e64", "V_FMA_F32_e64"],
  ["V_FMAC_F64_e64", "V_FMA_F64_e64"],
  ["V_FMAC_F16_t16_e64", "V_FMA_F16_gfx9_t16_e64"],
  ["V_FMAC_F16_fake16_e64", "V_FMA_F16_gfx9_fake16_e64"],
  ["V_MAC_F32_e64", "V_MAD_F32_e64"],
]);
const IN_PLACE_FORMS = new Map([...FREE_FORMS].map(([inPlace, free]) => [free, inPlace]));

/** The same multiply-add in the form that has no tie, if it has one. */
export function freeForm(target: AmdgpuTarget, instruction: Instruction): Instruction {
  const free = FREE_FORMS.get(instruction.opcode);
  return free && isInterchangeable(target, instruction, free)
    ? withOperands(instruction, instruction.operands, free)
    : instruction;
}

/** The accumulator of an instruction that has no tie, but gains from writing over it. */
export function looseAccumulator(target: AmdgpuTarget, instruction: Instruction): VirtualOperand | undefined {
  const { opcode, operands } = instruction;
  if (!shortForm(target, instruction) && !opcode.startsWith("V_MFMA_")) return undefined;
  const accumulator = operands[target.describe(opcode).operandIndex("src2")];
  return accumulator.kind === "virtual" ? accumulator : undefined;
}

/** The same multiply-add in the form that writes in place, if that is what it does. */
export function inPlaceForm(target: AmdgpuTarget, instruction: Instruction): Instruction {
  const opcode = shortForm(target, instruction);
  if (!opcode) return instruction;
  const { operands } = instruction;
  const accumulator = operands[target.describe(opcode).operandIndex("src2")];
  return isSameRegister(operands[0], accumulator) ? withOperands(instruction, operands, opcode) : instruction;
}

/**
 * A matrix instruction and the copy that fills its accumulator, as one instruction that reads the
 * copy's source. Its result may then share no register with an input.
 */
export function withoutAccumulatorCopy(
  target: AmdgpuTarget,
  copy: Instruction,
  instruction: Instruction,
  fits: (source: VirtualOperand, like: VirtualOperand) => boolean,
): Instruction | undefined {
  const opcode = target.describe(instruction.opcode);
  const apart = formApart(target, instruction);
  if (apart === undefined) return undefined;
  const { operands } = instruction;
  const [result] = operands;
  const [filled, source] = copy.operands;
  if (result.kind !== "virtual" || source.kind !== "virtual") return undefined;
  if (!isSameRegister(filled, result) || !fits(source, result)) return undefined;
  const changed = operands.with(opcode.operandIndex("src2"), source);
  if (changed.slice(1).some((each) => each.kind === "virtual" && each.register === result.register))
    return undefined;
  changed[0] = withFlags(result, result.flags | RegisterFlag.EarlyClobber);
  return withOperands(instruction, changed, apart);
}

/** The form of a matrix instruction that names its result apart, if this one writes in place. */
export function formApart(target: AmdgpuTarget, instruction: Instruction): string | undefined {
  const opcode = target.describe(instruction.opcode);
  if (!opcode.is("MAI") && !opcode.is("WMMA")) return undefined;
  const apart = opcode.related("mfmaEarlyClobber") ?? opcode.name.replace("_twoaddr", "_threeaddr");
  return apart !== opcode.name && isInterchangeable(target, instruction, apart) ? apart : undefined;
}

/** The form that writes in place is shorter only without modifiers. */
function shortForm(target: AmdgpuTarget, instruction: Instruction): string | undefined {
  const opcode = IN_PLACE_FORMS.get(instruction.opcode);
  if (!opcode || !isInterchangeable(target, instruction, opcode)) return undefined;
  const declared = target.describe(opcode).operands;
  for (let at = 1; at < declared.length; at++) {
    const operand = instruction.operands[at];
    if (declared[at].type === "immediate" && operand.kind === "immediate" && operand.value !== 0)
      return undefined;
  }
  return opcode;
}

function isInterchangeable(target: AmdgpuTarget, { opcode }: Instruction, name: string): boolean {
  const other = target.opcode(name);
  return other?.operands.length === target.describe(opcode).operands.length && target.supports(other);
}
