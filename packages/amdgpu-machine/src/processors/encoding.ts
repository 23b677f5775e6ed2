/** How a family's instructions are encoded and spelled, beyond what the generated tables hold. */

export interface EncodingRules {
  /** What ends the names of LLVM's opcodes that only this family has, such as those of images and pairs. */
  readonly opcodeSuffix: string;
  /** Whether `null` is an operand. */
  readonly hasNull: boolean;
  /** Whether a carry that nothing reads is better written to `null`. */
  readonly discardsCarries: boolean;
  /** Whether `m0` and `null` have each other's codes. */
  readonly exchangesM0AndNull: boolean;
  /** Whether `src_vccz`, `src_execz`, `src_lds_direct` and `src_pops_exiting_wave_id` are operands. */
  readonly hasStatusOperands: boolean;
  /** Whether a tuple of vector registers must start at an even one. */
  readonly alignsTuples: boolean;
  /** Whether 16-bit operands are named as halves of registers, unless a feature says otherwise. */
  readonly namesHalves: boolean;
  /** Whether an inline constant fills both halves for `v_pk_fmac_f16`. */
  readonly splatsPackedConstants: boolean;
  /** The DPP controls beyond those that every CPU has. */
  readonly dppControls: readonly ("wave" | "row_newbcast" | "row_share")[];
  /** Whether the second source of a DPP instruction may be an SGPR or a constant. */
  readonly hasScalarDppSource: boolean;
  /** Whether the Y half of a pair of moves reads through the third port, so that their sources cannot collide. */
  readonly pairsAnyMoves: boolean;
  /** The bits of `cpol` that vector and scalar accesses have. */
  readonly cachePolicyBits: { readonly vector: number; readonly scalar: number };
  /** Whether the offset of a `FLAT_` instruction has a sign. */
  readonly hasSignedFlatOffset: boolean;
  /** Whether LDS instructions have a bit for reaching GDS. */
  readonly hasGdsBit: boolean;
  /**
   * An image instruction's address is one `tuple` of any length, with no field for the dimension. Or it is a tuple or
   * `separate` registers. Or, with `tail`, the last of those may be a tuple. Or it is `always` separate, with a tail.
   */
  readonly imageAddresses: "tuple" | "separate" | "tail" | "always";
  /** Where `s_waitcnt` has each counter: one or two ranges, each a first bit and a count. */
  readonly waitFields: Readonly<Record<"vmcnt" | "expcnt" | "lgkmcnt", readonly BitRange[]>>;
  /** The counters of `s_waitcnt_depctr` include `depctr_hold_cnt`. */
  readonly hasHoldCounter: boolean;
  /** Without `HW_REG_`, and without the `WAVE_` that gfx12 adds to most. */
  readonly hardwareRegisters: Names;
  readonly messages: Names;
  /** Whether a message may also name an operation and a stream. */
  readonly hasMessageOperations: boolean;
  /** What must follow the last instruction, since the hardware fetches ahead; `undefined` if nothing. */
  readonly endPadding: EndPadding | undefined;
}

export interface EndPadding {
  readonly filler: "s_nop" | "s_code_end";
  /** The size of a line of the instruction cache. */
  readonly lineBytes: number;
  readonly lines: number;
}

export type BitRange = readonly [first: number, count: number];
export type Names = Readonly<Record<string, number | undefined>>;

const COMMON_REGISTERS = { MODE: 1, STATUS: 2, GPR_ALLOC: 5, LDS_ALLOC: 6, IB_STS: 7 };
const WAVE_IDS = { HW_ID1: 23, HW_ID2: 24 };
const SPLIT_VMCNT: readonly BitRange[] = [
  [0, 4],
  [14, 2],
];

export const GFX9_ENCODING: EncodingRules = {
  opcodeSuffix: "",
  hasNull: false,
  discardsCarries: false,
  exchangesM0AndNull: false,
  hasStatusOperands: true,
  alignsTuples: false,
  namesHalves: false,
  splatsPackedConstants: false,
  dppControls: ["wave"],
  hasScalarDppSource: false,
  pairsAnyMoves: false,
  cachePolicyBits: { vector: 0b11, scalar: 0b1 },
  hasSignedFlatOffset: false,
  hasGdsBit: true,
  imageAddresses: "tuple",
  waitFields: { vmcnt: SPLIT_VMCNT, expcnt: [[4, 3]], lgkmcnt: [[8, 4]] },
  hasHoldCounter: false,
  hardwareRegisters: { ...COMMON_REGISTERS, TRAPSTS: 3, HW_ID: 4, SH_MEM_BASES: 15 },
  messages: {
    MSG_INTERRUPT: 1,
    MSG_GS: 2,
    MSG_GS_DONE: 3,
    MSG_SAVEWAVE: 4,
    MSG_GS_ALLOC_REQ: 9,
    MSG_GET_DOORBELL: 10,
  },
  hasMessageOperations: true,
  endPadding: undefined,
};

export const CDNA2_ENCODING: EncodingRules = {
  ...GFX9_ENCODING,
  opcodeSuffix: "_gfx90a",
  cachePolicyBits: { vector: 0b10011, scalar: 0b1 },
  alignsTuples: true,
  dppControls: ["wave", "row_newbcast"],
  hasGdsBit: false,
  endPadding: { filler: "s_nop", lineBytes: 64, lines: 16 },
};

export const CDNA3_ENCODING: EncodingRules = {
  ...CDNA2_ENCODING,
  opcodeSuffix: "_gfx940",
  hardwareRegisters: { ...GFX9_ENCODING.hardwareRegisters, XCC_ID: 20 },
};

export const RDNA1_ENCODING: EncodingRules = {
  ...GFX9_ENCODING,
  opcodeSuffix: "_gfx10",
  hasNull: true,
  dppControls: ["row_share"],
  cachePolicyBits: { vector: 0b111, scalar: 0b101 },
  imageAddresses: "separate",
  waitFields: { vmcnt: SPLIT_VMCNT, expcnt: [[4, 3]], lgkmcnt: [[8, 6]] },
  hardwareRegisters: {
    ...COMMON_REGISTERS,
    ...WAVE_IDS,
    TRAPSTS: 3,
    SH_MEM_BASES: 15,
    FLAT_SCR_LO: 20,
    FLAT_SCR_HI: 21,
  },
  endPadding: { filler: "s_code_end", lineBytes: 64, lines: 3 },
};

export const RDNA2_ENCODING: EncodingRules = {
  ...RDNA1_ENCODING,
  hasHoldCounter: true,
  discardsCarries: true,
  hardwareRegisters: { ...RDNA1_ENCODING.hardwareRegisters, SHADER_CYCLES: 29 },
};

export const RDNA3_ENCODING: EncodingRules = {
  ...RDNA2_ENCODING,
  opcodeSuffix: "_gfx11",
  exchangesM0AndNull: true,
  hasStatusOperands: false,
  namesHalves: true,
  splatsPackedConstants: true,
  imageAddresses: "tail",
  waitFields: { vmcnt: [[10, 6]], expcnt: [[0, 3]], lgkmcnt: [[4, 6]] },
  hardwareRegisters: { ...RDNA2_ENCODING.hardwareRegisters, IB_STS2: 28 },
  messages: {
    MSG_INTERRUPT: 1,
    MSG_DEALLOC_VGPRS: 3,
    MSG_GS_ALLOC_REQ: 9,
    MSG_RTN_GET_DOORBELL: 128,
    MSG_RTN_GET_DDID: 129,
    MSG_RTN_GET_TMA: 130,
    MSG_RTN_GET_REALTIME: 131,
    MSG_RTN_SAVE_WAVE: 132,
    MSG_RTN_GET_TBA: 133,
  },
  hasMessageOperations: false,
  endPadding: { filler: "s_code_end", lineBytes: 128, lines: 3 },
};

export const RDNA3_5_ENCODING: EncodingRules = { ...RDNA3_ENCODING, hasScalarDppSource: true };

export const RDNA4_ENCODING: EncodingRules = {
  ...RDNA3_5_ENCODING,
  opcodeSuffix: "_gfx12",
  namesHalves: false,
  pairsAnyMoves: true,
  cachePolicyBits: { vector: 0b11111, scalar: 0b11111 },
  hasSignedFlatOffset: true,
  imageAddresses: "always",
  hardwareRegisters: {
    ...COMMON_REGISTERS,
    ...WAVE_IDS,
    STATE_PRIV: 4,
    EXCP_FLAG_PRIV: 17,
    EXCP_FLAG_USER: 18,
    TRAP_CTRL: 19,
    SCRATCH_BASE_LO: 20,
    SCRATCH_BASE_HI: 21,
    SCHED_MODE: 26,
    SHADER_CYCLES_LO: 29,
    SHADER_CYCLES_HI: 30,
  },
};
