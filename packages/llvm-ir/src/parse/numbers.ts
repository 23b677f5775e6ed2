/** The bit patterns of numerals. `undefined` means that the numeral is no value of the type. */
import type { IrFloatType } from "../model/types.ts";

const DOUBLE_FRACTION_BITS = 52;
const DOUBLE_EXPONENT_MASK = 0x7ff;
const DOUBLE_BIAS = 1023;
const FRACTION_BITS: Readonly<Record<string, number | undefined>> = { half: 10, bfloat: 7, float: 23 };
/** The letter after `0x` that marks a bit pattern of each format. */
const HEX_FORMATS: Readonly<Record<string, string | undefined>> = {
  H: "half",
  R: "bfloat",
  K: "x86_fp80",
  L: "fp128",
  M: "ppc_fp128",
};
const WORD_DIGITS = 16;

export function integerBits(numeral: string | number, width: number): bigint | undefined {
  if (typeof numeral === "number" || /^-?\d+$/.test(numeral)) return BigInt.asUintN(width, BigInt(numeral));
  if (!/^[us]0x[\da-f]+$/i.test(numeral)) return undefined;
  const bits = BigInt(numeral.slice(1));
  return BigInt.asUintN(width, numeral.startsWith("s") ? BigInt.asIntN(bits.toString(2).length, bits) : bits);
}

export function floatBits(numeral: string, type: IrFloatType): bigint | undefined {
  const marked = /^0x([HRKLM])([\da-fA-F]+)$/.exec(numeral);
  if (marked) return HEX_FORMATS[marked[1]] === type.format ? markedBits(marked[2], type) : undefined;
  const double = doubleBits(numeral);
  if (double === undefined || type.format === "double") return double;
  const fractionBits = FRACTION_BITS[type.format];
  return fractionBits === undefined ? undefined : narrow(double, type.bits, fractionBits);
}

/** The formats of two words are written low word first. */
function markedBits(digits: string, { bits }: IrFloatType): bigint {
  const isTwoWords = bits === 128 && digits.length === 2 * WORD_DIGITS;
  return BigInt.asUintN(
    bits,
    BigInt(`0x${isTwoWords ? digits.slice(WORD_DIGITS) + digits.slice(0, WORD_DIGITS) : digits}`),
  );
}

function doubleBits(numeral: string): bigint | undefined {
  if (/^0x[\da-fA-F]{1,16}$/.test(numeral)) return BigInt(numeral);
  if (!/^[-+]?\d+\.\d*(?:[eE][-+]?\d+)?$/.test(numeral)) return undefined;
  return new BigUint64Array(Float64Array.of(Number(numeral)).buffer)[0];
}

/** The same value in a narrower format, if that holds it exactly. */
function narrow(double: bigint, width: number, fractionBits: number): bigint | undefined {
  const exponentMask = (1 << (width - 1 - fractionBits)) - 1;
  const wideExponent = Number(double >> BigInt(DOUBLE_FRACTION_BITS)) & DOUBLE_EXPONENT_MASK;
  let fraction = BigInt.asUintN(DOUBLE_FRACTION_BITS, double);
  let exponent = wideExponent - DOUBLE_BIAS + (exponentMask >> 1);
  let dropped = DOUBLE_FRACTION_BITS - fractionBits;
  if (wideExponent === DOUBLE_EXPONENT_MASK) exponent = exponentMask;
  else if (exponent >= exponentMask) return undefined;
  else if (exponent <= 0) {
    if (wideExponent > 0) fraction |= 1n << BigInt(DOUBLE_FRACTION_BITS);
    dropped += 1 - exponent;
    exponent = 0;
  }
  if (BigInt.asUintN(dropped, fraction) !== 0n) return undefined;
  const sign = double >> 63n;
  return (
    (sign << BigInt(width - 1)) | (BigInt(exponent) << BigInt(fractionBits)) | (fraction >> BigInt(dropped))
  );
}
