/** AMDGPU from end to end: the target's own passes, between those of selection and those of emission. */
import { handOver, isFreshlySelected } from "@wavesmith/amdgpu-target/internal";
import { amdgpuEmitter, declareDynamicLds, withEmission } from "@wavesmith/amdgpu-emit";
import { machinePasses, selectModule } from "@wavesmith/amdgpu-isel";
import { amdgpuBackend, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target";
import type { CheckedBackend } from "@wavesmith/checker";
import type { Pass } from "@wavesmith/mir-core";

/** Selection is done by the time that there is MIR, so these only name places to stop at. */
const SELECTION_BOUNDARIES = ["amdgpu-isel", "finalize-isel"].map((name): Pass<AmdgpuFunctionInfo> => ({
  name,
  run: (fn) => fn,
}));

const { pipeline } = amdgpuBackend;

export const wholeAmdgpuBackend: CheckedBackend<AmdgpuFunctionInfo> = {
  ...amdgpuBackend,
  pipeline: withEmission({
    ...pipeline,
    passes: [...SELECTION_BOUNDARIES, ...machinePasses, ...pipeline.passes],
  }),
  nextPass: (fn) => (isFreshlySelected(fn) ? machinePasses[0].name : amdgpuBackend.nextPass(fn)),
  selector: { defaultTriple: "amdgcn-amd-amdhsa", allocationStart: "greedy", select: selectModule },
  emitter: amdgpuEmitter,
  handOver: (module) => declareDynamicLds(handOver(module)),
};
