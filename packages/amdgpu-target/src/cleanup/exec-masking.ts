/**
 * Tidies the writes of exec that end blocks.
 *
 * Until registers are allocated, such a write is a terminator, and is spelt out step by step so
 * that spill code can go between the steps. Here it becomes an ordinary instruction, and the steps
 * that are still side by side are folded by the rules in `exec-folds.ts`.
 */
import {
  amdgpu,
  registerOf,
  reservedRegisters,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  firstTerminator,
  isDebug,
  isInlineAsm,
  isInsideBundle,
  liveOut,
  mapBlocks,
  stepBackward,
  withInstructions,
  withOperands,
  type Block,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import type { ReadonlyRegisterSet } from "@wavesmith/register-info";
import { foldExecWrite } from "./exec-folds.ts";

const TERMINATOR_SUFFIX = "_term";
/** How many instructions before the write of exec a fold may involve. */
const WINDOW = 32;

export const optimizeExecMasking: Pass<AmdgpuFunctionInfo> = {
  name: "si-optimize-exec-masking",
  run(fn) {
    let reserved: ReadonlyRegisterSet | undefined;
    return mapBlocks(fn, (block) => tidyBlock(fn, block, () => (reserved ??= reservedRegisters(fn))));
  },
};

function tidyBlock(fn: AmdgpuFunction, block: Block, reserved: () => ReadonlyRegisterSet): Block {
  const target = amdgpu(fn);
  const first = firstTerminator(target, block);
  // One that follows a real terminator has to remain one.
  let end = first;
  while (end < block.instructions.length && canBeOrdinary(block.instructions[end])) end++;
  if (end === first) return block;

  const code = block.instructions.slice();
  for (let at = first; at < end; at++) code[at] = ordinary(code[at]);
  let at = first;
  while (at < end && !setsExec(target, code[at])) at++;
  if (at === end || !fn.properties.tracksRegLiveness || isOpaque(code[at]))
    return withInstructions(block, code);

  const liveAfter = liveOut(fn, block);
  const after = code.slice(at + 1);
  for (const each of after.toReversed()) stepBackward(liveAfter, each);
  liveAfter.addAll(reserved());
  const start = windowStart(code, at);
  const folded = foldExecWrite(target, code.slice(start, at), code[at], liveAfter);
  return withInstructions(block, code.slice(0, start).concat(folded, after));
}

function canBeOrdinary(instruction: Instruction): boolean {
  return instruction.opcode.endsWith(TERMINATOR_SUFFIX) || isDebug(instruction);
}

function ordinary(instruction: Instruction): Instruction {
  if (isDebug(instruction)) return instruction;
  const { operands } = instruction;
  const opcode = instruction.opcode.slice(0, -TERMINATOR_SUFFIX.length);
  const isCopy = opcode.startsWith("S_MOV_") && registerOf(operands[1]) !== undefined;
  return withOperands(instruction, operands, isCopy ? "COPY" : opcode);
}

function setsExec(target: AmdgpuTarget, instruction: Instruction): boolean {
  return !isDebug(instruction) && registerOf(instruction.operands.at(0)) === target.exec;
}

function windowStart(code: readonly Instruction[], end: number): number {
  let start = end;
  for (let taken = 0; start > 0 && taken < WINDOW && !isOpaque(code[start - 1]); start--) {
    if (!isDebug(code[start - 1])) taken++;
  }
  return start;
}

/** Whether the instruction has effects that its physical operands do not show. */
function isOpaque(instruction: Instruction): boolean {
  if (isDebug(instruction)) return false;
  if (isInsideBundle(instruction) || isInlineAsm(instruction)) return true;
  return instruction.operands.some(({ kind }) => kind === "virtual" || kind === "register-mask");
}
