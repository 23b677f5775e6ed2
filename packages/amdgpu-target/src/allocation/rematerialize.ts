import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDef, RegisterFlag, type Instruction, type Operand } from "@wavesmith/mir-core";

const CONSTANT_MOVE = /^(S_MOVK?|V_MOV|AV_MOV|V_ACCVGPR_WRITE)_[BI](16|32|64)(?!.*(dpp|sdwa|indirect|term))/;
const INTEGER_STEP =
  /^V_((X?OR|AND|OR3|AND_OR|LSHL_OR|LSH[LR]REV)_B32|(ADD|ADD3|SUB|SUBREV|BFE|LSHL_ADD|ADD_LSHL|XAD)_U32|(MUL|MAD)_U32_U24|ASHRREV_I32)_e(32|64)$/;
const isConstantMove = new Map<string, boolean>();

/** Whether the instruction only moves a constant, a symbol or a stack address into its first operand. */
export function isRematerializable(target: AmdgpuTarget, { opcode, operands }: Instruction): boolean {
  let moves = isConstantMove.get(opcode);
  if (moves === undefined) isConstantMove.set(opcode, (moves = CONSTANT_MOVE.test(opcode)));
  return moves && operands.every((operand, index) => index === 0 || isConstant(target, operand));
}

/** Whether the instruction is one full-rate step of integer arithmetic on constants and virtual registers. */
export function isCheap(target: AmdgpuTarget, { opcode, operands }: Instruction): boolean {
  return (
    INTEGER_STEP.test(opcode) &&
    operands.every((operand) => operand.kind === "virtual" || isConstant(target, operand))
  );
}

/** The implicit read of exec counts as one. */
function isConstant({ exec }: AmdgpuTarget, operand: Operand): boolean {
  if (operand.kind !== "physical") return operand.kind !== "virtual";
  return (
    operand.register.unit === exec.unit && !isDef(operand) && (operand.flags & RegisterFlag.Implicit) !== 0
  );
}
