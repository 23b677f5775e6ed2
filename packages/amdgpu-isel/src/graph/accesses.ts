/** The sizes, alignments and addresses of the pieces in which memory is moved. */
import { AddressSpace, DWORD_BYTES, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "./builder.ts";
import type { Node } from "./node.ts";
import { DWORD } from "./operations.ts";

/** In bytes. */
export const WIDEST_ACCESS = 16;
/** Three dwords, which not every CPU can move at once. */
export const TRIPLE_BYTES = 12;

/** The most bytes that one instruction moves at this alignment. */
export function widestAccess(target: AmdgpuTarget, addressSpace: number, alignment: number): number {
  const allows = (feature: string): boolean => target.has("unaligned-access-mode") && target.has(feature);
  if (addressSpace === AddressSpace.Local) {
    if (alignment < DWORD_BYTES) return allows("unaligned-ds-access") ? DWORD_BYTES : alignment;
    return Math.min(alignment, target.processor.addressing.widestLdsAccess);
  }
  const mayBeScratch = addressSpace === AddressSpace.Private || addressSpace === AddressSpace.Flat;
  if (
    alignment < DWORD_BYTES &&
    !allows(mayBeScratch ? "unaligned-scratch-access" : "unaligned-buffer-access")
  )
    return alignment;
  // A flat address may be in LDS, where this erratum spoils a wide access that is not aligned to its size.
  if (addressSpace === AddressSpace.Flat && target.hasErratum("lds-misaligned-bug") && !target.has("cumode"))
    return Math.min(Math.max(alignment, DWORD_BYTES), WIDEST_ACCESS);
  return addressSpace === AddressSpace.Private && !target.usesFlatScratch ? DWORD_BYTES : WIDEST_ACCESS;
}

/** The alignment of an offset from an aligned address. */
export function alignmentAt(alignment: number, offset: number): number {
  return offset === 0 ? alignment : Math.min(alignment, offset & -offset);
}

export function offsetAddress(build: Builder, address: Node, offset: number): Node {
  if (offset === 0) return address;
  const flags = InstructionFlag.NoUnsignedWrap | InstructionFlag.InBounds;
  if (address.bits === DWORD) return build.int("add", address, offset, flags);
  return build.op("add", "i64", [address, build.constant64(offset, 0)], flags);
}
