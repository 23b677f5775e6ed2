import { amdgpu, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import type { Pass } from "@wavesmith/mir-core";
import { rewriteAlongFlow } from "../flow.ts";
import { Boundaries } from "./boundaries.ts";
import { DependencyWaitInserter } from "./dependencies.ts";
import { WaitStateInserter } from "./wait-states.ts";

/** Keeps apart the instructions that the hardware would run wrongly if they came too close. */
export const avoidHazards: Pass<AmdgpuFunctionInfo> = {
  name: "post-RA-hazard-rec",
  run(fn, { module }) {
    const target = amdgpu(fn);
    const boundaries = new Boundaries(fn, module);
    if (target.has("no-data-dep-hazard"))
      return rewriteAlongFlow(fn, new DependencyWaitInserter(target, boundaries));
    return rewriteAlongFlow(fn, new WaitStateInserter(target, boundaries));
  },
};
