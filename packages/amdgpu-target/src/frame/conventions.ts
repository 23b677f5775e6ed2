/** What the calling conventions say that only frames need to know. */
import { RETURN_ADDRESS, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";

export function isWholeWave({ ir, info }: AmdgpuFunction): boolean {
  return info.isWholeWaveFunction || ir.callingConvention === "amdgpu_gfx_whole_wave";
}

export function returnAddress(target: AmdgpuTarget): PhysicalRegister {
  return target.sgpr(RETURN_ADDRESS, 2);
}
