/**
 * Drops the clauses and delays of code that has been through emission before. They count the
 * instructions around them, which are about to change, and their passes will write them anew.
 */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { mapBlocks, type Instruction } from "@wavesmith/mir-core";

export function dropHints(fn: AmdgpuFunction): AmdgpuFunction {
  return mapBlocks(fn, (block) => {
    const { instructions } = block;
    return instructions.some(isHint)
      ? { ...block, instructions: instructions.filter((each) => !isHint(each)) }
      : block;
  });
}

function isHint({ opcode }: Instruction): boolean {
  return opcode === "S_CLAUSE" || opcode === "S_DELAY_ALU";
}
