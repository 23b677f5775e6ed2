/** The branch instructions. */
import { buildInstruction, withOperands, type Instruction, type Target } from "@wavesmith/mir-core";

export const JUMP = "S_BRANCH";

const OPPOSITE_PAIRS = [
  ["S_CBRANCH_SCC0", "S_CBRANCH_SCC1"],
  ["S_CBRANCH_VCCZ", "S_CBRANCH_VCCNZ"],
  ["S_CBRANCH_EXECZ", "S_CBRANCH_EXECNZ"],
] as const;
const OPPOSITES: ReadonlyMap<string, string> = new Map(
  OPPOSITE_PAIRS.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]),
);

/** Whether it is a conditional branch that has an opposite. */
export function isFork({ opcode }: Instruction): boolean {
  return OPPOSITES.has(opcode);
}

/** The block that a branch names; `undefined` for any other instruction. */
export function targetOf({ operands }: Instruction): number | undefined {
  const first = operands.at(0);
  return first?.kind === "block" ? first.block : undefined;
}

export function branchTo(target: Target, block: number, opcode = JUMP): Instruction {
  return buildInstruction(target, opcode, [{ kind: "block", block }]);
}

export function retargeted(branch: Instruction, block: number, opcode = branch.opcode): Instruction {
  if (targetOf(branch) === block && opcode === branch.opcode) return branch;
  return withOperands(branch, branch.operands.with(0, { kind: "block", block }), opcode);
}

/** The branch that is taken exactly when this one is not. */
export function opposite(fork: Instruction, block: number): Instruction {
  return retargeted(fork, block, OPPOSITES.get(fork.opcode));
}
