/** What the graph's accesses may have in common, and how a part of one is taken from another. */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import type { MemoryPointer } from "@wavesmith/mir-core";
import type { Builder } from "../../graph/builder.ts";
import { isOrdered, type Access, type Node } from "../../graph/node.ts";

/** A load or a store that is neither volatile nor atomic. Its address is its first input plus its `value`. */
export type PlainAccess = Node & { access: Access };

/** Sets of memories. */
export const Memory = { None: 0, Global: 1, Local: 2, Private: 4, All: 7 } as const;

export function isPlainAccess(node: Node): node is PlainAccess {
  const { op, access } = node;
  return (op === "load" || op === "store") && !!access && !isOrdered(access);
}

export function memoriesOf({ addressSpace, flags }: Access): number {
  if (flags.includes("invariant")) return Memory.None;
  if (addressSpace === AddressSpace.Global) return Memory.Global;
  if (addressSpace === AddressSpace.Local) return Memory.Local;
  return addressSpace === AddressSpace.Private ? Memory.Private : Memory.All;
}

export function shareBase(a: PlainAccess, b: PlainAccess): boolean {
  return a.inputs[0] === b.inputs[0] && a.access.addressSpace === b.access.addressSpace;
}

export function endOf({ value, access }: PlainAccess): number {
  return value + access.bytes;
}

export function covers(outer: PlainAccess, inner: PlainAccess): boolean {
  return shareBase(outer, inner) && outer.value <= inner.value && endOf(inner) <= endOf(outer);
}

export function mayOverlap(a: PlainAccess, b: PlainAccess): boolean {
  if (shareBase(a, b)) return a.value < endOf(b) && b.value < endOf(a);
  if ((memoriesOf(a.access) & memoriesOf(b.access)) === 0 || a.access.object !== b.access.object)
    return false;
  return !areDifferentObjects(a.access.pointer, b.access.pointer);
}

function areDifferentObjects(a: MemoryPointer | undefined, b: MemoryPointer | undefined): boolean {
  if (a?.kind === "stack" && b?.kind === "stack") return !a.fixed && !b.fixed && a.object !== b.object;
  return a?.kind === "ir-global" && b?.kind === "ir-global" && a.symbol.name !== b.symbol.name;
}

/** What a load gives if its bytes lie `offset` into a value. `undefined` if they straddle its dwords. */
export function loadedFrom(
  build: Builder,
  value: Node,
  offset: number,
  { bytes, signed }: Access,
): Node | undefined {
  const within = offset % DWORD_BYTES;
  const first = (offset - within) / DWORD_BYTES;
  if (bytes >= DWORD_BYTES) return within === 0 ? build.part(value, first, bytes / DWORD_BYTES) : undefined;
  if (within + bytes > DWORD_BYTES) return undefined;
  return build.bytesOf(build.part(value, first), within, bytes, signed);
}
