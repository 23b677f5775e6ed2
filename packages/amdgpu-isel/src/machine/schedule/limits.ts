/** How many registers a schedule may use at each level of occupancy, without a spill or a save. */
import {
  amdgpu,
  hasUnifiedAgprs,
  isEntryPoint,
  maxSgprsForWaves,
  maxVgprsForWaves,
  registerBudget,
  UNITS_PER_DWORD,
  wavesPerUnit,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import type { Pressure } from "./node.ts";

/** A function that is called has about this many registers before it must save some for its caller. */
const FREE_VGPRS = 40;
const FREE_SGPRS = 30;
/** Tuples and their alignment leave holes, so the allocator needs somewhat more registers than are live. */
const VECTOR_SLACK = 0.06;
const LEAST_VECTOR_SLACK = 2;
/** With this much, it seldom misses the level even among wide tuples. */
const AMPLE_VECTOR_SLACK = 0.18;
const SCALAR_SLACK = 12;
/** Arithmetic that runs early gains little, so it leaves this share of the VGPRs to loads. */
const SHARE_FOR_LOADS = 0.08;

/** In units. */
export interface Limit extends Pressure {
  readonly waves: number;
  /** All the VGPRs that so many waves allow. */
  readonly capacity: number;
  /** Whether that is all that the function may use, so that more would spill. */
  readonly isBudget: boolean;
  readonly vectorForArithmetic: number;
  readonly accumulator: number;
}

/** The most waves first. Each has more VGPRs than the one before, and the last has the function's whole budget. */
export function findLimits(fn: AmdgpuFunction, accumulator: number): Limit[] {
  const budget = registerBudget(fn);
  const shared = hasUnifiedAgprs(amdgpu(fn)) ? accumulator / UNITS_PER_DWORD : 0;
  const mostSgprs = isEntryPoint(fn) ? Infinity : FREE_SGPRS;
  const limits: Limit[] = [];
  let previous = -Infinity;
  const add = (waves: number, vgprs: number): void => {
    if (vgprs <= previous) return;
    previous = vgprs;
    const usable = vgprs - Math.max(Math.round(vgprs * VECTOR_SLACK), LEAST_VECTOR_SLACK);
    const sgprs = Math.min(maxSgprsForWaves(fn, waves), budget.sgprs) - SCALAR_SLACK;
    limits.push({
      waves,
      capacity: vgprs * UNITS_PER_DWORD,
      isBudget: vgprs === budget.vgprs,
      vector: usable * UNITS_PER_DWORD,
      vectorForArithmetic: (usable - Math.round(vgprs * SHARE_FOR_LOADS)) * UNITS_PER_DWORD,
      scalar: Math.min(sgprs, mostSgprs) * UNITS_PER_DWORD,
      accumulator,
    });
  };
  const most = Math.min(fn.info.occupancy, wavesPerUnit(fn).max);
  for (let waves = Math.max(most, 1); waves > 0 && previous < budget.vgprs; waves--) {
    const vgprs = Math.min(maxVgprsForWaves(fn, waves) - shared, budget.vgprs);
    if (!isEntryPoint(fn)) add(waves, Math.min(vgprs, FREE_VGPRS));
    add(waves, vgprs);
  }
  return limits;
}

/** The same level, with more slack. */
export function withAmpleSlack(limit: Limit): Limit {
  const vector = Math.min(limit.vector, Math.floor(limit.capacity * (1 - AMPLE_VECTOR_SLACK)));
  return { ...limit, vector, vectorForArithmetic: Math.min(vector, limit.vectorForArithmetic) };
}
