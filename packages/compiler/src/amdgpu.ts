/** AMDGPU from end to end: selection, allocation, frames and emission as one back end. */
import { amdgpuEmitter, declareDynamicLds, withEmission } from "@wavesmith/amdgpu-emit";
import { machinePasses, selectModule } from "@wavesmith/amdgpu-isel";
import { inPassOrder } from "@wavesmith/amdgpu-machine";
import { amdgpuBackend, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target";
import { handOver, isFreshlySelected } from "@wavesmith/amdgpu-target/internal";
import type { CheckedBackend } from "@wavesmith/checker";
import type { Pass } from "@wavesmith/mir-core";

/** Selection is done by the time that there is MIR, so these only name places to stop at. */
const SELECTION_BOUNDARIES = ["amdgpu-isel", "finalize-isel"].map((name): Pass<AmdgpuFunctionInfo> => ({
  name,
  run: (fn) => fn,
}));

const pipeline = withEmission(amdgpuBackend.pipeline);

export const wholeAmdgpuBackend: CheckedBackend<AmdgpuFunctionInfo> = {
  ...amdgpuBackend,
  pipeline: {
    ...pipeline,
    passes: inPassOrder([...SELECTION_BOUNDARIES, ...machinePasses, ...pipeline.passes]),
  },
  nextPass: (fn) => (isFreshlySelected(fn) ? machinePasses[0].name : amdgpuBackend.nextPass(fn)),
  selector: {
    defaultTriple: "amdgcn-amd-amdhsa",
    allocationStart: "greedy",
    select: (text, target, timer) => selectModule(text, { ...target, timer }),
  },
  emitter: amdgpuEmitter,
  handOver: (module) => declareDynamicLds(handOver(module)),
};
