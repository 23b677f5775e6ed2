import { AddressSpace, DWORD_BYTES, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";

export const WIDEST_ACCESS = 16;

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
