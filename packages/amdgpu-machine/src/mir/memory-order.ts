/** What holds accesses to memory in their order, and what frees them from it. */
import type { Instruction, MemoryOperand } from "@wavesmith/mir-core";
import { AddressSpace } from "../abi/address-spaces.ts";

/** These order memory, and nothing else. */
export const MEMORY_BARRIERS: ReadonlySet<string> = new Set([
  "ATOMIC_FENCE",
  "S_BARRIER",
  "S_BARRIER_SIGNAL_IMM",
  "S_BARRIER_WAIT",
  "WAVE_BARRIER",
]);

/** Whether an access is volatile, atomic or unknown. */
export function isOrdered({ memory }: Instruction): boolean {
  return memory.length === 0 || memory.some(isOrderedAccess);
}

function isOrderedAccess({ atomicity, flags }: MemoryOperand): boolean {
  return atomicity?.ordering !== undefined || flags.includes("volatile");
}

/** Whether nothing writes this memory. */
export function isInvariant({ flags, addressSpace }: MemoryOperand): boolean {
  const { Constant, Constant32 } = AddressSpace;
  return addressSpace === Constant || addressSpace === Constant32 || flags.includes("invariant");
}
