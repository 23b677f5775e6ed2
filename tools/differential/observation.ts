/** What a run leaves behind, and when two such things count as the same. */
import {
  bfloatFromBits,
  BFLOAT,
  DOUBLE,
  doubleFromBits,
  FLOAT,
  floatFromBits,
  type FloatFormat,
  HALF,
  halfFromBits,
  highDword,
  IMAGE_BASE,
} from "@wavesmith/amdgpu-emulator/internal";
import type { FloatKind } from "./subject.ts";

export type SpaceName = "global" | "lds" | "image";

/** Where some dwords are stored. */
export type Home =
  | { readonly space: SpaceName; readonly address: number }
  | { readonly space: "scratch"; readonly address: number; readonly wave: number; readonly lane: number };

export interface Observation {
  readonly dwords: Int32Array;
  /** The floats that they may hold. */
  readonly floats: readonly FloatKind[];
  /** Whether they are known to be of that type. */
  readonly isTyped?: boolean;
  readonly name: (index: number) => string;
  readonly home?: Home;
}

/** `exact` wants the same bits. `tolerant` lets floats differ by `TOLERANCES`. */
export type Strictness = "exact" | "tolerant";

/** As a share of the larger value. */
const TOLERANCES: Readonly<Record<FloatKind, number>> = {
  bfloat: 2 ** -4,
  half: 2 ** -7,
  float: 2 ** -12,
  double: 2 ** -36,
};
/** Inputs are near 1, so a small value in memory is likely a difference of larger ones, and is judged as if it were this. */
const CANCELLATION_FLOOR = 2 ** -4;

const FORMATS: Readonly<Record<FloatKind, FloatFormat>> = {
  half: HALF,
  bfloat: BFLOAT,
  float: FLOAT,
  double: DOUBLE,
};
/** The top bits of the NaN that arithmetic gives, without its sign. */
const PLAIN_NANS: Readonly<Record<FloatKind, number>> = {
  half: 0x7e00,
  bfloat: 0x7fc0,
  float: 0x7fc00000,
  double: 0x7ff80000,
};

interface Reading {
  readonly value: number;
  readonly top: number;
}

/** The floats of a kind that lie in or across a dword. */
function readings(dwords: Int32Array, index: number, kind: FloatKind): Reading[] {
  const dword = dwords[index];
  if (kind === "float") return [{ value: floatFromBits(dword), top: dword & 0x7fffffff }];
  if (kind === "double")
    return [
      { value: doubleFromBits(dwords[index & ~1], dwords[index | 1]), top: dwords[index | 1] & 0x7fffffff },
    ];
  return [dword, dword >> 16].map((bits) => ({
    value: (kind === "half" ? halfFromBits : bfloatFromBits)(bits),
    top: bits & 0x7fff,
  }));
}

/** Memory has no types, and small integers look like denormals, as negative ones look like NaNs. Neither is excused there. */
function areNear(a: Reading, b: Reading, kind: FloatKind, isTyped: boolean): boolean {
  const { smallestNormal } = FORMATS[kind];
  if (Number.isNaN(a.value) && Number.isNaN(b.value))
    return isTyped || a.top === b.top || [a.top, b.top].includes(PLAIN_NANS[kind]);
  if (a.value === b.value) return true;
  const sizes = [Math.abs(a.value), Math.abs(b.value)];
  if (!sizes.every(Number.isFinite)) return false;
  if (!isTyped && sizes.some((size) => size !== 0 && size < smallestNormal)) return false;
  return (
    Math.abs(a.value - b.value) <=
    TOLERANCES[kind] * Math.max(...sizes, isTyped ? smallestNormal : CANCELLATION_FLOOR)
  );
}

/** The two code objects lay out their code and variables differently. */
function pointsIntoProgram(dwords: Int32Array, index: number): boolean {
  return (
    dwords.at(index + 1) === highDword(IMAGE_BASE) &&
    dwords[index] >>> 0 >= SMALLEST_PROGRAM_ADDRESS &&
    dwords[index] >>> 0 < LARGEST_PROGRAM_ADDRESS
  );
}

const SMALLEST_PROGRAM_ADDRESS = 2 ** 9;
const LARGEST_PROGRAM_ADDRESS = 2 ** 26;

export function agreeAt(
  expected: Observation,
  actual: Observation,
  index: number,
  strictness: Strictness,
): boolean {
  const [a, b] = [expected.dwords, actual.dwords];
  if (
    a[index] === b[index] ||
    (index % 2 === 0 && pointsIntoProgram(a, index) && pointsIntoProgram(b, index))
  )
    return true;
  if (strictness === "exact") return false;
  return expected.floats.some((kind) => {
    const others = readings(b, index, kind);
    return readings(a, index, kind).every((reading, part) =>
      areNear(reading, others[part], kind, expected.isTyped === true),
    );
  });
}

/** With a tolerance, a printed fraction may also differ by one in its last digit. */
function printsAlike(expected: string, actual: string): boolean {
  const [wanted, got] = [expected, actual].map((line) => line.split(/(-?\d+\.\d+(?:e[-+]\d+)?)/i));
  const isNear = (word: string, other: string): boolean => {
    const [digits, exponent = "0"] = word.split(/e/i);
    const lastPlace = 10 ** (Number(exponent) - digits.split(".")[1].length);
    return (
      Math.abs(Number(word) - Number(other)) < 1.5 * lastPlace + TOLERANCES.float * Math.abs(Number(word))
    );
  };
  return (
    wanted.length === got.length &&
    wanted.every((word, at) => word === got[at] || (at % 2 === 1 && isNear(word, got[at])))
  );
}

/** The first line that two runs print differently. */
export function printedDifference(
  expected: string,
  actual: string,
  strictness: Strictness,
): string | undefined {
  const [wanted, got] = [expected, actual].map((text) => text.split(/(?<=\n)/));
  for (let line = 0; line < Math.max(wanted.length, got.length); line++) {
    const [a, b] = [wanted, got].map((lines) => lines.at(line) ?? "");
    if (a !== b && !(strictness === "tolerant" && printsAlike(a, b)))
      return `line ${line + 1} of what they print\n  reference ${JSON.stringify(a)}\n  candidate ${JSON.stringify(b)}`;
  }
  return undefined;
}
