/**
 * Drops the clauses and delays of code that has been through emission before. They count the
 * instructions around them, which are about to change, and their passes will write them anew.
 */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { mapInstructions, type Instruction } from "@wavesmith/mir-core";

export function dropHints(fn: AmdgpuFunction): AmdgpuFunction {
  return mapInstructions(fn, (each) => (isHint(each) ? [] : each));
}

function isHint({ opcode }: Instruction): boolean {
  return opcode === "S_CLAUSE" || opcode === "S_DELAY_ALU";
}
