/**
 * The 8-bit floats, with 3 (fp8) or 2 (bf8) bits of fraction. Beside the formats of the Open Compute Project there
 * are AMD's own, which have a bias that is one greater, and their one NaN in place of minus zero.
 * The floats of 6 and 4 bits are built alike, but have neither infinities nor NaNs.
 */
import { exponentOf, FLOAT, type FloatFormat, halfFromBits, powerOfTwo, roundTo } from "./floats.ts";
import { DWORD_RANGE, saturate } from "./integers.ts";

export interface SmallFloat extends FloatFormat {
  readonly bits: number;
  /** Ignores the bits above its own. */
  readonly decode: (bits: number) => number;
  /** Rounds to nearest. What is too large becomes infinite, or else NaN, or else the largest value. */
  readonly encode: (value: number) => number;
}

type Family = "fnuz" | "ocp" | "finite";

function smallFloat(exponentBits: number, fractionBits: number, family: Family): SmallFloat {
  const sign = 1 << (exponentBits + fractionBits);
  const allOnes = sign - 1;
  const bias = 2 ** (exponentBits - 1) - Number(family !== "fnuz");
  const decode = (bits: number): number => {
    // This one is the upper byte of a half.
    if (family === "ocp" && fractionBits === 2) return halfFromBits(bits << 8);
    const size = bits & allOnes;
    if (family === "ocp" ? size === allOnes : family === "fnuz" && size === 0 && bits & sign) return NaN;
    const field = size >> fractionBits;
    const digits = field === 0 ? size : (size & ((1 << fractionBits) - 1)) + (1 << fractionBits);
    return (bits & sign ? -1 : 1) * digits * powerOfTwo(Math.max(field, 1) - bias - fractionBits);
  };
  const sizes = Array.from({ length: sign }, (_, bits) => decode(bits));
  const largest = Math.max(...sizes.filter(Number.isFinite));
  const format: FloatFormat = { fractionBits, bias, smallestNormal: 2 ** (1 - bias), largest };
  const encode = (value: number): number => {
    const found = sizes.indexOf(Math.abs(roundTo(value, format)));
    if (found < 0 && family !== "finite") return family === "ocp" ? allOnes : sign;
    const size = found < 0 ? allOnes : found;
    return value < 0 || Object.is(value, -0) ? (family !== "fnuz" || size > 0 ? sign : 0) | size : size;
  };
  return { ...format, bits: 1 + exponentBits + fractionBits, decode, encode };
}

/** Each format has a table of its values, so it is made once and not for each instruction. */
const madeFormats: Partial<Record<Family, Readonly<Record<string, SmallFloat>>>> = {};

/** By the names that instructions have for them. `kind` is that of the 8-bit ones. */
export function smallFloats(kind: "none" | "fnuz" | "ocp"): Readonly<Record<string, SmallFloat>> {
  const family = kind === "ocp" ? kind : "fnuz";
  return (madeFormats[family] ??= {
    FP8: smallFloat(4, 3, family),
    BF8: smallFloat(5, 2, family),
    FP6: smallFloat(2, 3, "finite"),
    BF6: smallFloat(3, 2, "finite"),
    FP4: smallFloat(2, 1, "finite"),
  });
}

/** A scale is the byte that a float has for its exponent. */
export function scaleFromBits(bits: number): number {
  return (bits & 0xff) === 0xff ? NaN : powerOfTwo((bits & 0xff) - FLOAT.bias);
}

/** Keeps a finite value from overflowing. */
export function withinRange(value: number, { largest }: FloatFormat): number {
  return Number.isFinite(value) ? saturate(value, -largest, largest) : value;
}

/** Adds `random` as a fraction of the last place, and rounds toward zero. The result may be out of range. */
export function roundStochastically(
  value: number,
  { bias, fractionBits }: FloatFormat,
  random: number,
): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const unit = powerOfTwo(Math.max(exponentOf(value), 1 - bias) - fractionBits);
  return Math.sign(value) * Math.floor(Math.abs(value) / unit + (random >>> 0) / DWORD_RANGE) * unit;
}

/** One step of the hardware's shift register for random numbers. */
export function nextRandom(random: number): number {
  return (random << 1) ^ (random >> 31 ? 197 : 0);
}
