/** What the memory model needs to know about a load, a store, an atomic operation or a fence. */
import { immediateAt, Scope, syncScope, type SyncScope } from "@wavesmith/amdgpu-machine";
import { invalid, printable, unsupported, type Location } from "@wavesmith/diagnostics";
import type { AtomicOrdering, Instruction, MemoryOperand } from "@wavesmith/mir-core";
import { ALL_SPACES, Space, spacesOf } from "./spaces.ts";

/** The bits of an ordering. */
export const Order = { Atomic: 1, Acquire: 2, Release: 4, Sequential: 8 } as const;

const ORDERS: Readonly<Record<AtomicOrdering, number>> = {
  unordered: 0,
  monotonic: Order.Atomic,
  acquire: Order.Atomic | Order.Acquire,
  release: Order.Atomic | Order.Release,
  acq_rel: Order.Atomic | Order.Acquire | Order.Release,
  seq_cst: Order.Atomic | Order.Acquire | Order.Release | Order.Sequential,
};

/** A fence's ordering, by LLVM's number for it. */
const FENCE_ORDERS: Readonly<Partial<Record<number, number>>> = {
  4: ORDERS.acquire,
  5: ORDERS.release,
  6: ORDERS.acq_rel,
  7: ORDERS.seq_cst,
};

export interface Synchronisation {
  /** `Order` bits. */
  readonly order: number;
  readonly scope: number;
  /** The `Space` bits of what the instruction itself reaches. */
  readonly reached: number;
  /** The `Space` bits of what it orders. */
  readonly ordered: number;
  /** Whether it orders accesses to one space against those to another. */
  readonly crossesSpaces: boolean;
}

function scopeNamed(name: string, location: Location): SyncScope {
  const scope = syncScope(name);
  if (scope) return scope;
  throw unsupported({
    message: `AMDGPU has no synchronisation scope "${printable(name)}"`,
    location,
    hint: 'use "agent", "workgroup", "wavefront" or "singlethread", or none for the whole system',
  });
}

/** The widest scope whose threads share any of these spaces. */
function widestScope(spaces: number): number {
  if (spaces & Space.Global) return Scope.System;
  if (spaces & Space.Gds) return Scope.Agent;
  return spaces & Space.Lds ? Scope.WorkGroup : Scope.Thread;
}

function synchronisation(order: number, { scope, isOneSpace }: SyncScope, reached: number): Synchronisation {
  return {
    order,
    scope: Math.min(scope, widestScope(reached)),
    reached,
    ordered: isOneSpace ? reached : ALL_SPACES,
    crossesSpaces: !isOneSpace,
  };
}

export function fenceSynchronisation(
  fence: Instruction,
  scopeNames: readonly string[],
  location: Location,
): Synchronisation {
  const order = FENCE_ORDERS[immediateAt(fence, 0)];
  const number = immediateAt(fence, 1);
  if (order === undefined)
    throw invalid({
      message: "the ordering of ATOMIC_FENCE must be from 4 (acquire) to 7 (seq_cst)",
      location,
    });
  if (!(number in scopeNames))
    throw invalid({ message: `the module has no synchronisation scope numbered ${number}`, location });
  return synchronisation(order, scopeNamed(scopeNames[number], location), ALL_SPACES);
}

/** Whether an access may be atomic. One that does not describe its memory may be anything. */
export function mayBeAtomic({ memory }: Instruction): boolean {
  for (const { atomicity } of memory) if (atomicity) return true;
  return memory.length === 0;
}

/** The strongest ordering and the widest scope among an instruction's memory operands. */
export function accessSynchronisation(access: Instruction, location: Location): Synchronisation {
  const isUnknown = access.memory.length === 0;
  let order = isUnknown ? ORDERS.seq_cst : 0;
  let widest: SyncScope = { scope: isUnknown ? Scope.System : Scope.Thread, isOneSpace: !isUnknown };
  for (const { atomicity } of access.memory) {
    if (!atomicity) continue;
    order |= ORDERS[atomicity.ordering ?? "unordered"] | ORDERS[atomicity.failureOrdering ?? "unordered"];
    const { scope, isOneSpace } = scopeNamed(atomicity.scope ?? "", location);
    widest = { scope: Math.max(scope, widest.scope), isOneSpace: isOneSpace && widest.isOneSpace };
  }
  return synchronisation(order, widest, spacesOf(access));
}

/** What an access that is not atomic asks of the caches. */
export interface Hints {
  readonly isVolatile: boolean;
  readonly isNontemporal: boolean;
  readonly isLastUse: boolean;
}

/** `undefined` if it asks nothing. */
export function hintsOf(memory: readonly MemoryOperand[]): Hints | undefined {
  let [isVolatile, isNontemporal, isLastUse] = [false, memory.length > 0, false];
  for (const { flags } of memory) {
    isVolatile ||= flags.includes("volatile");
    isNontemporal &&= flags.includes("non-temporal");
    isLastUse ||= flags.includes("amdgpu-last-use");
  }
  return isVolatile || isNontemporal || isLastUse ? { isVolatile, isNontemporal, isLastUse } : undefined;
}
