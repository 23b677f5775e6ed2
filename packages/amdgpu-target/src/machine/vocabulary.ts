/** The names by which code asks about opcodes. The table generator reads them from here too. */

/** The kinds of instruction, each with its bit in LLVM's `TSFlags`. */
export const TRAIT_BITS = {
  SALU: 0,
  VALU: 1,
  SOP1: 2,
  SOP2: 3,
  SOPC: 4,
  SOPK: 5,
  SOPP: 6,
  VOP1: 7,
  VOP2: 8,
  VOPC: 9,
  VOP3: 10,
  VOP3P: 12,
  VINTRP: 13,
  SDWA: 14,
  DPP: 15,
  TRANS: 16,
  MUBUF: 17,
  MTBUF: 18,
  SMEM: 19,
  MIMG: 20,
  VIMAGE: 21,
  VSAMPLE: 22,
  EXP: 23,
  FLAT: 24,
  DS: 25,
  spill: 26,
  LDSDIR: 28,
  VINTERP: 29,
  VOPD3: 30,
  countsVM: 32,
  countsEXP: 33,
  countsLGKM: 34,
  WQM: 35,
  disablesWQM: 36,
  scalarStore: 39,
  flatGlobal: 51,
  MAI: 54,
  DOT: 55,
  flatScratch: 56,
  atomicWithoutReturn: 57,
  atomicWithReturn: 58,
  WMMA: 59,
  SWMMAC: 63,
} as const;

export type Trait = keyof typeof TRAIT_BITS;

/** The ways in which one opcode is another form of a second. */
export const RELATIONS = [
  "e32",
  "e64",
  "commuted",
  "cmpx",
  "cmpxWithoutSdst",
  "dpp32",
  "dpp64",
  "sdwa",
  "withoutSdwa",
  "sopk",
  "globalSaddr",
  "globalVaddr",
  "scratchSSfromSV",
  "scratchSTfromSS",
  "scratchSVfromSS",
  "scratchSVfromSVS",
  "mfmaEarlyClobber",
  "mfmaAgprForm",
] as const;

export type Relation = (typeof RELATIONS)[number];

export type OperandName =
  | "vdst"
  | "sdst"
  | "src0"
  | "src1"
  | "src2"
  | "src0_modifiers"
  | "src1_modifiers"
  | "src2_modifiers"
  | "clamp"
  | "omod"
  | "op_sel"
  | "vaddr"
  | "saddr"
  | "sbase"
  | "soffset"
  | "srsrc"
  | "offset"
  | "vdata"
  | "sdata"
  | "addr"
  | "data"
  | "cpol"
  | "swz"
  | "old"
  | "vdst_in"
  | "simm16";
