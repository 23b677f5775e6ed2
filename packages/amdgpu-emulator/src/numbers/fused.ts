/**
 * Fused multiply-add, rounded once.
 *
 * A sum that is "rounded to odd" has its last bit set whenever it is inexact. Rounding it again, in any
 * direction, to a format at least two bits narrower gives what rounding the exact sum would. That settles
 * halves and floats, whose products are exact doubles. For doubles, the product is split into two exact
 * parts and the small terms are added to odd. Near the ends of the range, big integers take over.
 */
import {
  DOUBLE,
  doubleFromBits,
  doubleHighBits,
  doubleLowBits,
  exponentOf,
  Rounding,
  scaleByPowerOfTwo,
  significandOf,
} from "./floats.ts";

/** Multiplying by this splits a double into two halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;
/** Factors between these sizes neither overflow nor lose a digit of their product's small part. */
const SAFE_SMALLEST = 2 ** -400;
const SAFE_LARGEST = 2 ** 400;
const SMALLEST_DOUBLE_EXPONENT = 1 - DOUBLE.bias - DOUBLE.fractionBits;
/** How the size of a negative number is rounded, for each direction. */
const MIRRORED = [Rounding.Nearest, Rounding.Down, Rounding.Up, Rounding.TowardZero];

/** What rounding took from `sum`, which is `a + b`. */
function errorOfSum(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

export function addToOdd(a: number, b: number): number {
  const sum = a + b;
  const error = errorOfSum(a, b, sum);
  if (error === 0 || !Number.isFinite(sum)) return sum;
  const low = doubleLowBits(sum);
  if (low & 1) return sum;
  const high = doubleHighBits(sum);
  if (error > 0 === sum > 0) return doubleFromBits(low + 1, high);
  return doubleFromBits(low - 1, low === 0 ? high - 1 : high);
}

/** For halves and floats. The caller rounds the result to its format. */
export function narrowFma(a: number, b: number, c: number): number {
  return addToOdd(a * b, c);
}

/** The same. Terms that cancel give a negative zero when rounding is downward. */
export function directedNarrowFma(a: number, b: number, c: number, rounding: number): number {
  return rounding === Rounding.Down ? -narrowFma(-a, b, -c) : narrowFma(a, b, c);
}

/** The zero whose addition changes nothing, not even the sign of another zero. */
export function neutralZero(rounding: number): number {
  return rounding === Rounding.Down ? 0 : -0;
}

function upperHalf(value: number): number {
  const spread = value * SPLITTER;
  return spread - (spread - value);
}

function isSafe(value: number): boolean {
  const size = Math.abs(value);
  return size > SAFE_SMALLEST && size < SAFE_LARGEST;
}

export function doubleFma(a: number, b: number, c: number): number {
  if (!isSafe(a) || !isSafe(b) || !(c === 0 || isSafe(c))) return scaledDoubleFma(a, b, c, 0);
  const product = a * b;
  const aUpper = upperHalf(a);
  const bUpper = upperHalf(b);
  const aLower = a - aUpper;
  const bLower = b - bUpper;
  const productError = aUpper * bUpper - product + aUpper * bLower + aLower * bUpper + aLower * bLower;
  const sum = c + product;
  return sum + addToOdd(errorOfSum(c, product, sum), productError);
}

function digitsOf(value: number): bigint {
  return value === 0 ? 0n : BigInt(significandOf(value) * 2 ** DOUBLE.fractionBits);
}

/** `(a * b + c) * 2 ** shift`, rounded once. */
export function scaledDoubleFma(
  a: number,
  b: number,
  c: number,
  shift: number,
  rounding: number = Rounding.Nearest,
): number {
  if (a === 0 || b === 0 || !Number.isFinite(a) || !Number.isFinite(b))
    return scaleByPowerOfTwo(directedNarrowFma(a, b, c, rounding), shift);
  if (!Number.isFinite(c)) return c;
  const productUnit = exponentOf(a) + exponentOf(b) - 2 * DOUBLE.fractionBits;
  const addendUnit = c === 0 ? productUnit : exponentOf(c) - DOUBLE.fractionBits;
  const unit = Math.min(productUnit, addendUnit);
  const sum =
    ((digitsOf(a) * digitsOf(b)) << BigInt(productUnit - unit)) + (digitsOf(c) << BigInt(addendUnit - unit));
  if (sum === 0n) return -neutralZero(rounding);
  return sum < 0n
    ? -roundedDouble(-sum, unit + shift, MIRRORED[rounding])
    : roundedDouble(sum, unit + shift, rounding);
}

/** `digits * 2 ** unit`, which is positive, as a double. */
function roundedDouble(digits: bigint, unit: number, rounding: number): number {
  const excess = digits.toString(2).length - (DOUBLE.fractionBits + 1);
  const dropped = Math.max(excess, SMALLEST_DOUBLE_EXPONENT - unit, 0);
  const last = 1n << BigInt(dropped);
  const truncates = rounding === Rounding.Down || rounding === Rounding.TowardZero;
  const toNearest = (last - 1n + ((digits / last) & 1n)) / 2n;
  const carry = truncates ? 0n : rounding === Rounding.Up ? last - 1n : toNearest;
  const value = scaleByPowerOfTwo(Number((digits + carry) / last), unit + dropped);
  return truncates ? Math.min(value, DOUBLE.largest) : value;
}
