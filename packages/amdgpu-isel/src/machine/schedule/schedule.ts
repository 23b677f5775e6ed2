/**
 * Orders the instructions of each region, for the least estimated time of the whole function.
 *
 * Occupancy is set by the function's hungriest region. So the regions are taken from the hungriest down, each in its
 * leanest order, to find the most waves that can run. All regions are scheduled within the registers of that level.
 * If that held some load back, `chooseLevel` weighs lower levels against it.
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
import { chooseLevel } from "./levels.ts";
import { findLimits, type Limit } from "./limits.ts";
import { Planner } from "./planner.ts";
import { surveyRegions, type Region } from "./regions.ts";
import { reorder } from "./reorder.ts";
import { RunTime } from "./run-time.ts";

export function schedule(fn: AmdgpuFunction, { module }: PassContext<AmdgpuFunctionInfo>): AmdgpuFunction {
  const liveness = findLiveness(fn, UNITS_PER_DWORD);
  const { regions, banks, accumulators } = surveyRegions(fn, liveness);
  const planner = new Planner(fn, new GraphBuilder(fn, liveness.subranges, banks, aliasScopesOf(module)));
  const limits = reachableLimits(findLimits(fn, accumulators), regions, planner);
  const first = regions.map((region) => planner.plan(region, limits[0], 1));
  if (!isEntryPoint(fn) || !first.some(({ isLimited }) => isLimited)) return reorder(fn, liveness, first);

  const { plans, limit } = chooseLevel(
    first,
    limits,
    planner,
    new RunTime(fn, blockWeights(findLoops(liveness.cfg))),
  );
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
