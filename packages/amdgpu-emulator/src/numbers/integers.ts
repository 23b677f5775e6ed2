/** Integer arithmetic on dwords. A 64-bit value is a low and a high dword, and each is computed by itself. */

export const DWORD_RANGE = 2 ** 32;

/** Exact below 2 ** 53, where every valid address is. */
export function joinDwords(low: number, high: number): number {
  return (high >>> 0) * DWORD_RANGE + (low >>> 0);
}

export function highDword(value: number): number {
  return Math.floor(value / DWORD_RANGE);
}

export function wideValue(low: number, high: number): bigint {
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}

export function dwordOf(value: bigint, dword: number): number {
  return Number(BigInt.asIntN(32, value >> BigInt(32 * dword)));
}

export function saturate(value: number, least: number, most: number): number {
  return Number.isNaN(value) ? 0 : Math.min(Math.max(value, least), most);
}

export function signExtend(value: number, bits: number): number {
  return (value << (32 - bits)) >> (32 - bits);
}

/** For up to 32 bits. */
export function lowMask(bits: number): number {
  return bits >= 32 ? -1 : ~(-1 << bits);
}

export function unsignedField(value: number, offset: number, bits: number): number {
  return (value >>> offset) & lowMask(bits);
}

export function signedField(value: number, offset: number, bits: number): number {
  return bits === 0 ? 0 : signExtend(value >> offset, Math.min(bits, 32));
}

export function packHalves(low: number, high: number): number {
  return (low & 0xffff) | (high << 16);
}

export function carryOf(a: number, b: number, carry = 0): number {
  return (a >>> 0) + (b >>> 0) + carry >= DWORD_RANGE ? 1 : 0;
}

export function borrowOf(a: number, b: number, borrow = 0): number {
  return (b >>> 0) + borrow > a >>> 0 ? 1 : 0;
}

export function unsignedProductHigh(a: number, b: number): number {
  const lower = Math.floor(((a >>> 0) * (b & 0xffff)) / 0x10000);
  return (((a >>> 0) * (b >>> 16) + lower) / 0x10000) | 0;
}

export function signedProductHigh(a: number, b: number): number {
  return (unsignedProductHigh(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0)) | 0;
}

export function countOnes(value: number): number {
  let count = 0;
  for (let rest = value | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export function reverseBits(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((value >>> bit) & 1);
  return reversed;
}

/** -1 if there is no one. So also for the next three. */
export function trailingZeros(value: number): number {
  return 31 - Math.clz32(value & -value);
}

export function leadingZeros(value: number): number {
  return value === 0 ? -1 : Math.clz32(value);
}

export function wideTrailingZeros(low: number, high: number): number {
  return low !== 0 ? trailingZeros(low) : trailingZeros(high) | 32;
}

export function wideLeadingZeros(low: number, high: number): number {
  return high !== 0 ? leadingZeros(high) : leadingZeros(low) | 32;
}

/** The low dword of a 64-bit value that is shifted right by less than 32. */
export function funnelRight(low: number, high: number, shift: number): number {
  return (shift & 31) === 0 ? low : (low >>> shift) | (high << -shift);
}

type WideShift = (low: number, high: number, shift: number) => number;

/** The low and the high dword of each 64-bit shift. Only the count's low six bits matter. */
export const WIDE_SHIFTS: Readonly<Record<"left" | "right" | "arithmetic", readonly [WideShift, WideShift]>> =
  {
    left: [
      (low, _, shift) => (shift & 32 ? 0 : low << shift),
      (low, high, shift) => (shift & 32 ? low << shift : (high << shift) | ((low >>> 1) >>> ~shift)),
    ],
    right: [
      (low, high, shift) => (shift & 32 ? high >>> shift : funnelRight(low, high, shift)),
      (_, high, shift) => (shift & 32 ? 0 : high >>> shift),
    ],
    arithmetic: [
      (low, high, shift) => (shift & 32 ? high >> shift : funnelRight(low, high, shift)),
      (_, high, shift) => high >> (shift & 32 ? 31 : shift),
    ],
  };

/** Scrambles a dword, so that neighbouring inputs give unrelated outputs. */
export function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return second ^ (second >>> 16);
}
