/** How many registers a schedule may use without costing a wave, a spill or a save. */
import {
  amdgpu,
  isEntryPoint,
  maxSgprsForWaves,
  maxVgprsForWaves,
  registerBudget,
  UNITS_PER_DWORD,
  wavesPerUnit,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-target/internal";
import type { Pressure } from "./regions.ts";

/** A function that is called has about this many registers before it must save some for its caller. */
const FREE_VGPRS = 40;
const FREE_SGPRS = 30;
/** Tuples and their alignment leave gaps, so the allocator needs somewhat more registers than are live. */
const VECTOR_SLACK = 0.08;
const LEAST_VECTOR_SLACK = 2;
const SCALAR_SLACK = 12;

export class Limits {
  /** For each number of waves, the most first, the units of VGPRs that may be live. */
  private readonly steps: number[] = [];
  private readonly scalar: number;
  /** What the budget holds. More would be spilled. */
  readonly most: Pressure;

  constructor(fn: AmdgpuFunction, accumulators: number) {
    const budget = registerBudget(fn);
    const waves = Math.min(fn.info.occupancy, wavesPerUnit(fn).max);
    const shared = amdgpu(fn).has("gfx90a-insts") ? accumulators / UNITS_PER_DWORD : 0;
    for (let count = waves; count > 0; count--) {
      const vgprs = Math.min(maxVgprsForWaves(fn, count) - shared, budget.vgprs);
      if (vgprs > 0) this.steps.push(withSlack(vgprs));
    }
    let sgprs = Math.min(maxSgprsForWaves(fn, waves), budget.sgprs) - SCALAR_SLACK;
    if (!isEntryPoint(fn)) {
      if (FREE_VGPRS < (this.steps[0] ?? 0) / UNITS_PER_DWORD) this.steps.unshift(withSlack(FREE_VGPRS));
      sgprs = Math.min(sgprs, FREE_SGPRS);
    }
    this.scalar = sgprs * UNITS_PER_DWORD;
    this.most = { vector: withSlack(budget.vgprs), scalar: (budget.sgprs - SCALAR_SLACK) * UNITS_PER_DWORD };
  }

  /** What may be used at no further cost by code that needs this many units of VGPRs anyway. */
  around(vector: number): Pressure {
    return { vector: this.steps.find((step) => step >= vector) ?? this.most.vector, scalar: this.scalar };
  }
}

function withSlack(vgprs: number): number {
  return (vgprs - Math.max(Math.round(vgprs * VECTOR_SLACK), LEAST_VECTOR_SLACK)) * UNITS_PER_DWORD;
}
