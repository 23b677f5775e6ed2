/** What the calling conventions say that only frames need to know. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import { RETURN_ADDRESS } from "../abi/calling-convention.ts";
import type { AmdgpuFunction } from "../function-info/function-info.ts";
import type { AmdgpuTarget } from "../target.ts";

export function isWholeWave({ ir, info }: AmdgpuFunction): boolean {
  return info.isWholeWaveFunction || ir.callingConvention === "amdgpu_gfx_whole_wave";
}

export function returnAddress(target: AmdgpuTarget): PhysicalRegister {
  return target.sgpr(RETURN_ADDRESS, 2);
}
