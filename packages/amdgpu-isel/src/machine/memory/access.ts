/**
 * What an instruction does to memory, and whether two such instructions may change places.
 *
 * Two accesses are apart if they are in different memories, in different known objects, or at the same
 * base with offsets that do not overlap. As in LLVM IR, this speaks of one lane: what other lanes do is
 * ordered only by atomics and fences.
 */
import {
  AddressSpace,
  amdgpu,
  isInvariant,
  isOrdered,
  type AmdgpuFunction,
  type AmdgpuOpcode,
} from "@wavesmith/amdgpu-machine";
import type { Instruction, MemoryOperand, Operand, VirtualOperand } from "@wavesmith/mir-core";
import { formOf, type Form } from "./forms.ts";

/** The memories, a bit each. */
export const Memory = { Global: 1 << 0, Lds: 1 << 1, Scratch: 1 << 2 } as const;
const ANY_MEMORY = Memory.Global | Memory.Lds | Memory.Scratch;

/** A pointer of any other space may lead anywhere that its instruction reaches. */
const MEMORY_OF_SPACE: Readonly<Partial<Record<number, number>>> = {
  [AddressSpace.Global]: Memory.Global,
  [AddressSpace.Local]: Memory.Lds,
  [AddressSpace.Constant]: Memory.Global,
  [AddressSpace.Private]: Memory.Scratch,
  [AddressSpace.Constant32]: Memory.Global,
};

export interface Access {
  readonly instruction: Instruction;
  readonly form: Form | undefined;
  readonly memories: number;
  readonly stores: boolean;
  /** Volatile, atomic or unknown. */
  readonly isOrdered: boolean;
  /** A load of what nothing writes. */
  readonly isInvariant: boolean;
  /** Equal for two accesses whose addresses differ only by `start`. */
  readonly base: string | undefined;
  /** In bytes from the base. */
  readonly start: number;
  readonly end: number;
  /** The stack object, global or `noalias` argument that it is in, if that is known. */
  readonly object: string | undefined;
}

/** Names what a register operand holds at the instruction. Equal names must mean equal values. */
export type ValueName = (operand: VirtualOperand) => string | number;

export function describeAccess(fn: AmdgpuFunction, instruction: Instruction, name: ValueName): Access {
  const target = amdgpu(fn);
  const opcode = target.describe(instruction.opcode);
  const { operands, memory } = instruction;
  const form =
    opcode.is("SMEM") && target.processor.addressing.scalarOffsetUnit > 1 ? undefined : formOf(opcode);
  const first = form ? immediateOf(operands[form.offset]) : NaN;
  const second = form?.pairStride ? immediateOf(operands[form.offset + 1]) : first;
  const stride = form?.pairStride ?? 1;
  const ordered = isOrdered(instruction);
  return {
    instruction,
    form,
    memories: memoriesOf(opcode, memory),
    stores: opcode.mayStore,
    isOrdered: ordered,
    isInvariant: !ordered && !opcode.mayStore && memory.every(isInvariant),
    base: form && !Number.isNaN(first) ? baseOf(form, operands, name) : undefined,
    start: Math.min(first, second) * stride,
    end: Math.max(first, second) * stride + (form?.bytes ?? 0),
    object: memory.length === 1 ? objectOf(fn, memory[0]) : undefined,
  };
}

/** Whether the two must stay in their order. */
export function conflict(a: Access, b: Access): boolean {
  if (a.isInvariant || b.isInvariant) return false;
  if (a.isOrdered || b.isOrdered) return true;
  if ((!a.stores && !b.stores) || (a.memories & b.memories) === 0) return false;
  if (a.base !== undefined && a.base === b.base) return a.start < b.end && b.start < a.end;
  return a.object === undefined || b.object === undefined || a.object === b.object;
}

function immediateOf(operand: Operand): number {
  return operand.kind === "immediate" ? Number(operand.value) : NaN;
}

function memoriesOf(opcode: AmdgpuOpcode, memory: readonly MemoryOperand[]): number {
  let memories = 0;
  for (const { addressSpace } of memory) memories |= MEMORY_OF_SPACE[addressSpace] ?? ANY_MEMORY;
  if (memories !== 0 && memories !== ANY_MEMORY) return memories;
  if (opcode.is("DS")) return Memory.Lds;
  // Buffers and images have spaces of their own.
  return memory.length > 0 && memory.every(({ addressSpace }) => addressSpace > AddressSpace.Constant32)
    ? Memory.Global
    : ANY_MEMORY;
}

function baseOf(form: Form, operands: readonly Operand[], name: ValueName): string | undefined {
  let base = form.addressing;
  for (const index of form.bases) {
    const operand = operands[index];
    if (operand.kind === "virtual") base += ` %${name(operand)}`;
    else if (operand.kind === "physical") base += ` $${operand.register.name}`;
    else if (operand.kind === "immediate") base += ` ${operand.value}`;
    else if (operand.kind === "stack") base += ` ${operand.fixed ? "fixed" : "stack"}${operand.object}`;
    else return undefined;
  }
  return base;
}

/** Fixed stack objects are left out: a tail call's arguments lie over the function's own. */
function objectOf({ ir }: AmdgpuFunction, { pointer }: MemoryOperand): string | undefined {
  if (pointer?.kind === "stack") return pointer.fixed ? undefined : `stack${pointer.object}`;
  if (pointer?.kind === "ir-global") return `@${pointer.symbol.name}`;
  if (pointer?.kind !== "ir-value") return undefined;
  const parameter = ir.parameters.find(({ name }) => name === String(pointer.value));
  return parameter?.attributes.noalias === undefined ? undefined : `%${pointer.value}`;
}
