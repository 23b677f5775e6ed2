/**
 * Estimates a function's time for each wave, where several waves share a SIMD and fill one another's stalls: the larger
 * of its busiest unit's cycles and of one wave's cycles divided by the waves. Each loop multiplies what is in it.
 */
import { amdgpu, costOf, Unit, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Plan } from "./planner.ts";

/** Waves never fill each other's stalls perfectly, so this share of them counts even where a unit is the bound. */
const UNFILLED_SHARE = 0.1;

export class RunTime {
  private readonly issue: number = 0;
  private readonly busiest: number;

  /** `weights` says how often each block runs. */
  constructor(
    fn: AmdgpuFunction,
    private readonly weights: readonly number[],
  ) {
    const target = amdgpu(fn);
    const busy = Object.values(Unit).map(() => 0);
    for (let block = 0; block < fn.blocks.length; block++) {
      for (const { opcode } of fn.blocks[block].instructions) {
        const cost = costOf(target, opcode);
        this.issue += weights[block] * cost.issue;
        busy[cost.unit] += weights[block] * cost.busy;
      }
    }
    this.busiest = Math.max(...busy);
  }

  /** The weighted cycles. */
  stallsOf(plans: readonly Plan[]): number {
    return plans.reduce((sum, { region, stalls }) => sum + this.weights[region.block] * stalls, 0);
  }

  /** With this many weighted cycles of stalls. */
  of(stalls: number, waves: number): number {
    return Math.max(this.busiest, (this.issue + stalls) / waves) + (UNFILLED_SHARE * stalls) / waves;
  }
}
