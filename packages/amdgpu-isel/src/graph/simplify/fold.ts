/** Integer operations on constants. */
import { bigValue } from "../match.ts";
import type { Node } from "../node.ts";
import { DWORD, LOW_HALF, QWORD, type Operation } from "../operations.ts";

type Fold = (a: number, b: number, c: number) => number;

const FOLDS: Partial<Record<Operation, Fold>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  lshr: (a, b) => a >>> b,
  ashr: (a, b) => a >> b,
  smin: (a, b) => Math.min(a, b),
  smax: (a, b) => Math.max(a, b),
  umin: (a, b) => Math.min(a >>> 0, b >>> 0),
  umax: (a, b) => Math.max(a >>> 0, b >>> 0),
  mulHighSigned: (a, b) => Number((BigInt(a) * BigInt(b)) >> 32n),
  mulHighUnsigned: (a, b) => Number((BigInt(a >>> 0) * BigInt(b >>> 0)) >> 32n),
  funnelRight: (high, low, by) => (by % DWORD === 0 ? low : (high << -by) | (low >>> by)),
  signExtend: (a, bits) => (a << -bits) >> -bits,
  countOnes: (a) => (a >>> 0).toString(2).replaceAll("0", "").length,
  firstOneFromTop: (a) => (a === 0 ? -1 : Math.clz32(a)),
  firstOneFromBottom: (a) => (a === 0 ? -1 : DWORD - 1 - Math.clz32(a & -a)),
  reverseBytes: (a) => (a << 24) | ((a & 0xff00) << 8) | ((a >>> 8) & 0xff00) | (a >>> 24),
  packHalves: (low, high) => (low & LOW_HALF) | (high << 16),
};

const WIDE_FOLDS: Partial<Record<Operation, (a: bigint, b: bigint) => bigint>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  shl: (a, b) => a << (b & 63n),
  lshr: (a, b) => BigInt.asUintN(QWORD, a) >> (b & 63n),
  ashr: (a, b) => a >> (b & 63n),
};

export function fold({ op, inputs }: Pick<Node, "op" | "inputs">): number | undefined {
  return FOLDS[op]?.(inputs[0].value, inputs.at(1)?.value ?? 0, inputs.at(2)?.value ?? 0);
}

export function foldWide({ op, inputs }: Node): bigint | undefined {
  return WIDE_FOLDS[op]?.(bigValue(inputs[0]), bigValue(inputs[1]));
}
