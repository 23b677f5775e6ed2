/** What the addresses of memory instructions may hold. */

export interface Addressing {
  /** The bits of a `GLOBAL_` or `SCRATCH_` instruction's offset, with its sign; 0 where there are no such instructions. */
  readonly flatOffsetBits: number;
  readonly hasNegativeScratchOffsets: boolean;
  /** Whether a `SCRATCH_` instruction may have an offset alone, with neither an SGPR nor a VGPR. */
  readonly hasBareScratchOffset: boolean;
  /** The bytes in which a scalar load's offset counts. */
  readonly scalarOffsetUnit: number;
}

export const GFX6_ADDRESSING: Addressing = {
  flatOffsetBits: 0,
  hasNegativeScratchOffsets: false,
  hasBareScratchOffset: false,
  scalarOffsetUnit: 4,
};
export const GFX7_ADDRESSING: Addressing = { ...GFX6_ADDRESSING };
export const GFX8_ADDRESSING: Addressing = { ...GFX7_ADDRESSING, scalarOffsetUnit: 1 };
export const GFX9_ADDRESSING: Addressing = { ...GFX8_ADDRESSING, flatOffsetBits: 13 };
export const CDNA3_ADDRESSING: Addressing = { ...GFX9_ADDRESSING, hasBareScratchOffset: true };
export const RDNA1_ADDRESSING: Addressing = { ...GFX9_ADDRESSING, flatOffsetBits: 12 };
export const RDNA2_ADDRESSING: Addressing = { ...RDNA1_ADDRESSING, hasBareScratchOffset: true };
export const RDNA3_ADDRESSING: Addressing = {
  ...RDNA2_ADDRESSING,
  flatOffsetBits: 13,
  hasNegativeScratchOffsets: true,
};
export const RDNA4_ADDRESSING: Addressing = { ...RDNA3_ADDRESSING, flatOffsetBits: 24 };
