/** What each atomic makes of the value in memory. Values are unsigned, and the caller wraps the result. */
import {
  bfloatFromBits,
  bfloatToBits,
  doubleFromBits,
  doubleHighBits,
  doubleLowBits,
  floatFromBits,
  floatToBits,
  halfFromBits,
  halfToBits,
} from "../../numbers/floats.ts";
import { maxNumber, minNumber } from "../../numbers/functions.ts";
import { dwordOf, packHalves, wideValue } from "../../numbers/integers.ts";
import type { Table } from "../behaviour.ts";

type Update = (old: bigint, data: bigint, more: bigint, bits: number) => bigint;

export interface Atomic {
  readonly dwords: number;
  readonly update: Update;
}

function toFloat(value: bigint, bits: number): number {
  return bits === 32
    ? floatFromBits(dwordOf(value, 0))
    : doubleFromBits(dwordOf(value, 0), dwordOf(value, 1));
}

function onFloats(combine: (a: number, b: number) => number): Update {
  return (old, data, _, bits) => {
    const result = combine(toFloat(old, bits), toFloat(data, bits));
    return bits === 32
      ? BigInt(floatToBits(result))
      : wideValue(doubleLowBits(result), doubleHighBits(result));
  };
}

function addPairs(decode: (bits: number) => number, encode: (value: number) => number): Update {
  return (old, data) => {
    const [a, b] = [dwordOf(old, 0), dwordOf(data, 0)];
    return BigInt(packHalves(encode(decode(a) + decode(b)), encode(decode(a >> 16) + decode(b >> 16))));
  };
}

const UPDATES: Table<Update> = {
  SWAP: (_, data) => data,
  CMPSWAP: (old, data, expected) => (old === expected ? data : old),
  CMPST: (old, expected, data) => (old === expected ? data : old),
  ADD: (old, data) => old + data,
  SUB: (old, data) => old - data,
  RSUB: (old, data) => data - old,
  CSUB: (old, data) => (old >= data ? old - data : 0n),
  COND_SUB: (old, data) => (old >= data ? old - data : old),
  INC: (old, limit) => (old >= limit ? 0n : old + 1n),
  DEC: (old, limit) => (old === 0n || old > limit ? limit : old - 1n),
  AND: (old, data) => old & data,
  OR: (old, data) => old | data,
  XOR: (old, data) => old ^ data,
  MSKOR: (old, mask, data) => (old & ~mask) | data,
  UMIN: (old, data) => (data < old ? data : old),
  UMAX: (old, data) => (data > old ? data : old),
  SMIN: (old, data, _, bits) => (BigInt.asIntN(bits, data) < BigInt.asIntN(bits, old) ? data : old),
  SMAX: (old, data, _, bits) => (BigInt.asIntN(bits, data) > BigInt.asIntN(bits, old) ? data : old),
  FADD: onFloats((a, b) => a + b),
  FMIN: onFloats(minNumber),
  FMAX: onFloats(maxNumber),
  FCMPSWAP: (old, data, expected, bits) => (toFloat(old, bits) === toFloat(expected, bits) ? data : old),
  FCMPST: (old, expected, data, bits) => (toFloat(old, bits) === toFloat(expected, bits) ? data : old),
  PK_ADD_F16: addPairs(halfFromBits, halfToBits),
  PK_ADD_BF16: addPairs(bfloatFromBits, bfloatToBits),
};

/** The names that LDS and images have for them. */
const SYNONYMS: Table<string> = {
  WRXCHG: "SWAP",
  CMPSTORE: "CMPSWAP",
  SUB_CLAMP: "CSUB",
  ADD_FLT: "FADD",
  MIN_FLT: "FMIN",
  MAX_FLT: "FMAX",
};
/** A type's letter, and the letter that it puts before the update's name. */
const PREFIXES: Table<string> = { F: "F", I: "S", U: "U" };

const NAME = /^(?:DS|[A-Z]+_ATOMIC)_(.*?)(?:_([BUIF])(32|64)|_(X2))?$/;

export function atomicNamed(operation: string): Atomic | undefined {
  const match = NAME.exec(operation.replace("_RTN", ""));
  if (!match) return undefined;
  const name = SYNONYMS[match[1]] ?? match[1];
  const update = UPDATES[`${PREFIXES[match[2]] ?? ""}${name}`] ?? UPDATES[name];
  return update && { update, dwords: match[3] === "64" || match[4] === "X2" ? 2 : 1 };
}
