/** What instructions do where the families differ, as far as only the emulator needs to know. */

export interface Behaviour {
  /** Which of the emulator's own lists of hazards applies. The errata add to it. */
  readonly hazardRules: "vega" | "cdna1" | "cdna2" | "cdna3" | "cdna4" | "rdna1" | "rdna3";
  /** Whether vector loads write their registers in the order in which they were issued. */
  readonly writesLoadsInOrder: boolean;
  /** Whether `s_waitcnt` waits for everything, whatever its operand. */
  readonly ignoresWaitcntOperand: boolean;
  /** Whether every 16-bit instruction leaves the other half of its register alone. */
  readonly keepsOtherHalf: boolean;
  /** Whether `v_cmpx` writes its mask to a destination as well as to exec. */
  readonly hasCmpxDestination: boolean;
  /** How buffer formats are numbered: a field for the shape and one for the kind, one list, or that with fewer packed formats. */
  readonly bufferFormats: "fields" | "unified" | "compact";
  /** How many lanes `ds_permute` and `ds_bpermute` reach across. */
  readonly permutedLanes: 32 | 64;
  /** Whether every 16 lanes hold a whole copy of WMMA's factors, or the lanes share one. */
  readonly wmmaFactors: "none" | "copied" | "shared";
  /** The 8-bit floats: AMD's own with no infinity or minus zero, or those of the Open Compute Project. */
  readonly byteFloats: "none" | "fnuz" | "ocp";
}

export const GFX9_BEHAVIOUR: Behaviour = {
  hazardRules: "vega",
  writesLoadsInOrder: true,
  ignoresWaitcntOperand: false,
  keepsOtherHalf: false,
  hasCmpxDestination: true,
  bufferFormats: "fields",
  permutedLanes: 64,
  wmmaFactors: "none",
  byteFloats: "none",
};
export const CDNA1_BEHAVIOUR: Behaviour = { ...GFX9_BEHAVIOUR, hazardRules: "cdna1" };
export const CDNA2_BEHAVIOUR: Behaviour = { ...CDNA1_BEHAVIOUR, hazardRules: "cdna2" };
export const CDNA3_BEHAVIOUR: Behaviour = { ...CDNA2_BEHAVIOUR, hazardRules: "cdna3", byteFloats: "fnuz" };
export const CDNA4_BEHAVIOUR: Behaviour = { ...CDNA3_BEHAVIOUR, hazardRules: "cdna4", byteFloats: "ocp" };
export const RDNA1_BEHAVIOUR: Behaviour = {
  ...GFX9_BEHAVIOUR,
  hazardRules: "rdna1",
  keepsOtherHalf: true,
  hasCmpxDestination: false,
  bufferFormats: "unified",
  permutedLanes: 32,
};
export const RDNA3_BEHAVIOUR: Behaviour = {
  ...RDNA1_BEHAVIOUR,
  hazardRules: "rdna3",
  bufferFormats: "compact",
  wmmaFactors: "copied",
};
export const RDNA4_BEHAVIOUR: Behaviour = {
  ...RDNA3_BEHAVIOUR,
  writesLoadsInOrder: false,
  ignoresWaitcntOperand: true,
  permutedLanes: 64,
  wmmaFactors: "shared",
  byteFloats: "ocp",
};
