/** Elements of up to 32 bits that lie packed in a lane's consecutive registers, and may straddle two. */
import type { Row } from "../machine/wave.ts";
import { funnelRight, lowMask } from "../numbers/integers.ts";

/** `bit` counts from the start of `rows[first]`. */
export function readField(
  rows: readonly Row[],
  first: number,
  lane: number,
  bit: number,
  bits: number,
): number {
  const [row, shift] = [first + (bit >> 5), bit & 31];
  const high = shift + bits > 32 ? rows[row + 1][lane] : 0;
  return funnelRight(rows[row][lane], high, shift) & lowMask(bits);
}

export function writeField(
  rows: readonly Row[],
  first: number,
  lane: number,
  bit: number,
  bits: number,
  value: number,
): void {
  const [row, shift] = [first + (bit >> 5), bit & 31];
  const mask = lowMask(bits) << shift;
  rows[row][lane] = (rows[row][lane] & ~mask) | ((value << shift) & mask);
  if (shift + bits > 32) writeField(rows, row + 1, lane, 0, shift + bits - 32, value >>> (32 - shift));
}
