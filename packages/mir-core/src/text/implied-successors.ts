/** What a block's instructions imply about its successors, which the text may then leave out. */
import type { Instruction } from "../model/instruction.ts";
import { describe, isDebug, isInsideBundle, isPhi } from "../model/query.ts";
import type { Target } from "../model/target.ts";

/** The blocks that the instructions name, and then `next` if control can fall through to it. */
export function impliedSuccessors(
  target: Target,
  instructions: readonly Instruction[],
  next: number | undefined,
): number[] {
  const successors = new Set<number>();
  for (const each of instructions) {
    if (isPhi(each) || isInsideBundle(each)) continue;
    for (const operand of each.operands) if (operand.kind === "block") successors.add(operand.block);
  }
  if (next !== undefined && fallsThrough(target, instructions)) successors.add(next);
  return [...successors];
}

function fallsThrough(target: Target, instructions: readonly Instruction[]): boolean {
  for (let index = instructions.length - 1; index >= 0; index--) {
    const each = instructions[index];
    if (isDebug(each)) continue;
    if (describe(target, each.opcode).isBarrier) return false;
    if (!isInsideBundle(each)) break;
  }
  return true;
}
