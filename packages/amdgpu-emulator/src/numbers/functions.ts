/** The hardware's helpers for division, trigonometry and taking floats apart. */
import {
  DOUBLE,
  exponentField,
  exponentOf,
  FLOAT,
  type FloatFormat,
  isNegative,
  roundToEven,
  scaleByPowerOfTwo,
  significandOf,
} from "./floats.ts";

/** How `v_div_scale` keeps the steps of a division clear of denormals and overflow. */
export interface DivisionScaling {
  readonly format: FloatFormat;
  /** Operands are scaled by this power of two. */
  readonly shift: number;
  /** A quotient is near overflow when the exponents differ by this much. */
  readonly hugeGap: number;
  /** A numerator is tiny up to this exponent field. */
  readonly tinyField: number;
}

export const FLOAT_DIVISION: DivisionScaling = { format: FLOAT, shift: 64, hugeGap: 96, tinyField: 23 };
export const DOUBLE_DIVISION: DivisionScaling = { format: DOUBLE, shift: 128, hugeGap: 768, tinyField: 53 };

/** By how many shifts the numerator and the denominator are scaled. */
function divisionShifts(
  denominator: number,
  numerator: number,
  scaling: DivisionScaling,
): readonly [number, number] {
  const { format } = scaling;
  const numeratorField = exponentField(numerator, format);
  if (numeratorField - exponentField(denominator, format) >= scaling.hugeGap) return [0, 1];
  if (Math.abs(denominator) < format.smallestNormal) return [1, 1];
  const isQuotientDenormal = Math.abs(numerator / denominator) < format.smallestNormal;
  if (Math.abs(1 / denominator) < format.smallestNormal) return isQuotientDenormal ? [0, -1] : [-1, -1];
  if (isQuotientDenormal) return [1, 0];
  return numeratorField <= scaling.tinyField ? [1, 1] : [0, 0];
}

export function scaleForDivision(
  value: number,
  denominator: number,
  numerator: number,
  scaling: DivisionScaling,
): number {
  if (numerator === 0 || denominator === 0) return NaN;
  const shifts = divisionShifts(denominator, numerator, scaling);
  return scaleByPowerOfTwo(value, scaling.shift * shifts[value === denominator ? 1 : 0]);
}

/** Whether scaling changed the quotient, so that `v_div_fmas` must change it back. */
export function isQuotientScaled(denominator: number, numerator: number, scaling: DivisionScaling): boolean {
  if (numerator === 0 || denominator === 0) return false;
  const shifts = divisionShifts(denominator, numerator, scaling);
  return shifts[0] !== shifts[1];
}

/** The power of two that undoes the scaling: a large quotient was made smaller, and a small one larger. */
export function unscalingShift(quotient: number, { shift }: DivisionScaling): number {
  return Math.abs(quotient) >= 1 ? shift : -shift;
}

/** Gives a quotient its sign, and settles the cases that the iteration cannot. */
export function fixQuotient(
  quotient: number,
  denominator: number,
  numerator: number,
  format: FloatFormat,
): number {
  const isOrdinary =
    numerator !== 0 && denominator !== 0 && Number.isFinite(numerator) && Number.isFinite(denominator);
  if (!isOrdinary) return numerator / denominator;
  const sign = isNegative(numerator) === isNegative(denominator) ? 1 : -1;
  const gap = exponentField(numerator, format) - exponentField(denominator, format);
  if (gap < -(format.bias + format.fractionBits)) return sign * 0;
  return sign * (Number.isNaN(quotient) ? Infinity : Math.abs(quotient));
}

export function frexpMantissa(value: number): number {
  return value === 0 || !Number.isFinite(value) ? value : significandOf(value) / 2;
}

export function frexpExponent(value: number): number {
  return value === 0 || !Number.isFinite(value) ? 0 : exponentOf(value) + 1;
}

/** Always less than 1. */
export function fractionalPart(value: number, { fractionBits }: FloatFormat): number {
  return Math.min(value - Math.floor(value), 1 - 2 ** -(fractionBits + 1));
}

/** The sine of an angle in whole turns, exact at the quarters. */
export function sineOfTurns(turns: number): number {
  if (turns === 0) return turns;
  const angle = turns - roundToEven(turns);
  const folded = Math.abs(angle) > 0.25 ? Math.sign(angle) * 0.5 - angle : angle;
  return Math.sin(2 * Math.PI * folded);
}

export function cosineOfTurns(turns: number): number {
  return sineOfTurns(0.25 - Math.abs(turns - roundToEven(turns)));
}

/** How many bits of 2/π the hardware holds. */
const TWO_OVER_PI_BITS = 1201;
const SEGMENT_BITS = 53;
const SEGMENT_MASK = 31;
/** Past this exponent field, the leading bits of 2/π only add whole turns, and are skipped. */
const SKIPPING_FIELD = 1077;
/** From this exponent field, a segment is scaled up so as not to be denormal. */
const RESCALING_FIELD = 1968;
const RESCALING_SHIFT = 128;

let twoOverPi: bigint | undefined;

/** By Machin's formula, with some bits to spare. */
function computeTwoOverPi(): bigint {
  const one = 1n << BigInt(TWO_OVER_PI_BITS + 64);
  const arctangentOfInverse = (n: bigint): bigint => {
    let sum = 0n;
    for (let power = one / n, k = 1n; power !== 0n; power /= -n * n, k += 2n) sum += power / k;
    return sum;
  };
  const pi = 16n * arctangentOfInverse(5n) - 4n * arctangentOfInverse(239n);
  return ((2n * one) << BigInt(TWO_OVER_PI_BITS)) / pi;
}

/** The 53 bits of 2/π that reducing `value` needs as its part number `segment`. */
export function segmentOfTwoOverPi(value: number, segment: number): number {
  twoOverPi ??= computeTwoOverPi();
  const field = exponentField(value, DOUBLE);
  const end = ((segment & SEGMENT_MASK) + 1) * SEGMENT_BITS + Math.max(field - SKIPPING_FIELD, 0);
  const digits = BigInt.asUintN(SEGMENT_BITS, twoOverPi >> BigInt(TWO_OVER_PI_BITS - end));
  return scaleByPowerOfTwo(Number(digits), (field >= RESCALING_FIELD ? RESCALING_SHIFT : 0) - end);
}

/** The bits of `v_cmp_class`'s mask. A negative value's bit mirrors the positive one's. */
const FloatClass = {
  SignallingNan: 0,
  QuietNan: 1,
  Zero: 6,
  Denormal: 7,
  Normal: 8,
  Infinite: 9,
  Mirror: 11,
} as const;

/**
 * Whether a float is of a class in `mask`. `top` is its upper bits, with the sign at bit 31, and `rest` any
 * bits below those.
 */
export function isOfClass(top: number, rest: number, { bias }: FloatFormat, mask: number): boolean {
  const fullField = 2 * bias + 1;
  const fractionBits = Math.clz32(fullField) - 1;
  const field = (top >>> fractionBits) & fullField;
  const hasFraction = ((top & ((1 << fractionBits) - 1)) | rest) !== 0;
  let bit: number = FloatClass.Normal;
  if (field === 0) bit = hasFraction ? FloatClass.Denormal : FloatClass.Zero;
  else if (field === fullField && !hasFraction) bit = FloatClass.Infinite;
  else if (field === fullField) {
    const isQuiet = (top >>> (fractionBits - 1)) & 1;
    return ((mask >>> (isQuiet ? FloatClass.QuietNan : FloatClass.SignallingNan)) & 1) !== 0;
  }
  return ((mask >>> (top < 0 ? FloatClass.Mirror - bit : bit)) & 1) !== 0;
}

/** The minimum that prefers a number to a NaN. */
export function minNumber(a: number, b: number): number {
  if (Number.isNaN(a)) return b;
  return Number.isNaN(b) ? a : Math.min(a, b);
}

export function maxNumber(a: number, b: number): number {
  return -minNumber(-a, -b);
}

export function median(a: number, b: number, c: number): number {
  const middle = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  return Number.isNaN(middle) ? minNumber(minNumber(a, b), c) : middle;
}
