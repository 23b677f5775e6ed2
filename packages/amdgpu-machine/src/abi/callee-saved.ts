import type { RegisterMask } from "@wavesmith/mir-core";
import { RegisterSet, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { AmdgpuFunction } from "../function-info/function-info.ts";
import { perTargetAndKey } from "../per-target.ts";
import { amdgpu, type AmdgpuTarget } from "../target.ts";
import { hasUnifiedAgprs } from "./register-files.ts";

/** The mask of each calling convention that preserves anything, and its form where AGPRs are preserved too. */
const MASKS = new Map<string, readonly [plain: string, withAgprs: string]>([
  ["ccc", ["csr_amdgpu", "csr_amdgpu_gfx90ainsts"]],
  ["fastcc", ["csr_amdgpu", "csr_amdgpu_gfx90ainsts"]],
  ["coldcc", ["csr_amdgpu", "csr_amdgpu_gfx90ainsts"]],
  ["amdgpu_gfx", ["csr_amdgpu_si_gfx", "csr_amdgpu_si_gfx_gfx90ainsts"]],
  ["amdgpu_gfx_whole_wave", ["csr_amdgpu_si_gfx", "csr_amdgpu_si_gfx_gfx90ainsts"]],
  ["amdgpu_cs_chain_preserve", ["csr_amdgpu_cs_chainpreserve", "csr_amdgpu_cs_chainpreserve"]],
]);

/**
 * What the function must preserve, s[30:31] included: what its text lists, or else what its calling
 * convention says. Empty for an entry point.
 */
export function calleeSavedRegisters(fn: AmdgpuFunction): ReadonlyRegisterSet {
  const target = amdgpu(fn);
  if (fn.calleeSavedRegisters) return new RegisterSet(target.registers.unitCount, fn.calleeSavedRegisters);
  return savedByConvention(target, fn.ir.callingConvention);
}

/** The mask of what a call leaves alone; `undefined` if the callee's convention preserves nothing. */
export function preservedByCall(target: AmdgpuTarget, convention = "ccc"): RegisterMask | undefined {
  const name = MASKS.get(convention)?.[hasUnifiedAgprs(target) ? 1 : 0];
  return name === undefined ? undefined : target.registerMask(name);
}

const savedByConvention = perTargetAndKey((target, convention: string): ReadonlyRegisterSet => {
  const saved = new RegisterSet(target.registers.unitCount);
  const mask = preservedByCall(target, convention);
  // A mask also lists the constant registers, which nobody has to save.
  return mask ? saved.addRange(0, target.banks.special.firstUnit).retainAll(mask.preserved) : saved;
});
