/** What the addresses of memory instructions may hold. */

export interface Addressing {
  /** The kind of instruction that reaches global memory. */
  readonly globalAccess: "buffer" | "flat" | "global";
  /** The bits of a `GLOBAL_` or `SCRATCH_` instruction's offset, with its sign; 0 where there are no such instructions. */
  readonly flatOffsetBits: number;
  readonly hasNegativeScratchOffsets: boolean;
  /** Whether a `SCRATCH_` instruction may have an offset alone, with neither an SGPR nor a VGPR. */
  readonly hasBareScratchOffset: boolean;
  /** Whether the registers of a `SCRATCH_` instruction may be negative, so long as the whole address is not. */
  readonly hasSignedScratchBase: boolean;

  /** The bits of a buffer instruction's offset, which has no sign. */
  readonly bufferOffsetBits: number;
  /** Whether a buffer access to scratch fails if its VGPR is out of range before the offset is added. */
  readonly checksBufferScratchBase: boolean;
  /** Whether buffer instructions have the `VBUFFER` format, and so opcodes of their own. */
  readonly hasVbufferFormat: boolean;
  /** The bits of a buffer or image intrinsic's last argument that are the cache policy, and the one that swizzles. */
  readonly intrinsicPolicy: { readonly cache: number; readonly swizzle: number };

  /** The bits of a scalar load's offset, without its sign. */
  readonly scalarOffsetBits: number;
  /** The bytes in which a scalar load's offset counts. */
  readonly scalarOffsetUnit: number;
  /** Whether a scalar load may add both an SGPR and a constant to its base. */
  readonly hasTwoScalarOffsets: boolean;

  /** The bits of an LDS instruction's offset that serve whatever the sign of its base. */
  readonly ldsOffsetBits: number;
  /** The most bytes that one LDS access moves. */
  readonly widestLdsAccess: number;
  /** Whether atomics are compiled for GDS, if the CPU has it. From gfx10 on, llc gives no code to hold them against. */
  readonly takesGdsAtomics: boolean;
  /** Whether a vector access may move three dwords. */
  readonly hasThreeDwordAccesses: boolean;
  /** The most addresses for which an image instruction has a form that names them one by one, beside that with a tuple. */
  readonly separateImageAddresses: number;
}

export const GFX6_ADDRESSING: Addressing = {
  globalAccess: "buffer",
  flatOffsetBits: 0,
  hasNegativeScratchOffsets: false,
  hasBareScratchOffset: false,
  hasSignedScratchBase: false,
  bufferOffsetBits: 12,
  checksBufferScratchBase: true,
  hasVbufferFormat: false,
  intrinsicPolicy: { cache: 0b10111, swizzle: 1 << 3 },
  scalarOffsetBits: 8,
  scalarOffsetUnit: 4,
  hasTwoScalarOffsets: false,
  ldsOffsetBits: 0,
  widestLdsAccess: 8,
  takesGdsAtomics: true,
  hasThreeDwordAccesses: false,
  separateImageAddresses: 0,
};
export const GFX7_ADDRESSING: Addressing = {
  ...GFX6_ADDRESSING,
  ldsOffsetBits: 16,
  widestLdsAccess: 16,
  hasThreeDwordAccesses: true,
};
export const GFX8_ADDRESSING: Addressing = {
  ...GFX7_ADDRESSING,
  globalAccess: "flat",
  scalarOffsetBits: 20,
  scalarOffsetUnit: 1,
};
export const GFX9_ADDRESSING: Addressing = {
  ...GFX8_ADDRESSING,
  globalAccess: "global",
  flatOffsetBits: 13,
  checksBufferScratchBase: false,
  hasTwoScalarOffsets: true,
};
export const CDNA3_ADDRESSING: Addressing = { ...GFX9_ADDRESSING, hasBareScratchOffset: true };
export const RDNA1_ADDRESSING: Addressing = {
  ...GFX9_ADDRESSING,
  flatOffsetBits: 12,
  takesGdsAtomics: false,
  separateImageAddresses: 5,
};
export const RDNA2_ADDRESSING: Addressing = {
  ...RDNA1_ADDRESSING,
  hasBareScratchOffset: true,
  separateImageAddresses: 13,
};
export const RDNA3_ADDRESSING: Addressing = {
  ...RDNA2_ADDRESSING,
  flatOffsetBits: 13,
  hasNegativeScratchOffsets: true,
  // The last of five may be a tuple, which holds all the rest.
  separateImageAddresses: Infinity,
};
export const RDNA4_ADDRESSING: Addressing = {
  ...RDNA3_ADDRESSING,
  flatOffsetBits: 24,
  hasSignedScratchBase: true,
  bufferOffsetBits: 23,
  hasVbufferFormat: true,
  intrinsicPolicy: { cache: 0b11111, swizzle: 1 << 6 },
  scalarOffsetBits: 23,
  // There is only one form, whose addresses are always separate.
  separateImageAddresses: 0,
};

export type OffsetKind = "flat" | "buffer" | "scalar" | "lds";

/** How many bits of an offset field hold a number that is not negative. */
export function unsignedOffsetBits(addressing: Addressing, kind: OffsetKind): number {
  return kind === "flat" ? Math.max(addressing.flatOffsetBits - 1, 0) : addressing[`${kind}OffsetBits`];
}

/** One more than the largest offset, in bytes. */
export function offsetLimit(addressing: Addressing, kind: OffsetKind): number {
  return 2 ** unsignedOffsetBits(addressing, kind) * (kind === "scalar" ? addressing.scalarOffsetUnit : 1);
}
