/** What an allocated instruction does to physical registers, as far as its operands say. */
import { isDebug, isDef, type Instruction, type Operand } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";

/** The operand's register, if it is a physical one. */
export function registerOf(operand: Operand | undefined): PhysicalRegister | undefined {
  return operand?.kind === "physical" ? operand.register : undefined;
}

function touches(instruction: Instruction, register: PhysicalRegister, asDef: boolean): boolean {
  const { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "physical" && isDef(operand) === asDef && overlaps(operand.register, register))
      return !isDebug(instruction);
  }
  return false;
}

export function reads(instruction: Instruction, register: PhysicalRegister): boolean {
  return touches(instruction, register, false);
}

export function writes(instruction: Instruction, register: PhysicalRegister): boolean {
  return touches(instruction, register, true);
}

export function mentions(instruction: Instruction, register: PhysicalRegister): boolean {
  return reads(instruction, register) || writes(instruction, register);
}

/** Whether two instructions may change places, as far as registers go. */
export function areIndependent(a: Instruction, b: Instruction): boolean {
  const clashes = (operand: Operand): boolean =>
    operand.kind === "physical" && (isDef(operand) ? mentions : writes)(b, operand.register);
  return isDebug(a) || !a.operands.some(clashes);
}
