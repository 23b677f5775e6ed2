/**
 * Joins vector instructions into VOPD pairs, which a wave of 32 issues together.
 *
 * One walk over each block. An instruction that can be a half looks back a short way for the nearest
 * partner. The two meet at the earliest place that the later can rise to, if the earlier can sink that
 * far. No instruction passes one that it shares a register with, unless both only read it.
 */
import {
  amdgpu,
  UNITS_PER_DWORD,
  writes,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isInsideBundle,
  mapBlocks,
  RegisterFlag,
  withFlags,
  withInstructions,
  withOperands,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import { halfOf, pairing, pairInstruction, type Half, type Pairing } from "./halves.ts";

/** How many instructions may lie between two halves. */
const REACH = 16;

interface Entry {
  instruction: Instruction;
  /** Set while it is free to pair. */
  readonly half: Half | undefined;
  /** A bit for each register, modulo 32: a quick way to see that two instructions share none. */
  readonly reads: number;
  readonly writes: number;
  /** The debug instructions that follow it. They take no part, so that they cannot change the code. */
  debugInstructions: Instruction[] | undefined;
}

export const createVopd: Pass<AmdgpuFunctionInfo> = {
  name: "gcn-create-vopd",
  run(fn) {
    const target = amdgpu(fn);
    if (target.waveSize !== 32 || !target.has("vopd")) return fn;
    return mapBlocks(fn, (block) => withInstructions(block, pairUp(target, block.instructions)));
  },
};

function pairUp(target: AmdgpuTarget, instructions: readonly Instruction[]): Instruction[] {
  const result: Instruction[] = [];
  /** The instructions since the last that nothing may pass, from the first that could pair. */
  const run: Entry[] = [];
  for (let index = 0; index < instructions.length; index++) {
    const instruction = instructions[index];
    const half = isInsideBundle(instruction) ? undefined : halfOf(target, instruction);
    if (half) {
      const entry = entryOf(instruction, half);
      if (!join(target, run, entry, half)) run.push(entry);
    } else if (run.length === 0) result.push(instruction);
    else if (isDebug(instruction)) (run[run.length - 1].debugInstructions ??= []).push(instruction);
    else if (!isFence(target, instruction)) run.push(entryOf(instruction, undefined));
    else flush(run, result).push(instruction);
  }
  return flush(run, result);
}

function flush(run: Entry[], result: Instruction[]): Instruction[] {
  for (let at = 0; at < run.length; at++) {
    const { instruction, debugInstructions } = run[at];
    result.push(instruction);
    if (debugInstructions) for (const each of debugInstructions) result.push(each);
  }
  run.length = 0;
  return result;
}

const FENCES = new Set(["BUNDLE", "INLINEASM", "INLINEASM_BR", "EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL"]);

function isFence(target: AmdgpuTarget, { opcode }: Instruction): boolean {
  const { hasSideEffects, isCall, isTerminator } = target.describe(opcode);
  return hasSideEffects || isCall || isTerminator || FENCES.has(opcode);
}

function entryOf(instruction: Instruction, half: Half | undefined): Entry {
  let reads = 0;
  let writes = 0;
  const { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind !== "physical") continue;
    if (operand.flags & RegisterFlag.Def) writes |= signature(operand.register);
    else reads |= signature(operand.register);
  }
  return { instruction, half, reads, writes, debugInstructions: undefined };
}

function signature({ unit, width }: PhysicalRegister): number {
  const bits = -1 >>> (32 - Math.ceil(width / UNITS_PER_DWORD));
  const first = Math.floor(unit / UNITS_PER_DWORD);
  return (bits << first) | (bits >>> (32 - (first % 32)));
}

function conflict(a: Entry, b: Entry): boolean {
  if (((a.writes & (b.reads | b.writes)) | (a.reads & b.writes)) === 0) return false;
  return writesWhatIsUsed(a.instruction, b.instruction) || writesWhatIsUsed(b.instruction, a.instruction);
}

function writesWhatIsUsed(writer: Instruction, { operands }: Instruction): boolean {
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "physical" && writes(writer, operand.register)) return true;
  }
  return false;
}

/** Pairs `second` with an instruction of the run, if one will have it. */
function join(target: AmdgpuTarget, run: Entry[], second: Entry, half: Half): boolean {
  /** The last entry that `second` cannot rise past. */
  let obstacle = -1;
  for (let at = run.length - 1; at >= 0 && at >= run.length - 1 - REACH; at--) {
    const first = run[at];
    const found = first.half && pairing(target, first.half, half);
    if (found && !feeds(first.instruction, half) && canSink(run, at, obstacle)) {
      merge(target, run, at, Math.max(at, obstacle), second, found);
      return true;
    }
    if (obstacle < 0 && conflict(first, second)) obstacle = at;
  }
  return false;
}

/** Whether a source of the half is defined by the instruction, if only implicitly. */
function feeds(instruction: Instruction, { operands, operation }: Half): boolean {
  for (let at = 1; at <= operation.slots.length; at++) {
    const source = operands[at];
    if (source.kind === "physical" && writes(instruction, source.register)) return true;
  }
  return false;
}

function canSink(run: readonly Entry[], from: number, past: number): boolean {
  for (let at = from + 1; at <= past; at++) if (conflict(run[from], run[at])) return false;
  return true;
}

/** Takes out the entry at `from`, and puts the pair after what was the entry at `to`. */
function merge(
  target: AmdgpuTarget,
  run: Entry[],
  from: number,
  to: number,
  second: Entry,
  found: Pairing,
): void {
  const first = run[from];
  let pair = pairInstruction(target, found, first.instruction, second.instruction);
  for (let at = from + 1; at < run.length; at++) {
    const passed = run[at];
    if (at > to) pair = keepingAlive(pair, passed.instruction);
    else passed.instruction = keepingAlive(passed.instruction, first.instruction);
  }
  run.copyWithin(from, from + 1, to + 1);
  const [reads, writes] = [first.reads | second.reads, first.writes | second.writes];
  run[to] = { instruction: pair, half: undefined, reads, writes, debugInstructions: first.debugInstructions };
}

/** The instruction without a claim to be the last to read what `later` now reads after it. */
function keepingAlive(instruction: Instruction, later: Instruction): Instruction {
  let { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind !== "physical" || !(operand.flags & RegisterFlag.Killed)) continue;
    const isReadLater = later.operands.some(
      (use) => use.kind === "physical" && !isDef(use) && overlaps(use.register, operand.register),
    );
    if (isReadLater) operands = operands.with(at, withFlags(operand, operand.flags & ~RegisterFlag.Killed));
  }
  return operands === instruction.operands ? instruction : withOperands(instruction, operands);
}
