/**
 * Computes a phi's next value after the last use of its present one. The two can then share a register, and the loop
 * needs no move. Only a vector instruction that works on registers alone is put off, and never past a use of its own.
 */
import { amdgpu, writes, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, isPhi, mapBlocks, withInstructions, type Instruction } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { addTo } from "../../lists.ts";
import { isPure } from "../code.ts";

/** For each value that a block hands to a phi, the phi's own register. */
type HandOvers = Map<number, number>;

/** The registers that every vector instruction may read, and that only a fence writes. */
const AMBIENT = new Set(["exec", "mode"]);

export function delaySteps(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  const byBlock = new Map<number, HandOvers>();
  for (const { instructions } of fn.blocks)
    for (const phi of instructions) {
      if (isDebug(phi)) continue;
      const [result] = phi.operands;
      if (!isPhi(phi) || result.kind !== "virtual") break;
      phi.operands.forEach((from, at) => {
        const next = phi.operands[at - 1];
        if (from.kind !== "block" || next.kind !== "virtual") return;
        const handOvers = byBlock.get(from.block) ?? new Map<number, number>();
        byBlock.set(from.block, handOvers.set(next.register, result.register));
      });
    }
  return mapBlocks(fn, (block) => {
    const handOvers = byBlock.get(block.id);
    return handOvers ? withInstructions(block, delayed(target, block.instructions, handOvers)) : block;
  });
}

function delayed(
  target: AmdgpuTarget,
  code: readonly Instruction[],
  handOvers: HandOvers,
): readonly Instruction[] {
  const steps = findSteps(target, code, handOvers);
  if (steps.size === 0) return code;
  const result: Instruction[] = [];
  const arriving = new Map<number, Instruction[]>();
  code.forEach((each, at) => {
    // A debug instruction that names a step's result goes with it.
    let place = at;
    for (const operand of each.operands)
      if (operand.kind === "virtual" && (isDef(operand) || isDebug(each)))
        place = Math.max(place, steps.get(operand.register) ?? at);
    if (place === at) result.push(each);
    else addTo(arriving, place, each);
    const arrivals = arriving.get(at);
    if (arrivals) result.push(...arrivals);
  });
  return result;
}

/** For the result of each step that moves, the place of the instruction that it is to follow. */
function findSteps(
  target: AmdgpuTarget,
  code: readonly Instruction[],
  handOvers: HandOvers,
): Map<number, number> {
  const mode = target.register("mode");
  const presents = new Set(handOvers.values());
  const steps = new Map<number, number>();
  const lastUse = new Map<number, number>();
  const nextUse = new Map<number, number>();
  let nextFence = code.length;
  for (let at = code.length - 1; at >= 0 && !isPhi(code[at]); at--) {
    const each = code[at];
    if (isDebug(each)) continue;
    const result = each.operands.at(0);
    if (result?.kind === "virtual" && isDef(result)) {
      const last = lastUse.get(handOvers.get(result.register) ?? -1);
      const limit = Math.min(nextFence, nextUse.get(result.register) ?? code.length);
      if (last !== undefined && last < limit && canWait(target, each)) steps.set(result.register, last);
    }
    if (isFence(target, each, mode)) nextFence = at;
    for (const operand of each.operands) {
      if (operand.kind !== "virtual" || isDef(operand)) continue;
      if (handOvers.has(operand.register)) nextUse.set(operand.register, at);
      if (presents.has(operand.register) && !lastUse.has(operand.register)) lastUse.set(operand.register, at);
    }
  }
  return steps;
}

function canWait(target: AmdgpuTarget, instruction: Instruction): boolean {
  const opcode = target.describe(instruction.opcode);
  return (
    opcode.is("VALU") &&
    opcode.defCount === 1 &&
    !opcode.is("MAI") &&
    !opcode.is("WMMA") &&
    !opcode.mayLoad &&
    isPure(target, instruction) &&
    instruction.operands.every(
      (each) => each.kind !== "physical" || (!isDef(each) && AMBIENT.has(each.register.name)),
    )
  );
}

/** Whether the lanes or the mode may be others after it. */
function isFence(target: AmdgpuTarget, instruction: Instruction, mode: PhysicalRegister): boolean {
  const { hasSideEffects, isCall, isTerminator } = target.describe(instruction.opcode);
  return (
    hasSideEffects || isCall || isTerminator || writes(instruction, target.exec) || writes(instruction, mode)
  );
}
