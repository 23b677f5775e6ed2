/**
 * Where a divergent region ends just before the `if` around it does, the outer end switches on all
 * the lanes that the inner one would. The inner write of exec goes, if no vector code lies between.
 * The same holds for an end just before that of the program. It is known only once the copies for phis have been placed and most of them removed.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  mapBlocks,
  withInstructions,
  type Block,
  type Instruction,
} from "@wavesmith/mir-core";
import { isScalarClass } from "../mir.ts";
import { isPhysical } from "./code.ts";

/** How many blocks without vector code may lie between the two ends. */
const MOST_BLOCKS_BETWEEN = 4;

export function removeNestedEnds(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.blocks.length <= 1) return fn;
  const target = amdgpu(fn);
  const byId = new Map(fn.blocks.map((block) => [block.id, block]));
  let wholeMasks: ReadonlySet<number> | undefined;

  const reachesOuterEnd = (start: Block, index: number): boolean => {
    let block: Block | undefined = start;
    for (let passed = 0, from = index + 1; block && passed <= MOST_BLOCKS_BETWEEN; passed++, from = 0) {
      for (let at = from; at < block.instructions.length; at++) {
        const each = block.instructions[at];
        if (each.opcode === "S_ENDPGM") return true;
        const mask = resumedMask(target, each);
        if (mask !== undefined) return (wholeMasks ??= findWholeMasks(fn)).has(mask);
        if (!ignoresExec(fn, each)) return false;
      }
      block = block.successors.length === 1 ? byId.get(block.successors[0].block) : undefined;
    }
    return false;
  };
  return mapBlocks(fn, (block) =>
    withInstructions(
      block,
      block.instructions.filter(
        (each, at) => resumedMask(target, each) === undefined || !reachesOuterEnd(block, at),
      ),
    ),
  );
}

/** The `m` of `exec = S_OR exec, m`. */
function resumedMask({ exec }: AmdgpuTarget, { opcode, operands }: Instruction): number | undefined {
  if (opcode !== "S_OR_B32" && opcode !== "S_OR_B64") return undefined;
  const [result, left, mask] = operands;
  const resumes = isPhysical(result, exec) && isPhysical(left, exec);
  return resumes && mask.kind === "virtual" ? mask.register : undefined;
}

/** The registers that only ever hold all of exec, as it was before an `if` or a loop. */
function findWholeMasks(fn: AmdgpuFunction): Set<number> {
  const target = amdgpu(fn);
  const whole = new Set<number>();
  const hasOtherValue = new Uint8Array(fn.virtualRegisters.length);
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      for (const operand of each.operands) {
        if (operand.kind !== "virtual" || !isDef(operand)) continue;
        if (each.opcode === "COPY" && isPhysical(each.operands[1], target.exec)) whole.add(operand.register);
        else hasOtherValue[operand.register] = 1;
      }
    }
  }
  for (const register of whole) if (hasOtherValue[register]) whole.delete(register);
  return whole;
}

function ignoresExec(fn: AmdgpuFunction, instruction: Instruction): boolean {
  const target = amdgpu(fn);
  const { opcode, operands } = instruction;
  if (isDebug(instruction) || opcode === "IMPLICIT_DEF" || opcode === "S_BRANCH") return true;
  const description = target.describe(opcode);
  if (opcode !== "COPY" && (!description.is("SALU") || description.hasSideEffects || description.isCall))
    return false;
  return operands.every((operand) => {
    if (operand.kind === "physical") return operand.register === target.scc;
    const registerClass =
      operand.kind === "virtual" ? fn.virtualRegisters[operand.register]?.class : undefined;
    return !registerClass || isScalarClass(target, registerClass);
  });
}
