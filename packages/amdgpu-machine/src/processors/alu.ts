/** What the scalar and vector ALUs take and do, beyond which instructions they have. */

export interface Alu {
  /** How many scalar registers and literals one vector instruction may read. `constantBusWidth` has the exceptions. */
  readonly constantBus: number;
  /** Whether a vector instruction in a long encoding may have a literal. */
  readonly hasLongLiterals: boolean;
  /** Whether the mode register has the `ieee` and `dx10-clamp` bits. */
  readonly hasIeeeMode: boolean;
  /** Whether `v_cmpx` is as quick as a comparison and a scalar write of exec. */
  readonly hasFastCmpx: boolean;
  /** Whether `v_mad_u64_u32` is quick enough to stand for a shift or a 32-bit product, and a sum. */
  readonly hasFastWideMultiplyAdd: boolean;
  /** Whether `s_getpc_b64` extends the 48-bit program counter with zeros, where addresses extend its sign. */
  readonly zeroExtendsProgramCounter: boolean;
  /**
   * When a vector result is ready: `in-time` for the next instruction, or so but for a few `guarded` kinds that want
   * wait states, or several cycles later, where a `pipelined` wave issues every cycle.
   */
  readonly vectorResults: "in-time" | "guarded" | "pipelined";
  /** Whether a WMMA's 16-bit results are packed in pairs. If not, each has a dword, and a bit picks its half. */
  readonly packsWmmaResults: boolean;
}

export const GFX6_ALU: Alu = {
  constantBus: 1,
  hasLongLiterals: false,
  hasIeeeMode: true,
  hasFastCmpx: false,
  hasFastWideMultiplyAdd: false,
  zeroExtendsProgramCounter: false,
  vectorResults: "in-time",
  packsWmmaResults: false,
};
export const GFX9_ALU: Alu = { ...GFX6_ALU, hasFastWideMultiplyAdd: true };
export const CDNA3_ALU: Alu = { ...GFX9_ALU, vectorResults: "guarded" };
export const RDNA1_ALU: Alu = {
  ...GFX9_ALU,
  constantBus: 2,
  hasLongLiterals: true,
  vectorResults: "pipelined",
};
export const RDNA2_ALU: Alu = { ...RDNA1_ALU, hasFastCmpx: true };
export const RDNA4_ALU: Alu = {
  ...RDNA2_ALU,
  hasIeeeMode: false,
  zeroExtendsProgramCounter: true,
  packsWmmaResults: true,
};
export const GFX1250_ALU: Alu = { ...RDNA4_ALU, zeroExtendsProgramCounter: false };

const WIDE_SHIFT = /^V_(LSHLREV_B|LSHRREV_B|ASHRREV_I)64/;

/** How many scalar registers and literals an opcode, or its operation, may read. A 64-bit shift reads only one. */
export function constantBusWidth({ constantBus }: Alu, opcode: string): number {
  return constantBus > 1 && WIDE_SHIFT.test(opcode) ? 1 : constantBus;
}
