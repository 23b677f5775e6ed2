/** AMDGPU from end to end: the target's own passes, joined with those of emission. */
import { withEmission } from "@wavesmith/amdgpu-emit";
import { amdgpuBackend, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target";
import type { CheckedBackend } from "@wavesmith/checker";

export const wholeAmdgpuBackend: CheckedBackend<AmdgpuFunctionInfo> = {
  ...amdgpuBackend,
  pipeline: withEmission(amdgpuBackend.pipeline),
};
