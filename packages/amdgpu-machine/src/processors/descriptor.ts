/** What a family's kernel descriptor holds, and in which units. */

export interface DescriptorRules {
  /** The blocks in which VGPRs are counted for a wave of 64. `vgprBlock` also knows of a wave of 32. */
  readonly vgprBlock: number;
  /** The blocks in which SGPRs are counted; `undefined` where every wave gets them all. */
  readonly sgprBlock: number | undefined;
  /** Whether it has the bit that asks for waves of 32. */
  readonly hasWaveSizeBit: boolean;
  /** Whether it has the bit that lets a work-group's waves run on different compute units. */
  readonly hasGroupSplitBit: boolean;
  /** Whether it has the bits `memory_ordered` and `forward_progress`. */
  readonly hasOrderingBits: boolean;
  /** The width of the count of cache lines of code to fetch before a wave starts; 0 where there is none. */
  readonly prefetchSizeBits: number;
  /** The runtime gives a wave its scratch in granules, and has this many bits to count them. */
  readonly scratchSize: { readonly granuleBytes: number; readonly bits: number };
}

export const GFX9_DESCRIPTOR: DescriptorRules = {
  vgprBlock: 4,
  sgprBlock: 8,
  hasWaveSizeBit: false,
  hasGroupSplitBit: false,
  hasOrderingBits: false,
  prefetchSizeBits: 0,
  scratchSize: { granuleBytes: 1024, bits: 13 },
};
export const CDNA2_DESCRIPTOR: DescriptorRules = { ...GFX9_DESCRIPTOR, vgprBlock: 8, hasGroupSplitBit: true };
export const RDNA1_DESCRIPTOR: DescriptorRules = {
  ...GFX9_DESCRIPTOR,
  sgprBlock: undefined,
  hasWaveSizeBit: true,
  hasOrderingBits: true,
};
export const RDNA3_DESCRIPTOR: DescriptorRules = {
  ...RDNA1_DESCRIPTOR,
  prefetchSizeBits: 6,
  scratchSize: { granuleBytes: 256, bits: 15 },
};
export const RDNA4_DESCRIPTOR: DescriptorRules = {
  ...RDNA3_DESCRIPTOR,
  prefetchSizeBits: 8,
  scratchSize: { granuleBytes: 256, bits: 18 },
};

/** The blocks in which a descriptor counts VGPRs. A wave of 32 gets twice as many from the same storage. */
export function vgprBlock(rules: DescriptorRules, waveSize: 32 | 64): number {
  return waveSize === 32 ? 2 * rules.vgprBlock : rules.vgprBlock;
}
