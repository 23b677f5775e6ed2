/**
 * Assigns again in other ways where the first one splits webs, and keeps the cheapest.
 *
 * No one packing suits all functions. An assignment takes far less time than spilling does, and a better one often
 * makes a margin needless.
 */
import type { RegisterPool } from "../contract.ts";
import type { Assignment, Packing, Problem } from "./assignment.ts";
import { colour } from "./colour.ts";
import { splitIntervalsOf } from "./split-code.ts";

export const LOOSE: Packing = { isTight: false, globalsFirst: false };
/** For a pool that spilling has left full. Some webs will be split, and a global one could go only through memory. */
export const FULL: Packing = { isTight: true, globalsFirst: true };
const PACKINGS: readonly Packing[] = [{ isTight: true, globalsFirst: false }, LOOSE, FULL];

/** Another packing is tried if splitting adds one instruction to this many. */
const TOLERATED = 200;
/** What a split costs, in instructions, to move one register through memory. */
const SPLIT_SPILL_COST = 8;

/** The problem's own packing is tried first, and wins a tie. */
export function cheapestPacking(problem: Problem, pool: RegisterPool): Assignment {
  let best = colour(problem, pool);
  if (best.stuckAt !== undefined) return best;
  let bestCost = splittingCost(best);
  for (const packing of PACKINGS) {
    if (bestCost === 0 || bestCost * TOLERATED < problem.view.indexes.totalWeight()) break;
    if (packing === problem.packing) continue;
    const next = colour({ ...problem, packing }, pool);
    const cost = next.stuckAt === undefined ? splittingCost(next) : Infinity;
    if (cost < bestCost) [best, bestCost] = [next, cost];
  }
  return best;
}

/** In instructions run. */
export function splittingCost(assignment: Assignment): number {
  const { indexes, subranges } = assignment.problem.view;
  let cost = 0;
  for (const { subrange, segments, to } of splitIntervalsOf(assignment)) {
    const registers = Math.ceil(subranges.width(subrange) / assignment.pool.bank.registerWidth);
    cost += (segments ? segments.length - 1 : SPLIT_SPILL_COST) * registers * indexes.weightOf(to.slotIndex);
  }
  return cost;
}
