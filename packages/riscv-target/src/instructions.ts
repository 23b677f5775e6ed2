/** The few instructions that spill code and frame code are made of. */
import { unsupported } from "@wavesmith/diagnostics";
import {
  immediate,
  instruction,
  isDef,
  physical,
  RegisterFlag,
  stackAccess,
  stackSlot,
  type CallFrameOperand,
  type Instruction,
  type Operand,
  type PhysicalOperand,
  type StackObject,
} from "@wavesmith/mir-core";
import { UNIT_BITS, type PhysicalRegister } from "@wavesmith/register-info";

/** An immediate has this many bits, with a sign. `LUI` supplies the bits above them. */
export const IMMEDIATE_BITS = 12;
const UPPER_BITS = 20;
export const REACH = 2 ** (IMMEDIATE_BITS - 1);

/** The last letter of a load or store, by its bytes. */
const SIZE_LETTERS: Readonly<Record<number, string>> = { 2: "H", 4: "W", 8: "D" };

export function fitsImmediate(value: number): boolean {
  return value >= -REACH && value < REACH;
}

export function def(register: PhysicalRegister): PhysicalOperand {
  return physical(register, RegisterFlag.Def);
}

/** `to = left OP right`. */
export function compute(
  opcode: string,
  to: PhysicalRegister,
  left: PhysicalRegister,
  right: PhysicalRegister | number,
): Instruction {
  return instruction(opcode, [
    def(to),
    physical(left),
    typeof right === "number" ? immediate(right) : physical(right),
  ]);
}

/** The `LUI` that brings a register within reach of a value, and what is left to add. */
export function loadUpper(to: PhysicalRegister, value: number): { lui: Instruction; rest: number } {
  const upper = Math.floor((value + REACH) / 2 ** IMMEDIATE_BITS);
  if (Math.abs(upper) >= 2 ** (UPPER_BITS - 1))
    throw unsupported({ message: `a stack offset of ${value} bytes is out of reach` });
  const lui = instruction("LUI", [def(to), immediate(upper & (2 ** UPPER_BITS - 1))]);
  return { lui, rest: value - upper * 2 ** IMMEDIATE_BITS };
}

/** Loads a register from a spill slot if the operand defines it, and otherwise stores it there. */
export function transfer(
  value: PhysicalOperand,
  { id, alignment }: StackObject,
  address: readonly Operand[] = [stackSlot(id), immediate(0)],
): Instruction {
  const { bank, width } = value.register;
  const bytes = (width * UNIT_BITS) / 8;
  const opcode = `${bank.name === "fpr" ? "F" : ""}${isDef(value) ? "L" : "S"}${SIZE_LETTERS[bytes]}`;
  const access = isDef(value) ? "load" : "store";
  const memory = stackAccess({ access, slot: stackSlot(id), offset: 0, bytes, alignment, addressSpace: 0 });
  return instruction(opcode, [value, ...address], [memory]);
}

/** A note for debuggers and unwinders. */
export function callFrameNote(directive: string, ...values: CallFrameOperand["arguments"]): Instruction {
  return instruction("CFI_INSTRUCTION", [{ kind: "call-frame", directive, arguments: values }]);
}
