/** The scalar unit's integer operations. A 64-bit operand is two inputs, the low dword first. */
import {
  borrowOf,
  carryOf,
  countOnes,
  leadingZeros,
  lowMask,
  packHalves,
  reverseBits,
  signedField,
  signedProductHigh,
  signExtend,
  trailingZeros,
  unsignedField,
  unsignedProductHigh,
  WIDE_SHIFTS,
  wideLeadingZeros,
  wideTrailingZeros,
} from "../../numbers/integers.ts";
import { lazily, type Table } from "../behaviour.ts";
import { type Formula, same } from "../operation.ts";

export interface ScalarOperation {
  /** If not `src0` and `src1`. `scc`, `exec`, `simm16` and `uimm16` may be named too. */
  readonly names?: readonly string[];
  readonly value?: Formula;
  readonly high?: Formula;
  /** What SCC becomes, if it changes. */
  readonly flag?: Formula<boolean> | "nonzero";
  /** The result goes to `exec`, and the destination gets the old mask or the new. */
  readonly exec?: "save" | "write";
}

type Logic = (a: number, b: number) => number;

const LOGIC: Readonly<Record<string, Logic>> = {
  AND: (a, b) => a & b,
  OR: (a, b) => a | b,
  XOR: (a, b) => a ^ b,
  NAND: (a, b) => ~(a & b),
  NOR: (a, b) => ~(a | b),
  XNOR: (a, b) => ~(a ^ b),
  ANDN1: (a, b) => ~a & b,
  ANDN2: (a, b) => a & ~b,
  ORN1: (a, b) => ~a | b,
  ORN2: (a, b) => a | ~b,
};

const WITH_SCC = ["src0", "src1", "scc"];

function tested(value: Formula, high?: Formula): ScalarOperation {
  return { value, high, flag: "nonzero" };
}

function logicOperations(): Record<string, ScalarOperation> {
  const table: Record<string, ScalarOperation> = {};
  for (const [name, logic] of Object.entries(LOGIC)) {
    const wide = tested(
      (a, _, b) => logic(a, b),
      (_a, aHigh, _b, bHigh) => logic(aHigh, bHigh),
    );
    for (const [type, operation] of Object.entries({ B32: tested(logic), B64: wide })) {
      table[`S_${name}_${type}`] = operation;
      table[`S_${name}_SAVEEXEC_${type}`] = { ...operation, names: ["src0", "exec"], exec: "save" };
      table[`S_${name}_WREXEC_${type}`] = { ...operation, names: ["src0", "exec"], exec: "write" };
    }
  }
  return table;
}

/** An operation whose exact result tells whether it overflowed. */
function signed(exact: Formula): ScalarOperation {
  return { value: exact, flag: (a, b) => (exact(a, b, 0, 0, 0) | 0) !== exact(a, b, 0, 0, 0) };
}

function shiftAndAdd(shift: number): ScalarOperation {
  return {
    value: (a, b) => (a << shift) + b,
    flag: (a, b) => a >>> (32 - shift) !== 0 || carryOf(a << shift, b) !== 0,
  };
}

function choose(isFirst: (a: number, b: number) => boolean): ScalarOperation {
  return { value: (a, b) => (isFirst(a, b) ? a : b), flag: isFirst };
}

/** `s_bfe` takes the offset and the width in one operand. */
function widthIn(control: number): number {
  return unsignedField(control, 16, 7);
}

function wideField([low, high]: typeof WIDE_SHIFTS.right): ScalarOperation {
  const [raiseLow, raiseHigh] = WIDE_SHIFTS.left;
  const dword =
    (lower: typeof low): Formula =>
    (a, aHigh, control) => {
      const spare = 64 - Math.min(widthIn(control), 64);
      const [fieldLow, fieldHigh] = [low(a, aHigh, control), high(a, aHigh, control)];
      return spare === 64
        ? 0
        : lower(raiseLow(fieldLow, fieldHigh, spare), raiseHigh(fieldLow, fieldHigh, spare), spare);
    };
  return tested(dword(low), dword(high));
}

function wideMask(shift: (typeof WIDE_SHIFTS.left)[0]): Formula {
  return (width, offset) => shift(lowMask(width & 63), lowMask(Math.max((width & 63) - 32, 0)), offset);
}

/** Bit `index` of a 64-bit value, within its dword number `dword`. */
function wideBit(index: number, dword: number): number {
  return ((index >> 5) & 1) === dword ? 1 << index : 0;
}

function wholeQuads(mask: number): number {
  return ((mask | (mask >>> 1) | (mask >>> 2) | (mask >>> 3)) & 0x11111111) * 0xf;
}

/** A bit for each group of four that has any set. */
function quadMask(bits: number): number {
  let mask = 0;
  for (let quad = 0; quad < 8; quad++) if ((bits >>> (4 * quad)) & 0xf) mask |= 1 << quad;
  return mask;
}

function doubleBits(half: number): number {
  let doubled = 0;
  for (let bit = 0; bit < 16; bit++) doubled |= (((half >> bit) & 1) * 3) << (2 * bit);
  return doubled;
}

const second: Formula = (_, b) => b;
const add = signed((a, b) => a + b);
const select: ScalarOperation = { names: WITH_SCC, value: (a, b, scc) => (scc ? a : b) };
const wideSelect: ScalarOperation = {
  names: WITH_SCC,
  value: (a, _aHigh, b, _bHigh, scc) => (scc ? a : b),
  high: (_a, aHigh, _b, bHigh, scc) => (scc ? aHigh : bHigh),
};
const IN_PLACE = ["sdst", "src0"];

export const scalarOperations = lazily((): Table<ScalarOperation> => ({
  ...logicOperations(),
  S_MOV_B32: { value: same },
  S_MOV_B64: { value: same, high: second },
  S_MOVK_I32: { names: ["simm16"], value: same },
  S_CSELECT_B32: select,
  S_CSELECT_B64: wideSelect,
  S_CMOV_B32: { ...select, names: ["src0", "sdst", "scc"] },
  S_CMOV_B64: { ...wideSelect, names: ["src0", "sdst", "scc"] },
  S_CMOVK_I32: { ...select, names: ["simm16", "sdst", "scc"] },

  S_ADD_I32: add,
  S_ADDK_I32: { ...add, names: ["sdst", "simm16"] },
  S_SUB_I32: signed((a, b) => a - b),
  S_ADD_U32: { value: (a, b) => a + b, flag: (a, b) => carryOf(a, b) !== 0 },
  S_SUB_U32: { value: (a, b) => a - b, flag: (a, b) => borrowOf(a, b) !== 0 },
  S_ADDC_U32: { names: WITH_SCC, value: (a, b, c) => a + b + c, flag: (a, b, c) => carryOf(a, b, c) !== 0 },
  S_SUBB_U32: { names: WITH_SCC, value: (a, b, c) => a - b - c, flag: (a, b, c) => borrowOf(a, b, c) !== 0 },
  S_ADD_U64: { value: (a, _, b) => a + b, high: (a, aHigh, b, bHigh) => aHigh + bHigh + carryOf(a, b) },
  S_SUB_U64: { value: (a, _, b) => a - b, high: (a, aHigh, b, bHigh) => aHigh - bHigh - borrowOf(a, b) },
  S_LSHL1_ADD_U32: shiftAndAdd(1),
  S_LSHL2_ADD_U32: shiftAndAdd(2),
  S_LSHL3_ADD_U32: shiftAndAdd(3),
  S_LSHL4_ADD_U32: shiftAndAdd(4),
  S_MUL_I32: { value: Math.imul },
  S_MULK_I32: { names: ["sdst", "simm16"], value: Math.imul },
  S_MUL_HI_U32: { value: unsignedProductHigh },
  S_MUL_HI_I32: { value: signedProductHigh },
  S_MUL_U64: {
    value: (a, _, b) => Math.imul(a, b),
    high: (a, aHigh, b, bHigh) => unsignedProductHigh(a, b) + Math.imul(a, bHigh) + Math.imul(aHigh, b),
  },
  S_ABS_I32: tested(Math.abs),
  S_ABSDIFF_I32: tested((a, b) => Math.abs((a - b) | 0)),
  S_MIN_I32: choose((a, b) => a < b),
  S_MAX_I32: choose((a, b) => a >= b),
  S_MIN_U32: choose((a, b) => a >>> 0 < b >>> 0),
  S_MAX_U32: choose((a, b) => a >>> 0 >= b >>> 0),

  S_NOT_B32: tested((a) => ~a),
  S_NOT_B64: tested(
    (a) => ~a,
    (_, aHigh) => ~aHigh,
  ),
  S_LSHL_B32: tested((a, b) => a << b),
  S_LSHR_B32: tested((a, b) => a >>> b),
  S_ASHR_I32: tested((a, b) => a >> b),
  S_LSHL_B64: tested(...WIDE_SHIFTS.left),
  S_LSHR_B64: tested(...WIDE_SHIFTS.right),
  S_ASHR_I64: tested(...WIDE_SHIFTS.arithmetic),
  S_BFE_U32: tested((a, control) => unsignedField(a, control, widthIn(control))),
  S_BFE_I32: tested((a, control) => signedField(a, control, widthIn(control))),
  S_BFE_U64: wideField(WIDE_SHIFTS.right),
  S_BFE_I64: wideField(WIDE_SHIFTS.arithmetic),
  S_BFM_B32: { value: (width, offset) => lowMask(width & 31) << offset },
  S_BFM_B64: { value: wideMask(WIDE_SHIFTS.left[0]), high: wideMask(WIDE_SHIFTS.left[1]) },
  S_SEXT_I32_I8: { value: (a) => signExtend(a, 8) },
  S_SEXT_I32_I16: { value: (a) => signExtend(a, 16) },
  S_PACK_LL_B32_B16: { value: packHalves },
  S_PACK_LH_B32_B16: { value: (a, b) => packHalves(a, b >> 16) },
  S_PACK_HL_B32_B16: { value: (a, b) => packHalves(a >> 16, b) },
  S_PACK_HH_B32_B16: { value: (a, b) => packHalves(a >> 16, b >> 16) },

  S_BREV_B32: { value: reverseBits },
  S_BREV_B64: { value: (_, aHigh) => reverseBits(aHigh), high: reverseBits },
  S_BCNT1_I32_B32: tested(countOnes),
  S_BCNT0_I32_B32: tested((a) => countOnes(~a)),
  S_BCNT1_I32_B64: tested((a, aHigh) => countOnes(a) + countOnes(aHigh)),
  S_BCNT0_I32_B64: tested((a, aHigh) => countOnes(~a) + countOnes(~aHigh)),
  S_FF1_I32_B32: { value: trailingZeros },
  S_FF0_I32_B32: { value: (a) => trailingZeros(~a) },
  S_FF1_I32_B64: { value: wideTrailingZeros },
  S_FF0_I32_B64: { value: (a, aHigh) => wideTrailingZeros(~a, ~aHigh) },
  S_FLBIT_I32_B32: { value: leadingZeros },
  S_FLBIT_I32_B64: { value: wideLeadingZeros },
  S_FLBIT_I32: { value: (a) => leadingZeros(a ^ (a >> 31)) },
  S_FLBIT_I32_I64: { value: (a, aHigh) => wideLeadingZeros(a ^ (aHigh >> 31), aHigh ^ (aHigh >> 31)) },
  S_BITSET0_B32: { names: IN_PLACE, value: (a, bit) => a & ~(1 << bit) },
  S_BITSET1_B32: { names: IN_PLACE, value: (a, bit) => a | (1 << bit) },
  S_BITSET0_B64: {
    names: IN_PLACE,
    value: (a, _, bit) => a & ~wideBit(bit, 0),
    high: (_, aHigh, bit) => aHigh & ~wideBit(bit, 1),
  },
  S_BITSET1_B64: {
    names: IN_PLACE,
    value: (a, _, bit) => a | wideBit(bit, 0),
    high: (_, aHigh, bit) => aHigh | wideBit(bit, 1),
  },
  S_BITCMP0_B32: { flag: (a, bit) => (a & (1 << bit)) === 0 },
  S_BITCMP1_B32: { flag: (a, bit) => (a & (1 << bit)) !== 0 },
  S_BITCMP0_B64: { flag: (a, aHigh, bit) => ((bit & 32 ? aHigh : a) & (1 << bit)) === 0 },
  S_BITCMP1_B64: { flag: (a, aHigh, bit) => ((bit & 32 ? aHigh : a) & (1 << bit)) !== 0 },
  S_BITREPLICATE_B64_B32: { value: doubleBits, high: (a) => doubleBits(a >> 16) },
  S_QUADMASK_B32: tested(quadMask),
  S_QUADMASK_B64: tested(
    (a, aHigh) => quadMask(a) | (quadMask(aHigh) << 8),
    () => 0,
  ),
  S_WQM_B32: tested(wholeQuads),
  S_WQM_B64: tested(wholeQuads, (_, aHigh) => wholeQuads(aHigh)),
}));
