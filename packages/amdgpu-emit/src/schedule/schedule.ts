/**
 * `postmisched`: reorders allocated code so that the wave stalls less.
 *
 * Invariant: every dependence is kept, and a region changes only if the clock finds it faster. A first walk times the
 * code as it stands. Only the regions whose stalls matter to the whole function then get a graph and are scheduled.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import {
  liveOut,
  mapBlocks,
  stepBackward,
  type Block,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import type { RegisterSet } from "@wavesmith/register-info";
import { Clock } from "./clock.ts";
import { Search } from "./search.ts";
import { Survey, type Region } from "./survey.ts";

export const scheduleAllocated: Pass<AmdgpuFunctionInfo> = { name: "postmisched", run };

function run(fn: AmdgpuFunction): AmdgpuFunction {
  const regions = new Survey(fn).regionsThatMatter();
  if (regions.length === 0) return fn;
  const clock = new Clock(amdgpu(fn));
  const search = new Search(fn, clock, new Clock(amdgpu(fn), clock.footprints));
  let next = 0;
  return mapBlocks(fn, (block, index) => {
    if (next === regions.length) return block;
    const first = next;
    while (regions.at(next)?.block === index) next++;
    const own = regions.slice(first, next);
    const { instructions } = block;
    let live: RegisterSet[] | undefined;
    let changed: Instruction[] | undefined;
    let done = 0;
    clock.enter(block);
    for (const [place, { start, end }] of own.entries()) {
      clock.pass(instructions, done, start);
      const liveAfter = (): RegisterSet => (live ??= liveAfterEach(fn, block, own))[place];
      const better = search.improve(instructions.slice(start, end), liveAfter);
      if (better) {
        changed ??= instructions.slice();
        for (let at = start; at < end; at++) changed[at] = better[at - start];
      }
      done = end;
    }
    if (next < regions.length) clock.pass(instructions, done, instructions.length);
    return changed ? changeBlock(block, { instructions: changed }) : block;
  });
}

/** What is live after each of some regions of a block. */
function liveAfterEach(fn: AmdgpuFunction, block: Block, regions: readonly Region[]): RegisterSet[] {
  const live = liveOut(fn, block);
  let at = block.instructions.length;
  const sets = regions.toReversed().map(({ end }) => {
    while (at > end) stepBackward(live, block.instructions[--at]);
    return live.clone();
  });
  return sets.reverse();
}
