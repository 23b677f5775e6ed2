/**
 * Finds the allocas that can share a place on the stack.
 *
 * Invariant: no two allocas of a group are alive at once. One with a `lifetime.start` is dead until then, and again after
 * a `lifetime.end`; any other is always alive. A forward analysis finds those that may be alive at each start, and they
 * conflict with the one that starts. The largest alloca goes first, and each joins the first group that it fits.
 */
import type { IrBody, IrInstruction, IrValue } from "@wavesmith/llvm-ir";
import { calleeName } from "../operands.ts";
import type { Provenance } from "./provenance.ts";

/** Sets of allocas are bits of a `bigint`, so only so many of the largest take part. */
const MAX_SHARERS = 256;

export interface Sized {
  readonly alloca: IrInstruction;
  readonly size: number;
}

interface Marker {
  /** The alloca's place, by size. */
  readonly place: number;
  readonly starts: boolean;
}

/** Each group has its largest first. The groups are in the order of their firsts in `allocas`. */
export function groupByLifetimes<Alloca extends Sized>(
  body: IrBody,
  provenance: Provenance,
  allocas: readonly Alloca[],
): Alloca[][] {
  const bySize = allocas.toSorted((a, b) => b.size - a.size);
  const markers = allocas.length > 1 ? markersOf(body, provenance, bySize.slice(0, MAX_SHARERS)) : undefined;
  if (!markers) return allocas.map((each) => [each]);
  const conflicts = findConflicts(body, markers);
  const shared: { members: Alloca[]; places: bigint; conflicts: bigint }[] = [];
  const groups = new Map<Alloca, Alloca[]>();
  bySize.forEach((alloca, place) => {
    const own = conflicts.get(place);
    const bit = own === undefined ? 0n : bitOf(place);
    let group =
      own === undefined ? undefined : shared.find((each) => !(each.places & own) && !(each.conflicts & bit));
    if (!group) {
      group = { members: [], places: 0n, conflicts: 0n };
      groups.set(alloca, group.members);
      if (own !== undefined) shared.push(group);
    }
    group.members.push(alloca);
    group.places |= bit;
    group.conflicts |= own ?? 0n;
  });
  return allocas.map((each) => groups.get(each) ?? []).filter(({ length }) => length > 0);
}

function bitOf(place: number): bigint {
  return 1n << BigInt(place);
}

/** By block. `undefined` if some marker may be for a part of an alloca, or for any of several. */
function markersOf(
  { blocks }: IrBody,
  provenance: Provenance,
  allocas: readonly Sized[],
): Marker[][] | undefined {
  const places = new Map<IrValue, number>(allocas.map(({ alloca }, place) => [alloca, place]));
  const markers = blocks.map((): Marker[] => []);
  for (const { index, instructions } of blocks) {
    for (const call of instructions) {
      const name = calleeName(call);
      if (!name.startsWith("llvm.lifetime.") || call.operands.length < 2) continue;
      const pointer = provenance.of(call.operands[call.operands.length - 2]);
      if (pointer?.offset !== 0 || pointer.stride !== 0) return undefined;
      const place = places.get(pointer.root.value);
      if (place === undefined) continue;
      // Older IR gives a size first.
      const [size] = call.operands;
      if (size.kind === "number" && size.bits < allocas[place].size) return undefined;
      markers[index].push({ place, starts: name.startsWith("llvm.lifetime.start") });
    }
  }
  return markers;
}

/** For each alloca that has a start, the others that may be alive there. */
function findConflicts({ blocks, order }: IrBody, markers: readonly Marker[][]): Map<number, bigint> {
  const conflicts = new Map<number, bigint>();
  const atStart = blocks.map(() => 0n);
  const pending = new Set(order);
  for (const index of pending) {
    pending.delete(index);
    let alive = atStart[index];
    for (const { place, starts } of markers[index]) {
      if (starts) conflicts.set(place, (conflicts.get(place) ?? 0n) | alive);
      alive = starts ? alive | bitOf(place) : alive & ~bitOf(place);
    }
    for (const successor of blocks[index].instructions.at(-1)?.targets ?? []) {
      if ((alive & ~atStart[successor]) === 0n) continue;
      atStart[successor] |= alive;
      pending.add(successor);
    }
  }
  return conflicts;
}
