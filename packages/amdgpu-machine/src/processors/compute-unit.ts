/** The hardware that the waves of a work-group share. */

export interface ComputeUnit {
  /** The default comes first. */
  readonly waveSizes: readonly (32 | 64)[];
  readonly executionUnits: number;
  /** How many waves one execution unit has room for. */
  readonly waveSlots: number;
  /** All of which one work-group may have. */
  readonly ldsBytes: number;
  /** Whether a work-group may spread over two compute units, unless the feature `cumode` is on. */
  readonly isPaired: boolean;
}

const KIB = 1024;

export const GFX6_UNIT: ComputeUnit = {
  waveSizes: [64],
  executionUnits: 4,
  waveSlots: 10,
  ldsBytes: 32 * KIB,
  isPaired: false,
};
export const GFX7_UNIT: ComputeUnit = { ...GFX6_UNIT, ldsBytes: 64 * KIB };
export const CDNA2_UNIT: ComputeUnit = { ...GFX7_UNIT, waveSlots: 8 };
export const CDNA4_UNIT: ComputeUnit = { ...CDNA2_UNIT, ldsBytes: 160 * KIB };
export const RDNA1_UNIT: ComputeUnit = {
  waveSizes: [32, 64],
  executionUnits: 2,
  waveSlots: 20,
  ldsBytes: 64 * KIB,
  isPaired: true,
};
export const RDNA2_UNIT: ComputeUnit = { ...RDNA1_UNIT, waveSlots: 16 };
export const GFX1250_UNIT: ComputeUnit = {
  ...RDNA2_UNIT,
  waveSizes: [32],
  executionUnits: 4,
  ldsBytes: 320 * KIB,
};
