/**
 * Drops an `S_CBRANCH_EXECZ` that skips so little that running the code with no lane active is
 * quicker than the branch. That code must be straight, and must do no harm when no lane is active.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuOpcode } from "@wavesmith/amdgpu-machine";
import type { Block } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { codeKind } from "../object/machine-code.ts";
import { targetOf } from "./branches.ts";
import { CERTAIN, lastCodeBefore } from "./flow-graph.ts";

/** What a branch is worth, in plain instructions. */
const BRANCH_COST = 16;
const LDS_COST = 4;
const TRANSCENDENTAL_COST = 2;
const NEVER = Infinity;
/** They ignore exec, and so would read what no lane has computed; or they reach beyond the wave. */
const IGNORES_EXEC = /LANE|^DS_(?:GWS|ORDERED|APPEND|CONSUME)|_GS_REG|^S_MOVREL|^S_SETREG|^S_ALLOC_VGPR/;

export function removeShortSkips(fn: AmdgpuFunction): AmdgpuFunction {
  const blocks = [...fn.blocks];
  let isChanged = false;
  // Backwards, so that an inner skip is gone by the time that the one around it is judged.
  for (let index = blocks.length - 2; index >= 0; index--) {
    const { instructions } = blocks[index];
    const at = lastCodeBefore(instructions, instructions.length);
    if (at < 0 || instructions[at].opcode !== "S_CBRANCH_EXECZ" || blocks[index].successors.length > 2)
      continue;
    if (!isShortRun(fn, blocks, index + 1, targetOf(instructions[at]))) continue;
    const successors = [{ block: blocks[index + 1].id, probability: CERTAIN }];
    if (!blocks[index].successors.some(({ block }) => block === successors[0].block)) continue;
    blocks[index] = changeBlock(blocks[index], { instructions: instructions.toSpliced(at, 1), successors });
    isChanged = true;
  }
  return isChanged ? { ...fn, blocks } : fn;
}

/** Whether control runs straight from the block at `start` to the one with this id, at little cost. */
function isShortRun(
  fn: AmdgpuFunction,
  blocks: readonly Block[],
  start: number,
  end: number | undefined,
): boolean {
  let cost = 0;
  for (let index = start; index < Math.min(blocks.length, start + BRANCH_COST); index++) {
    const { id, instructions, successors } = blocks[index];
    if (id === end) return true;
    if (successors.length !== 1) return false;
    for (const { opcode } of instructions) if ((cost += costOf(fn, opcode)) > BRANCH_COST) return false;
  }
  return false;
}

const costs = new Map<string, number>();

function costOf(fn: AmdgpuFunction, opcode: string): number {
  let cost = costs.get(opcode);
  if (cost === undefined) {
    const description = amdgpu(fn).describe(opcode);
    const isFree = codeKind(fn, opcode) === "none" && !description.isTerminator;
    costs.set(opcode, (cost = isFree ? 0 : costWithoutLanes(description)));
  }
  return cost;
}

function costWithoutLanes(opcode: AmdgpuOpcode): number {
  if (IGNORES_EXEC.test(opcode.name) || opcode.isTerminator || opcode.isCall) return NEVER;
  if (opcode.name === "S_NOP") return 1;
  if (opcode.is("DS")) return LDS_COST;
  if (opcode.mayLoad || opcode.mayStore || opcode.is("MAI") || opcode.is("WMMA") || opcode.is("SWMMAC"))
    return NEVER;
  if (opcode.is("VALU")) return opcode.is("TRANS") ? TRANSCENDENTAL_COST : 1;
  // Waits, barriers, messages and changes of mode are all of the kind SOPP.
  return opcode.is("SALU") && !opcode.is("SOPP") && !opcode.hasSideEffects ? 1 : NEVER;
}
