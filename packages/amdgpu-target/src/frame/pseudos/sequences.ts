/** Expands the pseudos that stand for a fixed sequence: program-counter arithmetic and indexed registers. */
import {
  amdgpu,
  assemble,
  dwordsAt,
  eachDword,
  findDwords,
  immediateAt,
  implicitDef,
  implicitUse,
  keeps,
  physicalAt,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { invalid } from "@wavesmith/diagnostics";
import {
  instruction,
  InstructionFlag,
  isDef,
  locate,
  physical,
  readsValue,
  RegisterFlag,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import { mapOperands, offsetBy, withInstructionFlags } from "@wavesmith/mir-core/internal";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";

/** An instruction takes 4 bytes, and its literal 4 more. */
const WORD_BYTES = 4;
/** Which operands `S_SET_GPR_IDX_ON` makes indexed. */
const INDEX_SOURCE = 1;
const INDEX_RESULT = 8;
const FIRST_DWORD_PART = 3;
const NUMBERED_TUPLE_DWORDS = [2, 3, 4, 5, 6, 8, 16];
const HALF = 0.5;
const WIDEST_TUPLE = 32;

/** Keeps instructions together, under a header that says what they read and write as one. */
function bundle(members: readonly Instruction[]): Instruction[] {
  const written = new Set<PhysicalRegister>();
  const read = new Set<PhysicalRegister>();
  const inside = members.map((member) => {
    const marked = mapOperands(member, (each) => {
      if (each.kind !== "physical" || !readsValue(each)) return each;
      const isInternal = [...written].some((other) => overlaps(other, each.register));
      if (!isInternal) read.add(each.register);
      return isInternal ? physical(each.register, each.flags | RegisterFlag.Internal, each.tiedTo) : each;
    });
    for (const each of marked.operands)
      if (each.kind === "physical" && isDef(each)) written.add(each.register);
    return withInstructionFlags(marked, member.flags | InstructionFlag.InsideBundle);
  });
  const header = [...Array.from(written, implicitDef), ...Array.from(read, (each) => implicitUse(each))];
  return [instruction("BUNDLE", header), ...inside];
}

function readProgramCounter(target: AmdgpuTarget, pair: PhysicalRegister): Instruction[] {
  const read = assemble(target, "S_GETPC_B64", [pair]);
  if (!target.processor.alu.zeroExtendsProgramCounter) return [read];
  const high = dwordsAt(target, pair, 1);
  return [read, assemble(target, "S_SEXT_I32_I16", [high, high])];
}

export function expandGetPc(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  return readProgramCounter(amdgpu(fn), physicalAt(pseudo, 0).register);
}

/** A relocation counts from its own literal, but the program counter is that of the instruction after `S_GETPC`. */
export function expandRelativeAddress(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  const target = amdgpu(fn);
  const pair = physicalAt(pseudo, 0).register;
  const start = readProgramCounter(target, pair);
  const literal = (index: number, wordsAhead: number): Operand => {
    const operand = pseudo.operands[index];
    const distance = (start.length - 1 + wordsAhead) * WORD_BYTES;
    return operand.kind === "global" ? offsetBy(operand, distance) : operand;
  };
  if (pseudo.opcode.endsWith("64"))
    return bundle([...start, assemble(target, "S_ADD_U64", [pair, pair, literal(1, 1)])]);
  const [low, high] = eachDword(target, pair);
  return bundle([
    ...start,
    assemble(target, "S_ADD_U32", [low, low, literal(1, 1)]),
    assemble(target, "S_ADDC_U32", [high, high, literal(2, 3)]),
  ]);
}

/**
 * An indexed pseudo names the element at index 0 by LLVM's number for that part of a tuple. Those
 * numbers count, for each dword: the dword, its halves, and the tuples that start with it. Only the
 * first dword has its halves before it.
 */
function numberedPart(number: number): { first: number; dwords: number } | undefined {
  let skip = number - FIRST_DWORD_PART;
  for (let first = 0; first < WIDEST_TUPLE && skip >= 0; first++) {
    const tuples = NUMBERED_TUPLE_DWORDS.filter((dwords) => first + dwords <= WIDEST_TUPLE);
    const widths = first === 0 ? [1, ...tuples] : [1, HALF, HALF, ...tuples];
    if (skip < widths.length) return widths[skip] === HALF ? undefined : { first, dwords: widths[skip] };
    skip -= widths.length;
  }
  return undefined;
}

function firstElement(fn: AmdgpuFunction, pseudo: Instruction, index: number): Operand {
  const part = numberedPart(immediateAt(pseudo, index));
  const element = part && findDwords(amdgpu(fn), physicalAt(pseudo, 1).register, part.first, part.dwords);
  if (element) return physical(element, RegisterFlag.Undef);
  throw invalid({
    message: `operand ${index} of ${pseudo.opcode} names no part of its tuple`,
    location: locate(fn, pseudo),
  });
}

/** An indexed write names one element, and may change any part of its tuple. */
function indexedWrite(
  fn: AmdgpuFunction,
  opcode: string,
  pseudo: Instruction,
  elementIndex: number,
): Instruction {
  const { register, flags } = physicalAt(pseudo, 1);
  const write = assemble(amdgpu(fn), opcode, [firstElement(fn, pseudo, elementIndex), pseudo.operands[2]]);
  const kept = keeps(register, write.operands.length, flags & RegisterFlag.Undef);
  return withOperands(write, [...write.operands, implicitDef(register), kept]);
}

export function expandMovrelWrite(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  const scalar = pseudo.opcode.includes("_B64_") ? "S_MOVRELD_B64" : "S_MOVRELD_B32";
  return [indexedWrite(fn, pseudo.opcode.startsWith("V_") ? "V_MOVRELD_B32_e32" : scalar, pseudo, 3)];
}

export function expandIndexedWrite(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  const write = indexedWrite(fn, "V_MOV_B32_indirect_write", pseudo, 4);
  return inIndexMode(amdgpu(fn), pseudo.operands[3], INDEX_RESULT, write);
}

export function expandIndexedRead(fn: AmdgpuFunction, pseudo: Instruction): Instruction[] {
  const target = amdgpu(fn);
  const { register, flags } = physicalAt(pseudo, 1);
  const read = assemble(target, "V_MOV_B32_indirect_read", [
    physicalAt(pseudo, 0).register,
    firstElement(fn, pseudo, 3),
    implicitUse(register, flags & RegisterFlag.Undef),
  ]);
  return inIndexMode(target, pseudo.operands[2], INDEX_SOURCE, read);
}

function inIndexMode(target: AmdgpuTarget, index: Operand, mode: number, move: Instruction): Instruction[] {
  return bundle([
    assemble(target, "S_SET_GPR_IDX_ON", [index, mode]),
    move,
    assemble(target, "S_SET_GPR_IDX_OFF", []),
  ]);
}
