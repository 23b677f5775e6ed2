/**
 * Finds the dwords of SSA values that nothing needs, and the values that nothing has written.
 *
 * Need flows backwards from the instructions that have effects, dword by dword through copies, phis
 * and tuples. An instruction whose results are not needed goes, and an input that is not needed or
 * holds nothing is marked `undef`. Kill flags go too: no later pass keeps them true.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isRegister,
  mapInstructions,
  RegisterFlag,
  withFlags,
  withOperands,
  type Instruction,
  type Operand,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { mapOperands, NO_REGISTER } from "@wavesmith/mir-core/internal";
import type { Part } from "@wavesmith/register-info";
import { definitions, isPure, isUndefined } from "./code.ts";

/** A set of a register's dwords, one bit each. The widest register has 32. */
type Dwords = number;
const ALL: Dwords = -1;
const MOST_DWORDS = 32;

const REMOVED: Instruction[] = [];

export function removeDeadParts(fn: AmdgpuFunction): AmdgpuFunction {
  const needs = new Needs(fn);
  return mapInstructions(fn, (each) => needs.rewrite(each));
}

class Needs {
  private readonly target: AmdgpuTarget;
  private readonly definitions: readonly (Instruction | undefined)[];
  private readonly needed: Int32Array;
  private readonly isEmpty: Uint8Array;
  private readonly pending: number[] = [];

  constructor(fn: AmdgpuFunction) {
    this.target = amdgpu(fn);
    this.definitions = definitions(fn);
    this.needed = new Int32Array(fn.virtualRegisters.length);
    this.isEmpty = new Uint8Array(fn.virtualRegisters.length);
    for (const { instructions } of fn.blocks) for (const each of instructions) this.visit(each);
    for (let register = this.pending.pop(); register !== undefined; register = this.pending.pop()) {
      const definition = this.definitions[register];
      if (definition) this.needInputs(definition);
    }
  }

  rewrite(instruction: Instruction): Instruction | Instruction[] {
    if (isDebug(instruction)) return this.rewriteDebug(instruction);
    if (isLifetimeMarker(instruction.opcode) || this.isDead(instruction)) return REMOVED;
    const { operands } = instruction;
    const movesParts = onlyMovesParts(instruction.opcode);
    let changed: Operand[] | undefined;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (!isRegister(operand)) continue;
      let flags = operand.flags & ~RegisterFlag.Killed;
      if (operand.kind === "virtual") {
        flags &= ~RegisterFlag.Dead;
        if (
          !isDef(operand) &&
          (this.isEmpty[operand.register] || (movesParts && this.neededOf(instruction, at) === 0))
        )
          flags |= RegisterFlag.Undef;
      }
      if (flags !== operand.flags) (changed ??= operands.slice())[at] = withFlags(operand, flags);
    }
    return changed ? withOperands(instruction, changed) : instruction;
  }

  private rewriteDebug(instruction: Instruction): Instruction {
    const isGone = (operand: Operand): boolean =>
      operand.kind === "virtual" && !this.needed[operand.register];
    return mapOperands(instruction, (operand) => (isGone(operand) ? NO_REGISTER : operand));
  }

  private visit(instruction: Instruction): void {
    if (isDebug(instruction)) return;
    const result = instruction.operands.at(0);
    if (result?.kind === "virtual" && this.givesNothing(instruction)) this.isEmpty[result.register] = 1;
    else if (!isPure(this.target, instruction)) this.needInputs(instruction);
  }

  private givesNothing({ opcode, operands }: Instruction): boolean {
    if (opcode === "IMPLICIT_DEF") return true;
    if (!onlyMovesParts(opcode)) return false;
    for (let at = 1; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "physical") return false;
      if (operand.kind === "virtual" && !this.isEmpty[operand.register] && !isUndefined(operand))
        return false;
    }
    return true;
  }

  private isDead(instruction: Instruction): boolean {
    for (const operand of instruction.operands) {
      if (operand.kind === "virtual" && isDef(operand) && this.needed[operand.register]) return false;
    }
    return isPure(this.target, instruction);
  }

  private needInputs(instruction: Instruction): void {
    const { operands } = instruction;
    const movesParts = onlyMovesParts(instruction.opcode);
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual" && !(operand.flags & (RegisterFlag.Def | RegisterFlag.Undef)))
        this.need(operand, movesParts ? this.neededOf(instruction, at) : ALL);
    }
  }

  private need({ register, part }: VirtualOperand, dwords: Dwords): void {
    const added = (part ? (dwords << firstDword(part)) & dwordsOf(part) : dwords) & ~this.needed[register];
    if (added === 0 || this.isEmpty[register]) return;
    this.needed[register] |= added;
    this.pending.push(register);
  }

  /** The dwords that an instruction that only moves parts needs of one input, counted from that input's start. */
  private neededOf({ opcode, operands }: Instruction, index: number): Dwords {
    const result = operands[0];
    if (result.kind !== "virtual") return ALL;
    const needed = this.needed[result.register];
    const place = operands.at(opcode === "INSERT_SUBREG" ? -1 : index + 1);
    if (place?.kind !== "part") return needed;
    const { part } = place;
    const isBase = opcode === "INSERT_SUBREG" && index === 1;
    if (isBase) return part.width < UNITS_PER_DWORD ? needed : needed & ~dwordsOf(part);
    return (needed & dwordsOf(part)) >>> firstDword(part);
  }
}

function onlyMovesParts(opcode: string): boolean {
  return opcode === "COPY" || opcode === "PHI" || opcode === "REG_SEQUENCE" || opcode === "INSERT_SUBREG";
}

function isLifetimeMarker(opcode: string): boolean {
  return opcode === "LIFETIME_START" || opcode === "LIFETIME_END";
}

function firstDword({ offset }: Part): number {
  return Math.floor(offset / UNITS_PER_DWORD);
}

function dwordsOf(part: Part): Dwords {
  return (ALL >>> (MOST_DWORDS - Math.ceil(part.width / UNITS_PER_DWORD))) << firstDword(part);
}
