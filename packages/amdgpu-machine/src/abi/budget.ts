/** How many registers a function may use, from its CPU and its attributes. */
import { alignUp } from "@wavesmith/mir-core/internal";
import type { AmdgpuFunction, ArgumentName } from "../function-info/function-info.ts";
import { amdgpu } from "../target.ts";
import { integerAttribute, rangeAttribute, type Range } from "./attributes.ts";
import { isEntryPoint, isKernel } from "./calling-convention.ts";
import {
  AGPR_COUNT,
  extraSgprs,
  hasUnifiedAgprs,
  namedVgprs,
  scalarFile,
  SGPRS_WITH_INIT_BUG,
} from "./register-files.ts";
import { preloadedArgumentSgprs } from "./user-sgprs.ts";
import { vectorFileOf, wavesPerUnit } from "./waves.ts";

/** How many registers of each bank, counted from 0, a function may use. */
export interface RegisterBudget {
  /** Without vcc and the other extra SGPRs. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
}

/** In a shared file, AGPRs start at a multiple of this. */
export const AGPR_ALIGNMENT = 4;

/** The SGPRs that each value takes which is loaded before the function starts. */
const PRELOADED_SGPRS: readonly (readonly [ArgumentName, number])[] = [
  ["privateSegmentBuffer", 4],
  ["dispatchPtr", 2],
  ["queuePtr", 2],
  ["kernargSegmentPtr", 2],
  ["dispatchID", 2],
  ["flatScratchInit", 2],
  ["implicitBufferPtr", 2],
  ["LDSKernelId", 1],
  ["workGroupIDX", 1],
  ["workGroupIDY", 1],
  ["workGroupIDZ", 1],
  ["workGroupInfo", 1],
  ["privateSegmentWaveByteOffset", 1],
];

interface KnownBudget {
  readonly target: AmdgpuFunction["target"];
  readonly waves: Range;
  readonly argumentInfo: AmdgpuFunction["info"]["argumentInfo"];
  readonly preloaded: number;
  readonly budget: RegisterBudget;
}

/** Nearly every pass asks, and the answer follows from the IR's attributes, the target and little of the info. */
const knownBudgets = new WeakMap<AmdgpuFunction["ir"], KnownBudget>();

export function registerBudget(fn: AmdgpuFunction): RegisterBudget {
  const known = knownBudgets.get(fn.ir);
  const { target } = fn;
  const { argumentInfo } = fn.info;
  const waves = wavesPerUnit(fn);
  const preloaded = preloadedArgumentSgprs(fn);
  if (
    known?.target === target &&
    known.waves === waves &&
    known.argumentInfo === argumentInfo &&
    known.preloaded === preloaded
  )
    return known.budget;
  const budget = { sgprs: scalarBudget(fn, waves), ...splitVectorBudget(fn, vectorBudget(fn, waves)) };
  knownBudgets.set(fn.ir, { target, waves, argumentInfo, preloaded, budget });
  return budget;
}

/** Whether the function is an entry point that sets flat_scratch up itself. */
export function initializesFlatScratch(
  fn: AmdgpuFunction,
  isNeeded = fn.info.argumentInfo.flatScratchInit !== undefined,
): boolean {
  const target = amdgpu(fn);
  if (!isEntryPoint(fn) || !target.has("flat-address-space") || target.has("architected-flat-scratch"))
    return false;
  if (target.usesFlatScratch) return true;
  const hasRuntime = target.os === "amdhsa" || target.os === "mesa3d";
  return (
    hasRuntime && isKernel(fn) && (isNeeded || fn.ir.attributes["amdgpu-no-flat-scratch-init"] === undefined)
  );
}

/** The extra SGPRs that the budget leaves room for, whether or not the code comes to use them. */
export function setAsideSgprs(fn: AmdgpuFunction): number {
  return extraSgprs(amdgpu(fn), { vcc: true, flatScratch: initializesFlatScratch(fn) });
}

function preloadedSgprCount(fn: AmdgpuFunction): number {
  return PRELOADED_SGPRS.reduce(
    (sum, [name, count]) => sum + (fn.info.argumentInfo[name] ? count : 0),
    preloadedArgumentSgprs(fn),
  );
}

function scalarBudget(fn: AmdgpuFunction, waves: Range): number {
  const target = amdgpu(fn);
  const file = scalarFile(target);
  const extra = setAsideSgprs(fn);
  const most = file.mostFor(waves.min);
  const asked = integerAttribute(fn, "amdgpu-num-sgpr") ?? 0;
  const wanted = Math.max(asked, preloadedSgprCount(fn));
  // A request that does not square with the number of waves is ignored, not clamped.
  const isGranted = asked > extra && wanted <= most && wanted >= file.fewestFor(waves.max);
  const total = target.hasErratum("sgpr-init-bug") ? SGPRS_WITH_INIT_BUG : isGranted ? wanted : most;
  return Math.min(total - extra, most, file.addressable);
}

function vectorBudget(fn: AmdgpuFunction, waves: Range): number {
  const file = vectorFileOf(fn);
  const most = file.mostFor(waves.min);
  const asked = integerAttribute(fn, "amdgpu-num-vgpr") ?? most;
  // In a shared file, the attribute asks for as many AGPRs again.
  const wanted = hasUnifiedAgprs(amdgpu(fn)) ? 2 * asked : asked;
  return Math.min(Math.max(wanted, file.fewestFor(waves.max)), most);
}

function splitVectorBudget(fn: AmdgpuFunction, total: number): Pick<RegisterBudget, "vgprs" | "agprs"> {
  const target = amdgpu(fn);
  const { agprs } = target.processor.registerFiles;
  if (agprs !== "unified") return { vgprs: total, agprs: agprs === "separate" ? total : 0 };
  const asked = rangeAttribute(fn, "amdgpu-agpr-alloc", Infinity);
  const fewest = Math.min(
    asked ? alignUp(asked.min, AGPR_ALIGNMENT) : Math.floor(total / 2),
    AGPR_COUNT,
    total,
  );
  const vgprs = Math.min(total - fewest, namedVgprs(target));
  return { vgprs, agprs: Math.min(total - vgprs, Math.max(fewest, asked?.max ?? 0)) };
}
