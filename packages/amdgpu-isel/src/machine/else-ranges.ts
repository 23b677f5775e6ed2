/**
 * Shortens the lives of vector values across a divergent `if` that has an `else`. It serves MIR from llc
 * alone: our own selector writes no `SI_ELSE`.
 *
 * The wave runs both arms, so a value that the second arm reads is live all through the first. But the
 * lanes that take the first arm skip the second. If they never read the value again, it is declared
 * undefined at the first arm's end. That arm may then use its register, as it writes only its own lanes.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  firstTerminator,
  instruction,
  isDebug,
  mapBlocks,
  withInstructions,
  type Block,
  type Instruction,
} from "@wavesmith/mir-core";
import { findLiveness, type Liveness } from "@wavesmith/mir-core/internal";
import { defOf, isScalarClass } from "../mir.ts";
import { isSameRegister, Registers } from "./code.ts";

export function shortenElseRanges(fn: AmdgpuFunction): AmdgpuFunction {
  const entries = fn.blocks.map(entryOfElse);
  if (!entries.some(Boolean)) return fn;
  const liveness = findLiveness(fn, UNITS_PER_DWORD);
  const registers = new Registers(fn);
  const added = new Map<number, Instruction[]>();
  entries.forEach((entry, between) => {
    if (!entry) return;
    const makesMask = ({ operands }: Instruction): boolean =>
      operands.length > 0 && isSameRegister(operands[0], entry.operands[1]);
    const predecessors = liveness.cfg.predecessors[between];
    const head = predecessors.find((block) => fn.blocks[block].instructions.some(makesMask));
    const armEnd = predecessors.find((block) => block !== head);
    if (head === undefined || armEnd === undefined || predecessors.length !== 2) return;
    if (liveness.cfg.successors[armEnd].length === 1)
      added.set(armEnd, undefinitions(fn, registers, liveness, between));
  });
  return mapBlocks(fn, (block, index) => {
    const code = added.get(index);
    if (!code) return block;
    const { instructions } = block;
    const end = firstTerminator(fn.target, block);
    return withInstructions(block, instructions.slice(0, end).concat(code, instructions.slice(end)));
  });
}

/** In the block between two arms, the instruction that switches the second arm's lanes on. */
function entryOfElse({ instructions, successors }: Block): Instruction | undefined {
  return successors.length === 2
    ? instructions.find(({ opcode }) => opcode.startsWith("S_OR_SAVEEXEC_"))
    : undefined;
}

/** For the vector registers that are live into the block between the arms only for the second arm's sake. */
function undefinitions(
  fn: AmdgpuFunction,
  registers: Registers,
  { cfg, subranges, liveIn }: Liveness,
  between: number,
): Instruction[] {
  const { instructions } = fn.blocks[between];
  const join = instructions.find(({ opcode }) => opcode === "S_CBRANCH_EXECZ")?.operands[0];
  if (join?.kind !== "block") return [];
  const kept = new Set(liveIn[cfg.indexOf(join.block)].map((subrange) => subranges.registerOf(subrange)));
  for (const { operands } of instructions.filter((each) => !isDebug(each)))
    for (const operand of operands) if (operand.kind === "virtual") kept.add(operand.register);
  return [...new Set(liveIn[between].map((subrange) => subranges.registerOf(subrange)))]
    .filter((register) => !kept.has(register) && !isScalarClass(amdgpu(fn), registers.classOf(register)))
    .map((register) => instruction("IMPLICIT_DEF", [defOf(register)]));
}
