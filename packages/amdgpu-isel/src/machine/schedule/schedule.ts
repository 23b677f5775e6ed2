/**
 * Orders the instructions of each region, for the least estimated time of the whole function.
 *
 * Occupancy is set by the function's hungriest region. So the regions are taken from the hungriest down, each in its
 * leanest order, to find the most waves that can run. All regions are scheduled within the registers of that level.
 * Then, while the stalls that more registers could remove outweigh the waves that they cost, the regions that were
 * held back are scheduled again for a lower level. The fastest level wins.
 */
import {
  aliasScopesOf,
  isEntryPoint,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import { findLoops, type PassContext } from "@wavesmith/mir-core";
import { blockWeights, findLiveness } from "@wavesmith/mir-core/internal";
import { GraphBuilder } from "./graph.ts";
import { findLimits, type Limit } from "./limits.ts";
import { Planner, type Plan } from "./planner.ts";
import { surveyRegions, type Region } from "./regions.ts";
import { reorder } from "./reorder.ts";
import { RunTime } from "./run-time.ts";

/** Waves are given up only for an estimate that is this much of the one with them, or less. */
const WORTHWHILE = 0.96;
/** How many lower levels in a row are tried without a gain. */
const PATIENCE = 2;
/** A region is hot if its stalls are this share of the function's time. It is scheduled from several base orders. */
const HOT_SHARE = 0.05;
const BASES_WHEN_HOT = 4;

export function schedule(fn: AmdgpuFunction, { module }: PassContext<AmdgpuFunctionInfo>): AmdgpuFunction {
  const liveness = findLiveness(fn, UNITS_PER_DWORD);
  const { regions, banks, accumulators } = surveyRegions(fn, liveness);
  const planner = new Planner(fn, new GraphBuilder(fn, liveness.subranges, banks, aliasScopesOf(module)));
  const limits = reachableLimits(findLimits(fn, accumulators), regions, planner);
  const first = regions.map((region) => planner.plan(region, limits[0], 1));
  if (!isEntryPoint(fn) || !first.some(({ isLimited }) => isLimited)) return reorder(fn, liveness, first);

  const weights = blockWeights(findLoops(liveness.cfg));
  const { plans, limit } = fastest(first, limits, planner, new RunTime(fn, weights), weights);
  const scheduled = reorder(fn, liveness, plans);
  // The allocator then spends no copies on a wave that is not worth them.
  return limit === limits[0] ? scheduled : { ...scheduled, info: { ...fn.info, occupancy: limit.waves } };
}

/** The limits from the first on that every region can keep to. */
function reachableLimits(limits: readonly Limit[], regions: readonly Region[], planner: Planner): Limit[] {
  let level = 0;
  for (const region of regions.toSorted((a, b) => b.peak.vector - a.peak.vector)) {
    const need = planner.need(region, limits[level]);
    while (level + 1 < limits.length && limits[level].capacity < need) level++;
  }
  return limits.slice(level);
}

function fastest(
  first: readonly Plan[],
  limits: readonly Limit[],
  planner: Planner,
  runTime: RunTime,
  weights: readonly number[],
): { plans: readonly Plan[]; limit: Limit } {
  const stallsOf = ({ region, stalls }: Plan): number => weights[region.block] * stalls;
  const total = (plans: readonly Plan[]): number => plans.reduce((sum, plan) => sum + stallsOf(plan), 0);
  let best = { plans: first, limit: limits[0], time: runTime.of(total(first), limits[0].waves) };
  let plans = first;
  let misses = 0;
  for (const limit of limits) {
    const isFirst = limit === limits[0];
    const wanted = isFirst ? best.time : WORTHWHILE * best.time;
    const unavoidable = total(plans.filter(({ isLimited }) => !isLimited));
    if (misses > PATIENCE || runTime.of(unavoidable, limit.waves) >= wanted) break;
    const stalls = total(plans);
    const before = runTime.of(stalls, limit.waves);
    plans = plans.map((plan) => {
      if (!plan.isLimited) return plan;
      const isHot = before - runTime.of(stalls - stallsOf(plan), limit.waves) > HOT_SHARE * before;
      return isFirst && !isHot ? plan : planner.plan(plan.region, limit, isHot ? BASES_WHEN_HOT : 1);
    });
    const time = runTime.of(total(plans), limit.waves);
    if (time < wanted) {
      best = { plans, limit, time };
      misses = 0;
    } else if (!isFirst) misses++;
  }
  return best;
}
