/** How long the hardware goes on using an instruction's registers, and which other registers a value may flee to. */
import { amdgpu, costOf, Unit, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Lingering, RegisterPool } from "@wavesmith/regalloc-spill";
import { occupancyGoals } from "./pools.ts";

/** In instructions. A load whose result is not read for longer is taken to have come back. */
const LOAD_SHADOW = 48;

/** `mayGrow` says that registers cost nothing until they cost a wave, which is never so where a caller pays for them. */
export function lingeringOf(fn: AmdgpuFunction, pool: RegisterPool, mayGrow: boolean): Lingering {
  const target = amdgpu(fn);
  return {
    ofWrites: ({ opcode }) => (target.describe(opcode).mayLoad ? LOAD_SHADOW : 0),
    ofReads({ opcode }) {
      const { unit, busy, issue } = costOf(target, opcode);
      return unit === Unit.Matrix ? busy / issue : 0;
    },
    rooms: mayGrow && fn.info.isEntryFunction ? rooms(fn, pool) : [],
  };
}

function* rooms(fn: AmdgpuFunction, pool: RegisterPool): Iterable<RegisterPool> {
  yield* occupancyGoals(fn, pool);
  yield pool;
}
