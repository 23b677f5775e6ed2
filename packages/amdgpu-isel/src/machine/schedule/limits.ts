/** How many registers a schedule may use without costing a wave, a spill or a save. */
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
import type { Pressure } from "./regions.ts";

/** A function that is called has about this many registers before it must save some for its caller. */
const FREE_VGPRS = 40;
const FREE_SGPRS = 30;
/** Tuples and their alignment leave gaps, so the allocator needs somewhat more registers than are live. */
const VECTOR_SLACK = 0.12;
const LEAST_VECTOR_SLACK = 2;
const SCALAR_SLACK = 12;

export class Limits {
  /** The VGPRs that each number of waves allows, the most waves first. */
  private readonly levels: number[] = [];
  private readonly budget: number;
  private readonly scalar: number;

  constructor(fn: AmdgpuFunction, accumulators: number) {
    const budget = registerBudget(fn);
    const waves = Math.min(fn.info.occupancy, wavesPerUnit(fn).max);
    const shared = hasUnifiedAgprs(amdgpu(fn)) ? accumulators / UNITS_PER_DWORD : 0;
    for (let count = waves; count > 0; count--)
      this.levels.push(Math.min(maxVgprsForWaves(fn, count) - shared, budget.vgprs));
    let sgprs = Math.min(maxSgprsForWaves(fn, waves), budget.sgprs) - SCALAR_SLACK;
    if (!isEntryPoint(fn)) {
      if (FREE_VGPRS < this.levels[0]) this.levels.unshift(FREE_VGPRS);
      sgprs = Math.min(sgprs, FREE_SGPRS);
    }
    this.budget = budget.vgprs;
    this.scalar = sgprs * UNITS_PER_DWORD;
  }

  /** What may be used at no further cost by code that needs this many units of VGPRs anyway. */
  around(vector: number): Pressure {
    const vgprs = this.levels.find((level) => level * UNITS_PER_DWORD >= vector) ?? this.budget;
    const slack = Math.max(Math.round(vgprs * VECTOR_SLACK), LEAST_VECTOR_SLACK);
    return { vector: (vgprs - slack) * UNITS_PER_DWORD, scalar: this.scalar };
  }
}
