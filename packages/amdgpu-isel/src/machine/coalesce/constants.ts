/** A constant is made again instead of being copied. The first one can then die sooner, and neither need be spilled. */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { buildInstruction, immediate, type Instruction, type Operand } from "@wavesmith/mir-core";
import type { RegisterBank } from "@wavesmith/register-info";
import { derived } from "../code.ts";

const PAIR = 2 * UNITS_PER_DWORD;

const CONSTANT_MOVES = new Set([
  "S_MOV_B32",
  "V_MOV_B32_e32",
  "S_MOV_B64",
  "S_MOV_B64_IMM_PSEUDO",
  "V_MOV_B64_PSEUDO",
]);

/** The number that an instruction moves into a register, if that is all it does. */
export function movedConstant({ opcode, operands }: Instruction): number | bigint | undefined {
  return CONSTANT_MOVES.has(opcode) && operands[1].kind === "immediate" ? operands[1].value : undefined;
}

/** The instruction that puts a constant of this width into a register of this bank, if there is one. */
export function moveConstant(
  target: AmdgpuTarget,
  origin: Instruction,
  destination: Operand,
  { bank, width }: { readonly bank: RegisterBank; readonly width: number },
  value: number | bigint,
): Instruction | undefined {
  const { sgpr, vgpr } = target.banks;
  if (bank !== sgpr && bank !== vgpr) return undefined;
  let opcode: string;
  if (width === UNITS_PER_DWORD) opcode = bank === sgpr ? "S_MOV_B32" : "V_MOV_B32_e32";
  // Any other pair takes two instructions, where its copy may take one.
  else if (width === PAIR && target.isInlineConstant(value, 64))
    opcode = bank === sgpr ? "S_MOV_B64" : "V_MOV_B64_PSEUDO";
  else return undefined;
  return derived(origin, opcode, buildInstruction(target, opcode, [destination, immediate(value)]).operands);
}
