/** A finite double's size in C's four styles. The digits are exact, and a tie rounds to even, as in glibc. */
import { DOUBLE, exponentOf, scaleByPowerOfTwo } from "../numbers/floats.ts";

const DEFAULT_PRECISION = 6;
/** `%g` writes an exponent for anything below ten to this power. */
const LEAST_PLAIN_EXPONENT = -4;
const HEX_DIGITS = DOUBLE.fractionBits / 4;

/** The value is `digits * 2 ** (exponent - 52)`. */
function binaryParts(size: number): { digits: bigint; exponent: number } {
  const exponent = size === 0 ? 0 : Math.max(exponentOf(size), 1 - DOUBLE.bias);
  return { digits: BigInt(scaleByPowerOfTwo(size, DOUBLE.fractionBits - exponent)), exponent };
}

/** The integer that is nearest to `size * 10 ** tens * 2 ** twos`. */
function scaled(size: number, tens: number, twos = 0): bigint {
  const { digits, exponent } = binaryParts(size);
  const shift = exponent - DOUBLE.fractionBits + twos;
  const factor = (sign: number): bigint =>
    (10n ** BigInt(Math.max(sign * tens, 0))) << BigInt(Math.max(sign * shift, 0));
  const [numerator, denominator] = [digits * factor(1), factor(-1)];
  const quotient = numerator / denominator;
  return 2n * (numerator % denominator) + (quotient & 1n) > denominator ? quotient + 1n : quotient;
}

function withPoint(digits: string, places: number): string {
  const padded = digits.padStart(places + 1, "0");
  return `${padded.slice(0, padded.length - places)}.${padded.slice(padded.length - places)}`;
}

function fixed(size: number, places: number): string {
  return withPoint(scaled(size, places).toString(), places);
}

/** The power of ten of the first digit, once the value is rounded to so many places after it. */
function decimalExponent(size: number, places: number): number {
  if (size === 0) return 0;
  let exponent = Math.floor(Math.log10(size)) - 1;
  while (scaled(size, places - exponent).toString().length > places + 1) exponent++;
  return exponent;
}

function signed(exponent: number, digits: number): string {
  return (exponent < 0 ? "-" : "+") + String(Math.abs(exponent)).padStart(digits, "0");
}

function scientific(size: number, places: number): string {
  const exponent = decimalExponent(size, places);
  return `${withPoint(scaled(size, places - exponent).toString(), places)}e${signed(exponent, 2)}`;
}

function general(size: number, digits: number): string {
  const exponent = decimalExponent(size, digits - 1);
  const isPlain = exponent >= LEAST_PLAIN_EXPONENT && exponent < digits;
  return isPlain ? fixed(size, digits - 1 - exponent) : scientific(size, digits - 1);
}

function hexadecimal(size: number, places: number): string {
  const { exponent } = binaryParts(size);
  return `${withPoint(scaled(size, 0, 4 * places - exponent).toString(16), places)}p${signed(exponent, 1)}`;
}

/** `style` is `f`, `e`, `g` or `a`. With `isAlternate`, which is the flag `#`, there is always a point. */
export function floatText(
  size: number,
  style: string,
  precision: number | undefined,
  isAlternate: boolean,
): string {
  const places = precision ?? (style === "a" ? HEX_DIGITS : DEFAULT_PRECISION);
  const styles: Record<string, () => string> = {
    f: () => fixed(size, places),
    e: () => scientific(size, places),
    g: () => general(size, Math.max(places, 1)),
    a: () => hexadecimal(size, places),
  };
  const [mantissa, ...exponent] = styles[style]().split(style === "a" ? /(p)/ : /(e)/);
  const dropsZeros = style === "g" ? !isAlternate : style === "a" && precision === undefined;
  const kept = dropsZeros ? mantissa.replace(/(?<!0)0+$/, "") : mantissa;
  return (isAlternate ? kept : kept.replace(/\.$/, "")) + exponent.join("");
}
