/**
 * Constructors for operands and instructions. Going through them keeps every object one shape. A copy by `...` or a
 * list by `map` has another, and V8 then optimizes again every pass that meets it.
 */
import type { Part, PhysicalRegister } from "@wavesmith/register-info";
import { InstructionFlag, type Instruction } from "./instruction.ts";
import type { MemoryOperand } from "./memory-operand.ts";
import {
  NOT_TIED,
  RegisterFlag,
  type ImmediateOperand,
  type Operand,
  type PhysicalOperand,
  type RegisterOperand,
  type StackOperand,
  type SymbolOperand,
  type VirtualOperand,
} from "./operand.ts";
import { describe, isImplicitOperand, isRegister } from "./query.ts";
import type { Target } from "./target.ts";

export const NO_MEMORY: readonly MemoryOperand[] = [];

/** `$noreg`. */
export const NO_REGISTER: Operand = { kind: "no-register", flags: 0, tiedTo: NOT_TIED };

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

/** The same symbol, so many bytes further on. */
export function offsetBy({ kind, name, offset, targetFlags }: SymbolOperand, bytes: number): SymbolOperand {
  return { kind, name, offset: Number(offset) + bytes, targetFlags };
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

/** The instruction with each operand replaced; the same instruction if none changes. */
export function mapOperands(
  original: Instruction,
  replace: (operand: Operand, index: number) => Operand,
): Instruction {
  const given = original.operands;
  let operands: Operand[] | undefined;
  for (let at = 0; at < given.length; at++) {
    const operand = replace(given[at], at);
    if (operand !== given[at]) (operands ??= given.slice())[at] = operand;
  }
  return operands ? withOperands(original, operands) : original;
}

/** For an instruction that has moved, or been passed: it may no longer be the last to read its sources. */
export function withoutKills(original: Instruction): Instruction {
  return mapOperands(original, notKilled);
}

export function notKilled(operand: Operand): Operand {
  return isRegister(operand) ? withFlags(operand, operand.flags & ~RegisterFlag.Killed) : operand;
}

/** The same instruction with other `InstructionFlag` bits. */
export function withInstructionFlags(original: Instruction, flags: number): Instruction {
  const { opcode, operands, memory, extras, line } = original;
  return flags === original.flags ? original : { opcode, operands, flags, memory, extras, line };
}

/** A member of a bundle, on its own. */
export function unbundled(member: Instruction): Instruction {
  const loose = mapOperands(member, (each) =>
    isRegister(each) ? withFlags(each, each.flags & ~RegisterFlag.Internal) : each,
  );
  return withInstructionFlags(loose, member.flags & ~InstructionFlag.InsideBundle);
}

/** Gives an instruction that a pass adds the source location of the one that it stands for. */
export function locatedAs(origin: Instruction | undefined, added: Instruction): Instruction {
  const debugLocation = origin?.extras?.debugLocation;
  const { opcode, operands, flags, memory, line } = added;
  return debugLocation === undefined
    ? added
    : { opcode, operands, flags, memory, extras: { debugLocation }, line };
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
