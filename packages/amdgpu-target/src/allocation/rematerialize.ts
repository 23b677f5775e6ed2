import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDef, type Instruction, type Operand } from "@wavesmith/mir-core";

const CONSTANT_MOVE = /^(S_MOVK?|V_MOV|AV_MOV|V_ACCVGPR_WRITE)_[BI](16|32|64)(?!.*(dpp|sdwa|indirect|term))/;
const isConstantMove = new Map<string, boolean>();

/** Whether the instruction only moves a constant, a symbol or a stack address into its first operand. */
export function isRematerializable({ exec }: AmdgpuTarget, { opcode, operands }: Instruction): boolean {
  let moves = isConstantMove.get(opcode);
  if (moves === undefined) isConstantMove.set(opcode, (moves = CONSTANT_MOVE.test(opcode)));
  const isConstant = (operand: Operand): boolean =>
    operand.kind === "physical"
      ? operand.register.unit === exec.unit && !isDef(operand) && operand !== operands[1]
      : operand.kind !== "virtual";
  return moves && operands.every((operand, index) => index === 0 || isConstant(operand));
}
