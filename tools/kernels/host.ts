/** Arithmetic for the host's answers. It shares no code with the compiler or the emulator. */

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** Sets each element from its index. */
export function fill<Value>(
  out: { length: number; [at: number]: Value },
  valueAt: (at: number) => Value,
): void {
  for (let at = 0; at < out.length; at++) out[at] = valueAt(at);
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The piece of an array that the group or wave of this number owns. */
export function piece<Piece>(
  whole: { subarray(from: number, to: number): Piece },
  index: number,
  size: number,
): Piece {
  return whole.subarray(index * size, (index + 1) * size);
}

function rotateLeft(word: number, by: number): number {
  return ((word << by) | (word >>> -by)) >>> 0;
}

/** `mix` of prelude.h. */
export function mix(hash: number, word: number): number {
  return (Math.imul(rotateLeft(hash, 5) ^ word, 0x01000193) + 7) >>> 0;
}

export function mixAll(words: Iterable<number>, start = 0): number {
  let hash = start;
  for (const word of words) hash = mix(hash, word);
  return hash;
}

export function countOnes(value: bigint | number): number {
  return value.toString(2).replaceAll("0", "").length;
}

export function u64(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}

const HALF_FRACTIONS = 1024;
const HALF_BIAS = 15;
const HALF_SIGN = 0x8000;

/** The bits of the nearest half, ties to even. The value must be within a half's range. */
export function toHalf(value: number): number {
  const magnitude = Math.abs(value);
  let exponent = 1 - HALF_BIAS;
  while (magnitude >= 2 ** (exponent + 1)) exponent++;
  const steps = (magnitude / 2 ** exponent) * HALF_FRACTIONS;
  const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  const sign = value < 0 || Object.is(value, -0) ? HALF_SIGN : 0;
  return sign | ((exponent + HALF_BIAS - 1) * HALF_FRACTIONS + rounded);
}

/** The value of a finite half. */
export function fromHalf(bits: number): number {
  const exponent = Math.floor((bits % HALF_SIGN) / HALF_FRACTIONS);
  const fraction = (bits % HALF_FRACTIONS) / HALF_FRACTIONS + Math.min(exponent, 1);
  return (bits & HALF_SIGN ? -fraction : fraction) * 2 ** (Math.max(exponent, 1) - HALF_BIAS);
}

export function roundToHalf(value: number): number {
  return fromHalf(toHalf(value));
}
