/** What kind of function each calling convention makes. */
import type { MachineFunction } from "@wavesmith/mir-core";

const KERNELS = ["amdgpu_kernel", "spir_kernel"];
const ONE_WAVE_SHADERS = ["amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps"];
const CHAINS = ["amdgpu_cs_chain", "amdgpu_cs_chain_preserve"];

/** The number of the first of the two SGPRs that hold the return address. */
export const RETURN_ADDRESS = 30;

type HasIr = Pick<MachineFunction, "ir">;

export function isKernel({ ir }: HasIr): boolean {
  return KERNELS.includes(ir.callingConvention);
}

/** A graphics stage whose work-group is, by default, at most one wave. */
export function isOneWaveShader({ ir }: HasIr): boolean {
  return ONE_WAVE_SHADERS.includes(ir.callingConvention);
}

/** Started by the hardware, not called. */
export function isEntryPoint(fn: HasIr): boolean {
  return isKernel(fn) || isOneWaveShader(fn) || fn.ir.callingConvention === "amdgpu_cs";
}

/** Jumped to, and never returned from. */
export function isChain({ ir }: HasIr): boolean {
  return CHAINS.includes(ir.callingConvention);
}
