/**
 * Weighs waves against stalls. While the stalls that more registers could remove outweigh the waves that they cost,
 * the regions that were held back are scheduled again for a lower level of occupancy. The fastest level wins.
 */
import { withAmpleSlack, type Limit } from "./limits.ts";
import type { Plan, Planner } from "./planner.ts";
import type { RunTime } from "./run-time.ts";

/** Waves are given up only for an estimate that is this much of the one with them, or less. */
const WORTHWHILE = 0.96;
/** How many lower levels in a row are tried without a gain. */
const PATIENCE = 2;
/** A region is hot if its stalls are this share of the function's time. It is scheduled from several base orders. */
const HOT_SHARE = 0.05;
const BASES_WHEN_HOT = 4;
/** A longer region is not, as that would take too long. */
const LONGEST_HOT_REGION = 3000;
/** The odds that the allocator misses a level whose registers a schedule has filled. */
const RISK = 0.25;

interface Choice {
  readonly plans: readonly Plan[];
  readonly limit: Limit;
  readonly time: number;
}

/** `first` are the plans for the first of the limits. */
export function chooseLevel(
  first: readonly Plan[],
  limits: readonly Limit[],
  planner: Planner,
  runTime: RunTime,
): Choice {
  const choice = (plans: readonly Plan[], limit: Limit): Choice => ({
    plans,
    limit,
    time: runTime.of(runTime.stallsOf(plans), limit.waves),
  });
  /** `isNew` says whether the limit differs from the one that the plans were made for. */
  const replan = (plans: readonly Plan[], limit: Limit, isNew: boolean): Choice => {
    const stalls = runTime.stallsOf(plans);
    const cool = (1 - HOT_SHARE) * runTime.of(stalls, limit.waves);
    const again = plans.map((plan) => {
      if (!plan.isLimited) return plan;
      const isHot =
        plan.places.length <= LONGEST_HOT_REGION &&
        runTime.of(stalls - runTime.stallsOf([plan]), limit.waves) < cool;
      return isHot || isNew ? planner.plan(plan.region, limit, isHot ? BASES_WHEN_HOT : 1) : plan;
    });
    return choice(again, limit);
  };

  let best = replan(first, limits[0], false);
  for (let level = 1, latest = best, misses = 0; level < limits.length && misses <= PATIENCE; level++) {
    const unavoidable = runTime.stallsOf(latest.plans.filter(({ isLimited }) => !isLimited));
    if (runTime.of(unavoidable, limits[level].waves) >= WORTHWHILE * best.time) break;
    latest = replan(latest.plans, limits[level], true);
    if (latest.time < WORTHWHILE * best.time) [best, misses] = [latest, 0];
    else misses++;
  }

  const below = limits.at(limits.indexOf(best.limit) + 1);
  const ifMissed = below ? choice(best.plans, below).time : best.time;
  if (WORTHWHILE * ifMissed <= best.time) return best;
  const safer = replan(best.plans, withAmpleSlack(best.limit), true);
  return safer.time - best.time <= RISK * (ifMissed - best.time) ? { ...safer, limit: best.limit } : best;
}
