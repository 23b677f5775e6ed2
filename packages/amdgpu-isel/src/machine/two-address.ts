/** Spells tuples and tied operands out as copies, most of which the coalescer then removes. */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  mapInstructions,
  NOT_TIED,
  RegisterFlag,
  tiedDefIndex,
  virtual,
  withOperands,
  type Instruction,
  type Operand,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import type { Part } from "@wavesmith/register-info";
import { freeForm } from "./accumulators.ts";
import { copyOrUndefine, derived, isSameRegister, isUndefined, Registers } from "./code.ts";

/** The first write of a tuple says that its other parts hold nothing. */
const FIRST_WRITE = RegisterFlag.Def | RegisterFlag.Undef;

export function lowerToTwoAddresses(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  const registers = new Registers(fn);
  const properties = { ...fn.properties, isSSA: false };
  return mapInstructions({ ...fn, properties }, (each) => {
    const result = each.operands.at(0);
    if (result?.kind === "virtual") {
      if (each.opcode === "REG_SEQUENCE") return buildTuple(registers, each, result);
      if (each.opcode === "INSERT_SUBREG") return insertPart(registers, each, result);
    }
    return tieOperands(target, freeForm(target, each));
  });
}

function buildTuple(registers: Registers, sequence: Instruction, tuple: VirtualOperand): Instruction[] {
  const copies: Instruction[] = [];
  const { operands } = sequence;
  for (let at = 2; at < operands.length; at += 2) {
    const place = operands[at];
    if (place.kind !== "part") continue;
    const flags = copies.length === 0 ? FIRST_WRITE : RegisterFlag.Def;
    const destination = registers.piece(tuple.register, flags, place.part.offset, place.part.width);
    copies.push(copyOrUndefine(sequence, destination, operands[at - 1]));
  }
  return copies;
}

/** The part that is replaced is not copied, so that the new value can already sit in its place. */
function insertPart(registers: Registers, insert: Instruction, tuple: VirtualOperand): Instruction[] {
  const [, base, value, place] = insert.operands;
  if (base.kind !== "virtual" || place.kind !== "part") return [insert];
  const copies: Instruction[] = [];
  const write = (offset: number, width: number, source: Operand): void => {
    const flags = copies.length === 0 ? FIRST_WRITE : RegisterFlag.Def;
    copies.push(copyOrUndefine(insert, registers.piece(tuple.register, flags, offset, width), source));
  };
  const start = base.part?.offset ?? 0;
  for (const { offset, width } of piecesAround(place.part, registers.widthOf(tuple)))
    write(offset, width, registers.piece(base.register, base.flags, start + offset, width));
  write(place.part.offset, place.part.width, value);
  return copies;
}

/** Covers all of a register but one part, with few pieces that are each aligned to their width. */
function piecesAround(hole: Part, total: number): Omit<Part, "name">[] {
  const pieces: Omit<Part, "name">[] = [];
  const cover = (start: number, end: number): void => {
    for (let offset = start, width = 1; offset < end; offset += width) {
      for (width = 1; offset % (2 * width) === 0 && offset + 2 * width <= end;) width *= 2;
      pieces.push({ offset, width });
    }
  };
  cover(0, hole.offset);
  cover(hole.offset + hole.width, total);
  return pieces;
}

function tieOperands(target: AmdgpuTarget, instruction: Instruction): Instruction | Instruction[] {
  const opcode = target.describe(instruction.opcode);
  const { operands } = instruction;
  let tied: Operand[] | undefined;
  let copies: Instruction[] | undefined;
  for (let at = 1; at < operands.length; at++) {
    const input = operands[at];
    if (input.kind !== "virtual") continue;
    const resultIndex = tiedDefIndex(opcode, instruction, at);
    if (resultIndex === NOT_TIED) continue;
    const result = operands[resultIndex];
    if (result.kind !== "virtual" || isSameRegister(result, input)) continue;
    (tied ??= operands.slice())[at] = virtual(result.register, input.flags, result.part, input.tiedTo);
    if (isUndefined(input)) continue;
    const destination = virtual(result.register, RegisterFlag.Def, result.part);
    (copies ??= []).push(derived(instruction, "COPY", [destination, virtual(input.register, 0, input.part)]));
  }
  if (!tied) return instruction;
  return copies ? [...copies, withOperands(instruction, tied)] : withOperands(instruction, tied);
}
