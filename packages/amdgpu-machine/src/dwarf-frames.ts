/** The numbers that call-frame information is written and read with: DWARF 5's, and those of AMDGPUUsage. */

/** What a common entry has in place of a pointer to one. */
export const CIE_ID = 0xffff_ffff;
export const FRAME_VERSION = 4;

export const Cfa = {
  Nop: 0x00,
  Advance4: 0x04,
  Offset: 0x05,
  Undefined: 0x07,
  SameValue: 0x08,
  Register: 0x09,
  DefineByExpression: 0x0f,
  Expression: 0x10,
  ValueExpression: 0x16,
} as const;

export const FrameOp = {
  Constant: 0x10,
  Swap: 0x16,
  Multiply: 0x1e,
  PlusConstant: 0x23,
  Register: 0x90,
  RegisterPlus: 0x92,
  Dereference: 0x94,
  BitPiece: 0x9d,
  LlvmUser: 0xe9,
} as const;

/** What follows `FrameOp.LlvmUser`. */
export const LlvmFrameOp = {
  FormAddress: 0x02,
  Offset: 0x05,
  EntryRegister: 0x07,
  Undefined: 0x08,
  SelectPieces: 0x0c,
} as const;

/** A wave's scratch, where the lanes' dwords are interleaved. */
export const PRIVATE_WAVE_SPACE = 6;

export const PROGRAM_COUNTER = 16;
const LOW_SGPRS = { first: 32, count: 64 };
const FIRST_HIGH_SGPR = 1088;
const WAVE32_NUMBERS = { exec: 1, vgpr: 1536, agpr: 2048 };
const WAVE64_NUMBERS = { exec: 17, vgpr: 2560, agpr: 3072 };

export function sgprNumber(index: number): number {
  return index < LOW_SGPRS.count ? LOW_SGPRS.first + index : FIRST_HIGH_SGPR + index - LOW_SGPRS.count;
}

/** The numbers of `exec`, `v0` and `a0`. */
export function waveNumbers(waveSize: number): Readonly<Record<"exec" | "vgpr" | "agpr", number>> {
  return waveSize === 32 ? WAVE32_NUMBERS : WAVE64_NUMBERS;
}
