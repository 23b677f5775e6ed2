/** What a wave is given when it starts, and what it must set up for itself. */

export interface Launch {
  /**
   * How an entry point tells flat instructions where its scratch is, unless the hardware does: with a size and
   * an offset in `flat_scratch`, with an address there, or with an address in two hardware registers.
   */
  readonly flatScratch: "size-and-offset" | "address" | "hardware-registers";
  readonly scratchResource: ScratchResource;
  /** Whether a hull or geometry shader is merged with the stage before it, which moves its inputs. */
  readonly mergesShaders: boolean;
  /** Whether the trap handler can find a wave's queue itself. If not, a trap must hand it over in SGPRs. */
  readonly trapFindsQueue: boolean;
}

/** The last dword of the buffer resource for scratch, but for the bits that interleave the lanes. */
export interface ScratchResource {
  readonly flags: number;
  /** Further flags under HSA. */
  readonly hsaFlags: number;
  /** Whether it says how many bytes each lane has side by side. */
  readonly hasElementSize: boolean;
}

const FORMAT_BEFORE_GFX8 = 0xf << 12;
const FORMAT_FROM_GFX10 = 22 << 12;
const TRANSLATE_ADDRESS = 1 << 24;
const RESOURCE_LEVEL = 1 << 24;
const UNCACHED = 2 << 27;
const RAW_BOUNDS = 3 << 28;

export const GFX6_LAUNCH: Launch = {
  flatScratch: "size-and-offset",
  scratchResource: { flags: FORMAT_BEFORE_GFX8, hsaFlags: TRANSLATE_ADDRESS, hasElementSize: true },
  mergesShaders: false,
  trapFindsQueue: false,
};
export const GFX8_LAUNCH: Launch = {
  ...GFX6_LAUNCH,
  scratchResource: { flags: 0, hsaFlags: TRANSLATE_ADDRESS | UNCACHED, hasElementSize: true },
};
export const GFX9_LAUNCH: Launch = {
  flatScratch: "address",
  scratchResource: { flags: 0, hsaFlags: 0, hasElementSize: false },
  mergesShaders: true,
  trapFindsQueue: true,
};
export const RDNA_LAUNCH: Launch = {
  flatScratch: "hardware-registers",
  scratchResource: {
    flags: FORMAT_FROM_GFX10 | RESOURCE_LEVEL | RAW_BOUNDS,
    hsaFlags: 0,
    hasElementSize: false,
  },
  mergesShaders: true,
  trapFindsQueue: true,
};
