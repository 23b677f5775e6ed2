/**
 * Chooses registers in a pool that spilling has left full, where the first that is free wastes too much.
 *
 * A tuple starts at a multiple of its own width if it can, as in a buddy allocator, so the hole that it leaves fits
 * another of its kind. Of those places it takes the one that is needed again soonest, which keeps long gaps for long webs.
 */
import type { Web } from "../analysis/webs.ts";
import type { Assignment } from "./assignment.ts";
import type { Candidates } from "./candidates.ts";

/** Where this many places are free, the pool is not full, and any will do. */
const MOST_COMPARED = 12;

export function tightestBase(
  { file, pool }: Assignment,
  web: Web,
  candidates: Candidates,
): number | undefined {
  const width = web.end - web.offset;
  const stride = width & -width;
  const end = web.segments.reduce((last, segment) => Math.max(last, segment.end), 0);
  const { bases } = candidates;
  let best: number | undefined;
  let soonest = Infinity;
  for (let rank = 0, compared = 0; compared < MOST_COMPARED && soonest > end; rank++) {
    rank = file.firstFit(web.segments, bases, rank);
    if (rank === bases.length) break;
    const unit = bases[rank] + web.offset;
    if ((unit - pool.bank.firstUnit) % stride !== 0 || !candidates.allows(bases[rank])) continue;
    compared++;
    const until = file.freeUntil(unit, width, end);
    if (until < soonest) {
      best = bases[rank];
      soonest = until;
    }
  }
  return best;
}
