import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { controlFlow, findLoops, isDebug, type Instruction } from "@wavesmith/mir-core";

const LOOP_RUNS = 8;
const DEEPEST_COUNTED_LOOP = 8;

/** How often code within this many loops is taken to run, as in the allocator. */
export function runsAt(loopDepth: number): number {
  return LOOP_RUNS ** Math.min(loopDepth, DEEPEST_COUNTED_LOOP);
}

/** A function's instructions in one row, debug ones aside, with its blocks in a given order. */
export class Listing {
  readonly instructions: Instruction[] = [];
  readonly loopDepths: number[] = [];
  /** For each block, and each index in it or its length: the row of the first instruction from there on. */
  private readonly rows: number[][] = [];

  constructor(fn: AmdgpuFunction, blockOrder: readonly number[]) {
    const { depth } = findLoops(controlFlow(fn));
    for (const block of blockOrder) {
      const rows: number[] = (this.rows[block] = []);
      for (const each of fn.blocks[block].instructions) {
        rows.push(this.instructions.length);
        if (isDebug(each)) continue;
        this.instructions.push(each);
        this.loopDepths.push(depth[block]);
      }
      rows.push(this.instructions.length);
    }
  }

  /** The end of a block counts as its last instruction. */
  rowOf({ block, index }: { readonly block: number; readonly index: number }): number {
    const rows = this.rows[block];
    return Math.max(0, Math.min(rows[index], rows[rows.length - 1] - 1));
  }
}
