/** The SGPRs that the runtime fills before a kernel starts. The hardware's own, the system SGPRs, follow them. */
import type { AmdgpuFunction, ArgumentName } from "../function-info/function-info.ts";
import { UNITS_PER_DWORD } from "../mir/registers.ts";
import { amdgpu } from "../target.ts";

const USER_SGPRS: readonly ArgumentName[] = [
  "privateSegmentBuffer",
  "dispatchPtr",
  "queuePtr",
  "kernargSegmentPtr",
  "dispatchID",
  "flatScratchInit",
  "privateSegmentSize",
  "LDSKernelId",
];
/** In the order in which they come. */
const SYSTEM_SGPRS: readonly ArgumentName[] = [
  "workGroupIDX",
  "workGroupIDY",
  "workGroupIDZ",
  "workGroupInfo",
  "privateSegmentWaveByteOffset",
];

/** How many user SGPRs the function's info accounts for. */
export function namedUserSgprs({ info }: AmdgpuFunction): number {
  const units = USER_SGPRS.reduce((sum, name) => sum + (info.argumentInfo[name]?.reg?.width ?? 0), 0);
  return units / UNITS_PER_DWORD + info.numKernargPreloadSGPRs;
}

/** The code expects its first system SGPR right after the user SGPRs, of which some may be mere padding. */
export function userSgprCount(fn: AmdgpuFunction): number {
  const firstSystem = SYSTEM_SGPRS.flatMap((name) => fn.info.argumentInfo[name]?.reg ?? []).at(0);
  if (!firstSystem?.name.startsWith("sgpr")) return namedUserSgprs(fn);
  return (firstSystem.unit - amdgpu(fn).banks.sgpr.firstUnit) / UNITS_PER_DWORD;
}

/** How many hold the kernel's first arguments. On a CPU that cannot preload them, the field counts padding. */
export function preloadedArgumentSgprs(fn: AmdgpuFunction): number {
  return amdgpu(fn).has("kernarg-preload") ? fn.info.numKernargPreloadSGPRs : 0;
}
