/** What AMDGPU adds to the description of an opcode. */
import type { Instruction, Opcode, Operand } from "@wavesmith/mir-core";
import type { OperandName, Relation, Trait } from "./vocabulary.ts";

/** What `operandIndex` gives for a name that the opcode lacks. */
export const NO_OPERAND = -1;

export interface AmdgpuOpcode extends Opcode {
  /** Whether the opcode is of a kind, as in `opcode.is("VALU")`. */
  is(trait: Trait): boolean;
  /** The place of a named operand among the explicit ones, or `NO_OPERAND`. */
  operandIndex(name: OperandName): number;
  /** The name of another form of the same operation, as in `opcode.related("e64")`. */
  related(relation: Relation): string | undefined;
}

/** An instruction's operand of this name; `undefined` if its opcode has none. */
export function namedOperand(
  opcode: AmdgpuOpcode,
  instruction: Instruction,
  name: OperandName,
): Operand | undefined {
  const index = opcode.operandIndex(name);
  return index === NO_OPERAND ? undefined : instruction.operands[index];
}
