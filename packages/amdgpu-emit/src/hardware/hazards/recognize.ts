import { amdgpu, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import type { Pass } from "@wavesmith/mir-core";
import { rewriteAlongFlow } from "../flow.ts";
import { Boundaries } from "./boundaries.ts";
import { DependencyWaitInserter, needsDependencyWaits } from "./dependencies.ts";
import { setExportPriorities } from "./export-priority.ts";
import { hasLateReads, LateReadGuard } from "./late-reads.ts";
import { moveShiftAmounts } from "./shift-amounts.ts";
import { needsWaitStates, WaitStateInserter } from "./wait-states.ts";

/** Keeps apart the instructions that the hardware would run wrongly if they came too close. */
export const avoidHazards: Pass<AmdgpuFunctionInfo> = {
  name: "post-RA-hazard-rec",
  run(fn, { module }) {
    const target = amdgpu(fn);
    const boundaries = new Boundaries(fn, module);
    // Each may add instructions that those after it must see, but none that concerns those before it.
    let result = target.code.hazards.misreadsLastShiftAmount ? moveShiftAmounts(fn) : fn;
    if (needsWaitStates(target)) result = rewriteAlongFlow(result, new WaitStateInserter(target, boundaries));
    if (needsDependencyWaits(target))
      result = rewriteAlongFlow(result, new DependencyWaitInserter(target, boundaries));
    if (hasLateReads(target)) result = rewriteAlongFlow(result, new LateReadGuard(result, boundaries));
    return target.has("required-export-priority") ? setExportPriorities(result) : result;
  },
};
