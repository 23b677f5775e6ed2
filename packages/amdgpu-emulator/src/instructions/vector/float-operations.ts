/** The vector unit's operations on floats. The scalar unit's and the packed ones are derived from these. */
import {
  bfloatToBits,
  DOUBLE,
  FLOAT,
  type FloatFormat,
  flushDenormal,
  HALF,
  halfToBits,
  Rounding,
  roundTo,
  roundToEven,
  scaleByPowerOfTwo,
} from "../../numbers/floats.ts";
import {
  cosineOfTurns,
  type DivisionScaling,
  DOUBLE_DIVISION,
  fixQuotient,
  FLOAT_DIVISION,
  fractionalPart,
  frexpExponent,
  frexpMantissa,
  isQuotientScaled,
  maxNumber,
  median,
  minNumber,
  scaleForDivision,
  segmentOfTwoOverPi,
  sineOfTurns,
  unscalingShift,
} from "../../numbers/functions.ts";
import {
  addToOdd,
  directedNarrowFma,
  doubleFma,
  narrowFma,
  neutralZero,
  scaledDoubleFma,
} from "../../numbers/fused.ts";
import { packHalves, saturate, signExtend, unsignedField } from "../../numbers/integers.ts";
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
import { named, orderings } from "./integer-operations.ts";

/** Past this, `ldexp` has taken any half or float out of range, but not out of a double's. */
const NARROW_SHIFT_LIMIT = 500;
const WIDE_SHIFT_LIMIT = 2200;

const ADDING_LITERAL = ["src0", "src1", "imm"];
const MULTIPLYING_LITERAL = ["src0", "imm", "src1"];

function selections(type: Type, format: FloatFormat): Record<string, Operation> {
  const propagating = orderings(Math.min, Math.max, type);
  return {
    ...orderings(minNumber, maxNumber, type),
    MINIMUM: propagating.MIN,
    MAXIMUM: propagating.MAX,
    MINIMUM3: propagating.MIN3,
    MAXIMUM3: propagating.MAX3,
    MINIMUMMAXIMUM: propagating.MINMAX,
    MAXIMUMMINIMUM: propagating.MAXMIN,
    MED3: ternary(type, median),
    TRUNC: unary(type, Math.trunc),
    CEIL: unary(type, Math.ceil),
    FLOOR: unary(type, Math.floor),
    RNDNE: unary(type, roundToEven),
    FREXP_MANT: unary(type, frexpMantissa),
    DIV_FIXUP: ternary(type, (quotient, denominator, numerator) =>
      fixQuotient(quotient, denominator, numerator, format),
    ),
  };
}

function arithmetic(type: Type, format: FloatFormat): Record<string, Operation> {
  const isDouble = format === DOUBLE;
  const add = isDouble ? (a: number, b: number): number => a + b : addToOdd;
  const fused = isDouble
    ? (a: number, b: number, c: number, rounding: number): number => scaledDoubleFma(a, b, c, 0, rounding)
    : directedNarrowFma;
  const subtract: Operation = {
    ...binary(type, (a, b) => add(a, -b)),
    directed: (rounding) => (a, b) => fused(a, 1, -b, rounding),
  };
  const fma: Operation = {
    ...ternary(type, isDouble ? doubleFma : narrowFma),
    directed: (rounding) => (a, b, c) => fused(a, b, c, rounding),
  };
  const limit = isDouble ? WIDE_SHIFT_LIMIT : NARROW_SHIFT_LIMIT;
  // The unit that does these has no denormal floats.
  const approximation = (value: Formula): Operation => ({ ...unary(type, value), flushes: format === FLOAT });
  return {
    ...selections(type, format),
    ADD: { ...binary(type, add), directed: (rounding) => (a, b) => fused(a, 1, b, rounding) },
    SUB: subtract,
    SUBREV: reversed(subtract),
    MUL: {
      ...binary(type, (a, b) => a * b),
      directed: (rounding) => (a, b) => fused(a, b, neutralZero(rounding), rounding),
    },
    FMA: fma,
    FMAC: fma,
    FMAAK: { ...fma, names: ADDING_LITERAL },
    FMAMK: { ...fma, names: MULTIPLYING_LITERAL },
    FRACT: unary(type, (a) => fractionalPart(a, format)),
    LDEXP: {
      sources: [type, format === HALF ? "i16" : "i32"],
      result: type,
      value: (a, shift) => scaleByPowerOfTwo(a, saturate(shift, -limit, limit)),
      directed: isDouble
        ? (rounding): Formula =>
            (a, shift) =>
              scaledDoubleFma(a, 1, neutralZero(rounding), saturate(shift, -limit, limit), rounding)
        : undefined,
    },
    RCP: approximation((a) => 1 / a),
    RSQ: approximation((a) => 1 / Math.sqrt(a)),
    SQRT: approximation(Math.sqrt),
    EXP: approximation((a) => 2 ** a),
    LOG: approximation(Math.log2),
    SIN: unary(type, sineOfTurns),
    COS: unary(type, cosineOfTurns),
  };
}

/** The older multiply-add, which rounds the product and has no denormals. */
export function unfusedSum(a: number, b: number, c: number, format: FloatFormat): number {
  return addToOdd(flushDenormal(roundTo(a * b, format), format), c);
}

function unfused(type: Type, format: FloatFormat): Record<string, Operation> {
  const mad = {
    ...ternary(type, (a, b, c) => unfusedSum(a, b, c, format)),
    flushes: true,
  };
  return {
    MAD: mad,
    MAC: mad,
    MADAK: { ...mad, names: ADDING_LITERAL },
    MADMK: { ...mad, names: MULTIPLYING_LITERAL },
  };
}

function division(
  type: Type,
  scaling: DivisionScaling,
  scaledFma: typeof scaledDoubleFma,
): Record<string, Operation> {
  return {
    DIV_SCALE: {
      ...ternary(type, (value, denominator, numerator) =>
        scaleForDivision(value, denominator, numerator, scaling),
      ),
      flag: (_, denominator, numerator) => isQuotientScaled(denominator, numerator, scaling),
    },
    DIV_FMAS: {
      sources: [type, type, type, "mask"],
      names: ["src0", "src1", "src2", "vcc"],
      result: type,
      value: (a, b, c, isScaled) => scaledFma(a, b, c, isScaled ? unscalingShift(c, scaling) : 0),
      directed: (rounding) => (a, b, c, isScaled) =>
        scaledFma(a, b, c, isScaled ? unscalingShift(c, scaling) : 0, rounding),
    },
  };
}

function truncating(least: number, most: number): (value: number) => number {
  return (value) => saturate(Math.trunc(value), least, most);
}

const toI32 = truncating(-(2 ** 31), 2 ** 31 - 1);
const toU32 = truncating(0, 2 ** 32 - 1);
const toI16 = truncating(-0x8000, 0x7fff);
const toU16 = truncating(0, 0xffff);
const toSignedNorm = (value: number): number => roundToEven(saturate(value, -1, 1) * 0x7fff);
const toUnsignedNorm = (value: number): number => roundToEven(saturate(value, 0, 1) * 0xffff);
const unsigned: Formula = (a) => a >>> 0;

function packing(source: Type, half: (value: number) => number): Operation {
  return { sources: [source, source], result: "b32", value: (a, b) => packHalves(half(a), half(b)) };
}

function fromByte(byte: number): Operation {
  return convert("b32", "f32", (a) => unsignedField(a, 8 * byte, 8));
}

function conversions(): Record<string, Operation> {
  return {
    V_CVT_F64_F32: convert("f32", "f64", same),
    V_CVT_F64_I32: convert("i32", "f64", same),
    V_CVT_F64_U32: convert("b32", "f64", unsigned),
    V_CVT_F32_F64: convert("f64", "f32", same),
    V_CVT_F32_F16: convert("f16", "f32", same),
    V_CVT_F16_F32: convert("f32", "f16", same),
    V_CVT_F32_I32: convert("i32", "f32", same),
    V_CVT_F32_U32: convert("b32", "f32", unsigned),
    V_CVT_F16_I16: convert("i16", "f16", same),
    V_CVT_F16_U16: convert("u16", "f16", same),
    V_CVT_F32_UBYTE0: fromByte(0),
    V_CVT_F32_UBYTE1: fromByte(1),
    V_CVT_F32_UBYTE2: fromByte(2),
    V_CVT_F32_UBYTE3: fromByte(3),
    V_CVT_OFF_F32_I4: convert("b32", "f32", (a) => signExtend(a, 4) / 16),
    V_CVT_I32_F32: convert("f32", "i32", toI32),
    V_CVT_I32_F64: convert("f64", "i32", toI32),
    V_CVT_U32_F32: convert("f32", "b32", toU32),
    V_CVT_U32_F64: convert("f64", "b32", toU32),
    V_CVT_I16_F16: convert("f16", "i16", toI16),
    V_CVT_U16_F16: convert("f16", "u16", toU16),
    V_CVT_FLR_I32_F32: convert("f32", "i32", (a) => toI32(Math.floor(a))),
    V_CVT_RPI_I32_F32: convert("f32", "i32", (a) => toI32(Math.floor(a + 0.5))),
    V_CVT_NORM_I16_F16: convert("f16", "i16", toSignedNorm),
    V_CVT_NORM_U16_F16: convert("f16", "u16", toUnsignedNorm),
    V_CVT_PKRTZ_F16_F32: packing("f32", (a) => halfToBits(a, Rounding.TowardZero)),
    V_CVT_PK_F16_F32: packing("f32", halfToBits),
    V_CVT_PK_BF16_F32: packing("f32", bfloatToBits),
    V_CVT_F32_BF16: convert("u16", "b32", (a) => a << 16),
    V_CVT_PKNORM_I16_F32: packing("f32", toSignedNorm),
    V_CVT_PKNORM_U16_F32: packing("f32", toUnsignedNorm),
    V_CVT_PKNORM_I16_F16: packing("f16", toSignedNorm),
    V_CVT_PKNORM_U16_F16: packing("f16", toUnsignedNorm),
    V_CVT_PK_I16_F32: packing("f32", toI16),
    V_CVT_PK_U16_F32: packing("f32", toU16),
    V_CVT_PK_U8_F32: {
      sources: ["f32", "b32", "b32"],
      result: "b32",
      value: (a, byte, rest) =>
        (rest & ~(0xff << (8 * byte))) | (saturate(roundToEven(a), 0, 0xff) << (8 * byte)),
    },
    V_FREXP_EXP_I16_F16: convert("f16", "i16", frexpExponent),
    V_FREXP_EXP_I32_F32: convert("f32", "i32", frexpExponent),
    V_FREXP_EXP_I32_F64: convert("f64", "i32", frexpExponent),
  };
}

export function floatOperations(): Record<string, Operation> {
  // In these, zero times anything is zero.
  const legacyFma = ternary("f32", (a, b, c) => (a === 0 || b === 0 ? c + 0 : narrowFma(a, b, c)));
  const legacyMad = {
    ...ternary("f32", (a, b, c) => (a === 0 || b === 0 ? c + 0 : unfusedSum(a, b, c, FLOAT))),
    flushes: true,
  };
  return {
    ...named("F16", { ...arithmetic("f16", HALF), ...unfused("f16", HALF) }),
    ...named("F32", {
      ...arithmetic("f32", FLOAT),
      ...unfused("f32", FLOAT),
      ...division("f32", FLOAT_DIVISION, (a, b, c, shift) => narrowFma(a, b, c) * 2 ** shift),
      RCP_IFLAG: arithmetic("f32", FLOAT).RCP,
      MUL_LEGACY: binary("f32", (a, b) => (a === 0 || b === 0 ? 0 : a * b)),
      MAD_LEGACY: legacyMad,
      MAC_LEGACY: legacyMad,
      FMA_LEGACY: legacyFma,
      FMAC_LEGACY: legacyFma,
    }),
    ...named("F64", {
      ...arithmetic("f64", DOUBLE),
      ...division("f64", DOUBLE_DIVISION, (a, b, c, shift, rounding) =>
        shift === 0 && rounding === undefined
          ? doubleFma(a, b, c)
          : scaledDoubleFma(a, b, c, shift, rounding),
      ),
      TRIG_PREOP: { sources: ["f64", "b32"], result: "f64", value: segmentOfTwoOverPi },
    }),
    ...conversions(),
  };
}
