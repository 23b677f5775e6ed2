/**
 * Spills more than the pressure demands, where that is cheaper than splitting.
 *
 * A full pool leaves no slack for tuples to line up in, so some are split, and their parts travel by copies and by
 * reloads that nothing hides. If that costs enough to matter, the function is spilled again with a margin of registers
 * held back, which assignment may still use. The margin grows for as long as the estimated time falls.
 */
import type { Assignment } from "./assign/assignment.ts";
import { splittingCost } from "./assign/packings.ts";

/** Each holds back one part in this many of the pool. */
const MARGINS = [32, 14];
/** Splitting matters if it adds one instruction to this many. */
const TOLERATED = 40;
/** It must also cost more instructions than this, since one reload that nothing hides takes as long. */
const NEGLIGIBLE = 80;
/** What one register costs, in instructions, when the spiller moves it to or from memory. */
const SPILL_COST = 1;

export interface Attempt {
  readonly assignment: Assignment;
  /** How many registers the spiller's stores and reloads move, as the function runs. */
  readonly traffic: number;
}

/** `attempt` spills to the limit that it is given, and assigns. `first` is its result for `limit` itself. */
export function cheapestAttempt<Result extends Attempt>(
  first: Result,
  limit: Readonly<Int32Array>,
  attempt: (limit: Int32Array) => Result,
): Result {
  const { pool, problem } = first.assignment;
  const { registerWidth } = pool.bank;
  const cost = ({ assignment, traffic }: Attempt): number => SPILL_COST * traffic + splittingCost(assignment);
  let best = first;
  for (const share of MARGINS) {
    const splitting = splittingCost(best.assignment);
    if (splitting <= NEGLIGIBLE || splitting * TOLERATED < problem.view.indexes.totalWeight()) break;
    const next = attempt(
      limit.map((units) => units - registerWidth * Math.round(units / registerWidth / share)),
    );
    if (next.assignment.stuckAt !== undefined || cost(next) >= cost(best)) break;
    best = next;
  }
  return best;
}
