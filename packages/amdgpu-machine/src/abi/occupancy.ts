/** How many waves of a function fit on one execution unit at once. */
import type { MachineFunction } from "@wavesmith/mir-core";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { AmdgpuFunction } from "../function-info/function-info.ts";
import { amdgpu } from "../target.ts";
import { AGPR_ALIGNMENT, setAsideSgprs, type RegisterBudget } from "./budget.ts";
import { hasUnifiedAgprs, scalarFile, SGPRS_WITH_INIT_BUG } from "./register-files.ts";
import { vectorFileOf, wavesAllowedByGroups, wavesPerUnit } from "./waves.ts";

/** What VGPRs and AGPRs together take of the vector register file. */
export function vectorFootprint(fn: MachineFunction, vgprs: number, agprs: number): number {
  const isShared = hasUnifiedAgprs(amdgpu(fn)) && agprs > 0;
  return isShared ? alignUp(vgprs, AGPR_ALIGNMENT) + agprs : Math.max(vgprs, agprs);
}

/** The waves that fit on one execution unit, given what a function uses. `sgprs` counts the extra SGPRs too. */
export function occupancy(fn: AmdgpuFunction, used: RegisterBudget): number {
  const target = amdgpu(fn);
  const scalars = scalarFile(target);
  const vectors = vectorFileOf(fn);
  // A kernel that wants fewer waves than fit asks for more registers than it uses.
  const wanted = wavesPerUnit(fn).max;
  const sgprs = target.hasErratum("sgpr-init-bug")
    ? SGPRS_WITH_INIT_BUG
    : Math.max(used.sgprs, scalars.fewestFor(wanted));
  const vgprs = Math.max(vectorFootprint(fn, used.vgprs, used.agprs), vectors.fewestFor(wanted));
  return Math.min(
    wavesAllowedByGroups(fn, fn.info.ldsSize),
    scalars.wavesWith(sgprs),
    vectors.wavesWith(vgprs),
  );
}

/** The most SGPRs, without the extra ones, that still allow this many waves. It may exceed the budget. */
export function maxSgprsForWaves(fn: AmdgpuFunction, waves: number): number {
  const file = scalarFile(amdgpu(fn));
  const extra = setAsideSgprs(fn);
  let sgprs = file.addressable;
  while (sgprs > 0 && file.wavesWith(sgprs + extra) < waves) sgprs--;
  return sgprs;
}

/** The most VGPRs (with AGPRs, where they share a file) that still allow this many waves. It may exceed the budget. */
export function maxVgprsForWaves(fn: AmdgpuFunction, waves: number): number {
  return vectorFileOf(fn).mostFor(waves);
}
