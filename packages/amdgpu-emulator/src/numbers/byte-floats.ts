/**
 * The 8-bit floats, with 3 (fp8) or 2 (bf8) bits of fraction. Beside the formats of the Open Compute Project there
 * are AMD's own, which have a bias that is one greater, and their one NaN in place of minus zero.
 */
import { type FloatFormat, halfFromBits, isNegative, powerOfTwo, roundTo } from "./floats.ts";

export interface ByteFloat {
  readonly decode: (bits: number) => number;
  /** Rounds to nearest. What is too large becomes infinite, or NaN in a format without infinities. */
  readonly encode: (value: number) => number;
}

const SIGN = 0x80;
const ALL_ONES = 0x7f;

function byteFloat(fractionBits: number, isOpenCompute: boolean): ByteFloat {
  const bias = 2 ** (6 - fractionBits) - Number(isOpenCompute);
  const nan = isOpenCompute ? ALL_ONES : SIGN;
  const decode = (bits: number): number => {
    // This one is the upper byte of a half.
    if (isOpenCompute && fractionBits === 2) return halfFromBits(bits << 8);
    const size = bits & ALL_ONES;
    if ((isOpenCompute ? size : bits & 0xff) === nan) return NaN;
    const field = size >> fractionBits;
    const digits = field === 0 ? size : (size & ((1 << fractionBits) - 1)) + (1 << fractionBits);
    return (bits & SIGN ? -1 : 1) * digits * powerOfTwo(Math.max(field, 1) - bias - fractionBits);
  };
  const sizes = Array.from({ length: SIGN }, (_, bits) => decode(bits));
  const largest = Math.max(...sizes.filter(Number.isFinite));
  const format: FloatFormat = { fractionBits, bias, smallestNormal: 2 ** (1 - bias), largest };
  const encode = (value: number): number => {
    const size = sizes.indexOf(Math.abs(roundTo(value, format)));
    if (size < 0) return nan;
    return isNegative(value) && (isOpenCompute || size > 0) ? SIGN | size : size;
  };
  return { decode, encode };
}

/** By the names that instructions have for them. */
export function byteFloats(kind: "none" | "fnuz" | "ocp"): Readonly<Record<string, ByteFloat>> {
  return { FP8: byteFloat(3, kind === "ocp"), BF8: byteFloat(2, kind === "ocp") };
}
