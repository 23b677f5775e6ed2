/** The register files of one execution unit. */

export interface RegisterFiles {
  readonly sgprs: ScalarRegisters;
  readonly vgprs: VectorRegisters;
  /**
   * `separate` AGPRs have a file of their own, and only matrix instructions and moves can name them.
   * `unified` ones follow a wave's VGPRs in the same file, and memory instructions can name them too.
   */
  readonly agprs: "none" | "separate" | "unified";
}

export interface ScalarRegisters {
  /** How many an instruction can name by number. */
  readonly addressable: number;
  /** How many a wave can be given, with vcc and the other extra SGPRs. */
  readonly allocatable: number;
  /** `undefined` where every wave has all its SGPRs to itself. */
  readonly pool: ScalarPool | undefined;
}

/** SGPRs that the waves share, so that a wave with many leaves room for fewer others. */
export interface ScalarPool {
  readonly total: number;
  readonly granule: number;
  /** The most SGPRs for 10 waves, for 9, and so on. Past the last, one wave fewer still fits. */
  readonly steps: readonly number[];
  /** Whether the xnack mask has a pair between vcc and flat_scratch, at the top of a wave's SGPRs. */
  readonly hasXnackPair: boolean;
}

/** The counts are for a wave of 64. A wave of 32 gets twice as many from the same storage. */
export interface VectorRegisters {
  readonly total: number;
  /** A wave is given a multiple of this. */
  readonly granule: number;
}

const GFX6_SGPRS: ScalarRegisters = {
  addressable: 104,
  allocatable: 104,
  pool: { total: 512, granule: 8, steps: [48, 56, 64, 72, 80], hasXnackPair: false },
};
const GFX8_SGPRS: ScalarRegisters = {
  addressable: 102,
  allocatable: 112,
  pool: { total: 800, granule: 16, steps: [80, 88, 100], hasXnackPair: true },
};
const RDNA_SGPRS: ScalarRegisters = { addressable: 106, allocatable: 108, pool: undefined };

const GCN_VGPRS: VectorRegisters = { total: 256, granule: 4 };

export const GFX6_FILES: RegisterFiles = { sgprs: GFX6_SGPRS, vgprs: GCN_VGPRS, agprs: "none" };
export const GFX8_FILES: RegisterFiles = { sgprs: GFX8_SGPRS, vgprs: GCN_VGPRS, agprs: "none" };
export const CDNA1_FILES: RegisterFiles = { sgprs: GFX8_SGPRS, vgprs: GCN_VGPRS, agprs: "separate" };
export const CDNA2_FILES: RegisterFiles = {
  sgprs: GFX8_SGPRS,
  vgprs: { total: 512, granule: 8 },
  agprs: "unified",
};
export const RDNA1_FILES: RegisterFiles = {
  sgprs: RDNA_SGPRS,
  vgprs: { total: 512, granule: 4 },
  agprs: "none",
};
/** Also those of the later APUs and small GPUs. */
export const RDNA2_FILES: RegisterFiles = { ...RDNA1_FILES, vgprs: { total: 512, granule: 8 } };
export const RDNA3_FILES: RegisterFiles = { ...RDNA1_FILES, vgprs: { total: 768, granule: 12 } };
