/** The vector unit's operations on integers and bits. */
import { median } from "../../numbers/functions.ts";
import {
  borrowOf,
  carryOf,
  countOnes,
  funnelRight,
  leadingZeros,
  lowMask,
  packHalves,
  reverseBits,
  saturate,
  signedField,
  signedProductHigh,
  signExtend,
  trailingZeros,
  unsignedField,
  unsignedProductHigh,
  WIDE_SHIFTS,
  DWORD_RANGE,
} from "../../numbers/integers.ts";
import { nextRandom } from "../../numbers/small-floats.ts";
import {
  binary,
  convert,
  type Formula,
  type Operation,
  reversed,
  same,
  ternary,
  type Type,
  unary,
} from "../operation.ts";

const add: Formula = (a, b) => a + b;
const subtract: Formula = (a, b) => a - b;
const multiplyAdd: Formula = (a, b, c) => a * b + c;
const and: Formula = (a, b) => a & b;
const or: Formula = (a, b) => a | b;
const xor: Formula = (a, b) => a ^ b;
const not: Formula = (a) => ~a;
const select: Formula = (a, b, isSecond) => (isSecond ? b : a);

/** The minima and maxima, by the start of their names. They are the same for floats, given `min` and `max`. */
export function orderings(
  min: (a: number, b: number) => number,
  max: typeof min,
  type: Type,
): Record<string, Operation> {
  return {
    MIN: binary(type, (a, b) => min(a, b)),
    MAX: binary(type, (a, b) => max(a, b)),
    MIN3: ternary(type, (a, b, c) => min(min(a, b), c)),
    MAX3: ternary(type, (a, b, c) => max(max(a, b), c)),
    MINMAX: ternary(type, (a, b, c) => max(min(a, b), c)),
    MAXMIN: ternary(type, (a, b, c) => min(max(a, b), c)),
  };
}

/** Turns `MIN` into `V_MIN_F32`. */
export function named(suffix: string, operations: Record<string, Operation>): Record<string, Operation> {
  return Object.fromEntries(
    Object.entries(operations).map(([name, operation]) => [`V_${name}_${suffix}`, operation]),
  );
}

function signedOrderings(type: Type): Record<string, Operation> {
  return { ...orderings(Math.min, Math.max, type), MED3: ternary(type, median) };
}

const UNSIGNED_ORDERINGS = {
  ...orderings(
    (a, b) => (a >>> 0 < b >>> 0 ? a : b),
    (a, b) => (a >>> 0 > b >>> 0 ? a : b),
    "b32",
  ),
  MED3: ternary("b32", (a, b, c) => median(a >>> 0, b >>> 0, c >>> 0)),
};

const addWithCarry: Operation = {
  sources: ["b32", "b32", "mask"],
  result: "b32",
  value: (a, b, carry) => a + b + carry,
  flag: (a, b, carry) => carryOf(a, b, carry) !== 0,
};

const subtractWithBorrow: Operation = {
  ...addWithCarry,
  value: (a, b, borrow) => a - b - borrow,
  flag: (a, b, borrow) => borrowOf(a, b, borrow) !== 0,
};

const borrowOut: Operation = { ...subtractWithBorrow, sources: ["b32", "b32"] };

function wideShift([value, high]: typeof WIDE_SHIFTS.left): Operation {
  return reversed({ sources: ["b64", "b32"], result: "b64", value, high });
}

/** The flag is bit 64 of the exact result. */
function wideMultiplyAdd(productHigh: (a: number, b: number) => number, isSigned: boolean): Operation {
  const extend = (dword: number): number => (isSigned ? dword | 0 : dword >>> 0);
  const high: Formula = (a, b, c, cHigh) =>
    extend(productHigh(a, b)) + extend(cHigh) + carryOf(Math.imul(a, b), c);
  return {
    sources: ["b32", "b32", "b64"],
    result: "b64",
    value: (a, b, c) => Math.imul(a, b) + c,
    high,
    flag: (a, b, c, d, e) => (isSigned ? high(a, b, c, d, e) < 0 : high(a, b, c, d, e) >= DWORD_RANGE),
  };
}

function unsignedProduct24(a: number, b: number): number {
  return (a & 0xffffff) * (b & 0xffffff);
}

function signedProduct24(a: number, b: number): number {
  return signExtend(a, 24) * signExtend(b, 24);
}

/** `v_perm`'s selectors past the eight bytes: four signs of halves, then zeros, then ones. */
const [FIRST_SIGN_SELECTOR, ZERO_SELECTOR] = [8, 12];

function permutedByte(high: number, low: number, selector: number): number {
  if (selector < FIRST_SIGN_SELECTOR) return unsignedField(selector < 4 ? low : high, 8 * selector, 8);
  if (selector >= ZERO_SELECTOR) return selector === ZERO_SELECTOR ? 0 : 0xff;
  return unsignedField(selector & 2 ? high : low, selector & 1 ? 31 : 15, 1) * 0xff;
}

function permuteBytes(high: number, low: number, selectors: number): number {
  let result = 0;
  for (let bit = 0; bit < 32; bit += 8)
    result |= permutedByte(high, low, unsignedField(selectors, bit, 8)) << bit;
  return result;
}

/** Adds up a term for each pair of unsigned fields. */
function sumOfFields(
  bits: number,
  term: (a: number, b: number, offset: number) => number,
): (a: number, b: number) => number {
  return (a, b) => {
    let sum = 0;
    for (let at = 0; at < 32; at += bits)
      sum += term(unsignedField(a, at, bits), unsignedField(b, at, bits), at);
    return sum;
  };
}

function accumulate(sum: (a: number, b: number) => number, scale = 1): Operation {
  return ternary("b32", (a, b, c) => sum(a, b) * scale + c);
}

const distance = (a: number, b: number): number => Math.abs(a - b);

const averageBytes: Formula = (a, b, roundings) =>
  sumOfFields(8, (x, y, at) => ((x + y + ((roundings >> at) & 1)) >> 1) << at)(a, b);

/** Bit `4a + 2b + c` of the table is the result for the bits a, b and c. */
function byTruthTable(type: Type): Operation {
  return {
    sources: [type, type, type, "b32"],
    names: ["src0", "src1", "src2", "bitop3"],
    result: type,
    value(a, b, c, table) {
      let result = 0;
      for (let row = 0; row < 8; row++)
        if ((table >> row) & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
      return result;
    },
  };
}

function shiftingToBytes(least: number, most: number): Operation {
  const byte = (value: number): number => saturate(value, least, most) & 0xff;
  return {
    sources: ["i32", "i32", "b32"],
    result: "u16",
    value: (a, b, shift) => byte(a >> shift) | (byte(b >> shift) << 8),
  };
}

export function integerOperations(): Record<string, Operation> {
  return {
    ...named("I32", signedOrderings("i32")),
    ...named("I16", signedOrderings("i16")),
    ...named("U16", signedOrderings("u16")),
    ...named("U32", UNSIGNED_ORDERINGS),
    V_MOV_B32: unary("b32", same),
    V_MOV_B16: unary("u16", same),
    V_MOV_B64: { ...unary("b64", same), high: (_, high) => high },
    V_ACCVGPR_READ_B32: unary("b32", same),
    V_ACCVGPR_WRITE_B32: unary("b32", same),
    V_ACCVGPR_MOV_B32: unary("b32", same),
    V_CNDMASK_B32: { sources: ["b32", "b32", "mask"], result: "b32", value: select },
    V_CNDMASK_B16: { sources: ["u16", "u16", "mask"], result: "u16", value: select },

    V_ADD_U32: binary("b32", add),
    V_ADD_I32: binary("i32", add),
    V_ADD_U16: binary("u16", add),
    V_ADD_I16: { ...binary("i16", add), keepsOtherHalf: true },
    V_SUB_U32: binary("b32", subtract),
    V_SUB_I32: binary("i32", subtract),
    V_SUB_U16: binary("u16", subtract),
    V_SUB_I16: { ...binary("i16", subtract), keepsOtherHalf: true },
    V_SUBREV_U32: reversed(binary("b32", subtract)),
    V_SUBREV_U16: reversed(binary("u16", subtract)),
    V_ADD_CO_U32: { ...addWithCarry, sources: ["b32", "b32"] },
    V_SUB_CO_U32: borrowOut,
    V_SUBREV_CO_U32: reversed(borrowOut),
    V_ADDC_U32: addWithCarry,
    V_SUBB_U32: subtractWithBorrow,
    V_SUBBREV_U32: reversed(subtractWithBorrow),
    V_ADD3_U32: ternary("b32", (a, b, c) => a + b + c),
    V_XAD_U32: ternary("b32", (a, b, c) => (a ^ b) + c),
    V_LSHL_ADD_U32: ternary("b32", (a, b, c) => (a << b) + c),
    V_ADD_LSHL_U32: ternary("b32", (a, b, c) => (a + b) << c),
    V_LSHL_ADD_U64: {
      sources: ["b64", "b32", "b64"],
      result: "b64",
      value: (a, _, shift, c) => (a << (shift & 7)) + c,
      high: (a, aHigh, shift, c, cHigh) =>
        WIDE_SHIFTS.left[1](a, aHigh, shift & 7) + cHigh + carryOf(a << (shift & 7), c),
    },

    V_MUL_LO_U32: binary("b32", Math.imul),
    V_MUL_LO_I32: binary("i32", Math.imul),
    V_MUL_LO_U16: binary("u16", (a, b) => a * b),
    V_MUL_HI_U32: binary("b32", unsignedProductHigh),
    V_MUL_HI_I32: binary("i32", signedProductHigh),
    V_MUL_U32_U24: binary("b32", unsignedProduct24),
    V_MUL_I32_I24: binary("i32", signedProduct24),
    V_MUL_HI_U32_U24: binary("b32", (a, b) => Math.floor(unsignedProduct24(a, b) / DWORD_RANGE)),
    V_MUL_HI_I32_I24: binary("i32", (a, b) => Math.floor(signedProduct24(a, b) / DWORD_RANGE)),
    V_MAD_U32_U24: ternary("b32", (a, b, c) => unsignedProduct24(a, b) + c),
    V_MAD_I32_I24: ternary("i32", (a, b, c) => signedProduct24(a, b) + c),
    V_MAD_U16: ternary("u16", multiplyAdd),
    V_MAD_I16: ternary("i16", multiplyAdd),
    V_MAD_U32_U16: { sources: ["u16", "u16", "b32"], result: "b32", value: multiplyAdd },
    V_MAD_I32_I16: { sources: ["i16", "i16", "i32"], result: "i32", value: multiplyAdd },
    V_MAD_U64_U32: wideMultiplyAdd(unsignedProductHigh, false),
    V_MAD_I64_I32: wideMultiplyAdd(signedProductHigh, true),

    V_AND_B32: binary("b32", and),
    V_OR_B32: binary("b32", or),
    V_XOR_B32: binary("b32", xor),
    V_NOT_B32: unary("b32", not),
    V_AND_B16: binary("u16", and),
    V_OR_B16: binary("u16", or),
    V_XOR_B16: binary("u16", xor),
    V_NOT_B16: unary("u16", not),
    V_XNOR_B32: binary("b32", (a, b) => ~(a ^ b)),
    V_BITOP3_B32: byTruthTable("b32"),
    V_BITOP3_B16: byTruthTable("u16"),
    V_OR3_B32: ternary("b32", (a, b, c) => a | b | c),
    V_XOR3_B32: ternary("b32", (a, b, c) => a ^ b ^ c),
    V_AND_OR_B32: ternary("b32", (a, b, c) => (a & b) | c),
    V_LSHL_OR_B32: ternary("b32", (a, b, c) => (a << b) | c),
    V_LSHLREV_B32: binary("b32", (shift, a) => a << shift),
    V_LSHRREV_B32: binary("b32", (shift, a) => (a >>> shift) | 0),
    V_ASHRREV_I32: binary("i32", (shift, a) => a >> shift),
    V_LSHLREV_B16: binary("u16", (shift, a) => a << (shift & 15)),
    V_LSHRREV_B16: binary("u16", (shift, a) => a >> (shift & 15)),
    V_ASHRREV_I16: binary("i16", (shift, a) => a >> (shift & 15)),
    V_LSHLREV_B64: wideShift(WIDE_SHIFTS.left),
    V_LSHRREV_B64: wideShift(WIDE_SHIFTS.right),
    V_ASHRREV_I64: wideShift(WIDE_SHIFTS.arithmetic),
    V_ALIGNBIT_B32: ternary("b32", (high, low, shift) => funnelRight(low, high, shift)),
    V_ALIGNBYTE_B32: ternary("b32", (high, low, shift) => funnelRight(low, high, 8 * (shift & 3))),
    V_BFE_U32: ternary("b32", (a, offset, width) => unsignedField(a, offset, width & 31)),
    V_BFE_I32: ternary("i32", (a, offset, width) => signedField(a, offset, width & 31)),
    V_BFI_B32: ternary("b32", (mask, a, b) => (mask & a) | (~mask & b)),
    V_BFM_B32: binary("b32", (width, offset) => lowMask(width & 31) << offset),
    V_PERM_B32: ternary("b32", permuteBytes),
    V_BFREV_B32: unary("b32", reverseBits),
    V_BCNT_U32_B32: binary("b32", (a, b) => countOnes(a) + b),
    V_FFBL_B32: unary("b32", trailingZeros),
    V_FFBH_U32: unary("b32", leadingZeros),
    V_FFBH_I32: unary("i32", (a) => leadingZeros(a ^ (a >> 31))),
    V_MBCNT_LO_U32_B32: {
      ...ternary("b32", (mask, b, lane) => countOnes(mask & lowMask(lane)) + b),
      names: ["src0", "src1", "lane"],
    },
    V_MBCNT_HI_U32_B32: {
      ...ternary("b32", (mask, b, lane) => countOnes(mask & lowMask(Math.max(lane - 32, 0))) + b),
      names: ["src0", "src1", "lane"],
    },

    V_CVT_U32_U16: convert("u16", "b32", same),
    V_CVT_I32_I16: convert("i16", "i32", same),
    V_PACK_B32_F16: { sources: ["u16", "u16"], result: "b32", value: packHalves },
    V_CVT_PK_U16_U32: binary("b32", (a, b) =>
      packHalves(Math.min(a >>> 0, 0xffff), Math.min(b >>> 0, 0xffff)),
    ),
    V_CVT_PK_I16_I32: binary("i32", (a, b) =>
      packHalves(saturate(a, -0x8000, 0x7fff), saturate(b, -0x8000, 0x7fff)),
    ),
    V_SAT_PK_U8_I16: convert(
      "b32",
      "u16",
      (a) => saturate(signExtend(a, 16), 0, 0xff) | (saturate(a >> 16, 0, 0xff) << 8),
    ),
    V_PRNG_B32: unary("b32", nextRandom),
    V_ASHR_PK_I8_I32: shiftingToBytes(-0x80, 0x7f),
    V_ASHR_PK_U8_I32: shiftingToBytes(0, 0xff),
    V_SAD_U8: accumulate(sumOfFields(8, distance)),
    V_SAD_HI_U8: accumulate(sumOfFields(8, distance), 0x10000),
    V_SAD_U16: accumulate(sumOfFields(16, distance)),
    V_SAD_U32: accumulate((a, b) => distance(a >>> 0, b >>> 0)),
    V_MSAD_U8: accumulate(sumOfFields(8, (a, reference) => (reference === 0 ? 0 : distance(a, reference)))),
    V_LERP_U8: ternary("b32", averageBytes),
  };
}
