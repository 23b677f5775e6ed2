/**
 * Checks that each physical register that is read holds a value, walking each block forward from its
 * live-ins. A bundle reads all its inputs before it writes anything. A tuple may be read while only
 * some of it holds a value, and even after its parts have each been killed.
 */
import {
  contains,
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
} from "@wavesmith/register-info";
import type { Block } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { RegisterFlag } from "../model/operand.ts";
import { isDebug, isDef, isImplicit, isInsideBundle, readsValue } from "../model/query.ts";
import type { Findings } from "./findings.ts";

interface State {
  /** What has been given a value, whatever the flags say of it since. */
  readonly written: RegisterSet;
  /** The same, less what is `killed` or `dead`. */
  readonly live: RegisterSet;
}

export function checkPhysicalReads(findings: Findings, readable: ReadonlyRegisterSet): void {
  const state = { written: new RegisterSet(readable.unitCount), live: new RegisterSet(readable.unitCount) };
  for (const block of findings.fn.blocks) {
    for (const set of [state.written, state.live]) {
      set.words.fill(0);
      for (const { register } of block.liveIns) set.add(register);
    }
    const { instructions } = block;
    for (let start = 0, end = 1; start < instructions.length; start = end++) {
      while (end < instructions.length && isInsideBundle(instructions[end])) end++;
      if (end === start + 1 && !namesWatchedRegister(instructions[start], readable)) continue;
      for (let at = start; at < end; at++) checkReads(findings, block, instructions[at], state, readable);
      for (let at = start; at < end; at++) endValues(instructions[at], state);
      for (let at = start; at < end; at++) startValues(instructions[at], state);
    }
  }
}

/** Most instructions that are not yet allocated only read reserved registers, which is always right. */
function namesWatchedRegister({ operands }: Instruction, readable: ReadonlyRegisterSet): boolean {
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind === "register-mask") return true;
    if (operand.kind === "physical" && (isDef(operand) || !readable.hasUnit(operand.register.unit)))
      return true;
  }
  return false;
}

function checkReads(
  findings: Findings,
  block: Block,
  reader: Instruction,
  { written, live }: State,
  readable: ReadonlyRegisterSet,
): void {
  for (const operand of reader.operands) {
    if (operand.kind !== "physical" || !readsValue(operand)) continue;
    const { register } = operand;
    if (readable.hasAny(register) || live.hasAny(register)) continue;
    const wasWritten = written.hasAny(register);
    if (
      (wasWritten && register.width > register.bank.registerWidth) ||
      isDebug(reader) ||
      readsAround(reader, register)
    )
      continue;
    if (wasWritten)
      findings.report(reader, `$${register.name} is read after it was marked 'killed' or 'dead'`);
    else
      findings.report(
        reader,
        `$${register.name} is read but holds no value`,
        `define it, list it in the liveins of bb.${block.id}, or mark the use 'undef'`,
      );
    // One report is enough for all the reads that follow.
    live.add(register);
  }
}

/** Whether the instruction also reads a tuple around the register, which is then what must hold a value. */
function readsAround({ operands }: Instruction, register: PhysicalRegister): boolean {
  return operands.some(
    (each) =>
      each.kind === "physical" &&
      isImplicit(each) &&
      !isDef(each) &&
      each.register !== register &&
      contains(each.register, register),
  );
}

function endValues({ operands }: Instruction, { written, live }: State): void {
  for (const operand of operands) {
    if (operand.kind === "register-mask") {
      written.retainAll(operand.mask.preserved);
      live.retainAll(operand.mask.preserved);
    } else if (operand.kind === "physical" && operand.flags & (RegisterFlag.Killed | RegisterFlag.Dead)) {
      live.delete(operand.register);
    }
  }
}

function startValues({ operands }: Instruction, { written, live }: State): void {
  for (const operand of operands) {
    if (operand.kind !== "physical" || !isDef(operand)) continue;
    written.add(operand.register);
    if (!(operand.flags & RegisterFlag.Dead)) live.add(operand.register);
  }
}
