/** Constructors for operands and instructions. Going through them keeps every object one shape. */
import type { Part, PhysicalRegister } from "@wavesmith/register-info";
import type { Instruction } from "./instruction.ts";
import type { MemoryOperand } from "./memory-operand.ts";
import {
  NOT_TIED,
  RegisterFlag,
  type ImmediateOperand,
  type Operand,
  type PhysicalOperand,
  type RegisterOperand,
  type StackOperand,
  type VirtualOperand,
} from "./operand.ts";
import { describe } from "./query.ts";
import type { Target } from "./target.ts";

export const NO_MEMORY: readonly MemoryOperand[] = [];

/** A physical operand is shared by all its mentions, which keeps allocated code small in memory. */
const sharedByFlags: (WeakMap<PhysicalRegister, PhysicalOperand> | undefined)[] = [];

export function physical(register: PhysicalRegister, flags = 0, tiedTo: number = NOT_TIED): PhysicalOperand {
  if (tiedTo !== NOT_TIED) return { kind: "physical", register, flags, tiedTo, part: undefined };
  const shared = (sharedByFlags[flags] ??= new WeakMap());
  let operand = shared.get(register);
  if (!operand)
    shared.set(register, (operand = { kind: "physical", register, flags, tiedTo, part: undefined }));
  return operand;
}

export function virtual(register: number, flags = 0, part?: Part, tiedTo: number = NOT_TIED): VirtualOperand {
  return { kind: "virtual", register, flags, tiedTo, part };
}

export function immediate(value: number | bigint): ImmediateOperand {
  return { kind: "immediate", value };
}

export function stackSlot(object: number, fixed = false): StackOperand {
  return { kind: "stack", object, fixed };
}

/** The same register with other flags. */
export function withFlags(operand: RegisterOperand, flags: number): RegisterOperand {
  if (operand.flags === flags) return operand;
  return operand.kind === "physical"
    ? physical(operand.register, flags, operand.tiedTo)
    : virtual(operand.register, flags, operand.part, operand.tiedTo);
}

/** An instruction with exactly these operands. */
export function instruction(
  opcode: string,
  operands: readonly Operand[],
  memory: readonly MemoryOperand[] = NO_MEMORY,
  flags = 0,
): Instruction {
  return { opcode, operands, flags, memory, extras: undefined, line: 0 };
}

/** The same instruction with other operands and, if given, another opcode. */
export function withOperands(
  original: Instruction,
  operands: readonly Operand[],
  opcode: string = original.opcode,
): Instruction {
  const { flags, memory, extras, line } = original;
  return { opcode, operands, flags, memory, extras, line };
}

/**
 * An instruction with the implicit operands that its opcode declares. They go after the explicit
 * operands given, and before any implicit ones.
 */
export function buildInstruction(
  target: Target,
  opcode: string,
  operands: readonly Operand[],
  memory: readonly MemoryOperand[] = NO_MEMORY,
): Instruction {
  const { implicitDefs, implicitUses } = describe(target, opcode);
  const all: Operand[] = [];
  let at = 0;
  for (; at < operands.length && !isImplicitOperand(operands[at]); at++) all.push(operands[at]);
  for (const register of implicitDefs) all.push(physical(register, RegisterFlag.Implicit | RegisterFlag.Def));
  for (const register of implicitUses) all.push(physical(register, RegisterFlag.Implicit));
  for (; at < operands.length; at++) all.push(operands[at]);
  // The copy has no room to spare.
  return instruction(opcode, all.slice(), memory);
}

function isImplicitOperand(operand: Operand): boolean {
  return "flags" in operand && (operand.flags & RegisterFlag.Implicit) !== 0;
}
