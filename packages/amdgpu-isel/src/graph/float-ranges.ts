/**
 * What is known of an f32's value, by interval arithmetic over the few operations before it.
 *
 * A range holds in every denormal mode and rounding mode, and of poison too: it rests on no flag.
 */
import { floatValue } from "./float-bits.ts";
import { signedBits, unsignedBits } from "./known-bits.ts";
import type { Node } from "./node.ts";
import { DWORD } from "./operations.ts";

export interface FloatRange {
  /** Unless it is a NaN, the value lies between these. */
  readonly low: number;
  readonly high: number;
  /** Unless it is zero, its magnitude is at least this. */
  readonly least: number;
  readonly mayBeNaN: boolean;
}

export const SMALLEST_NORMAL = { f16: 2 ** -14, f32: 2 ** -126, f64: 2 ** -1022 } as const;
export const LARGEST = { f16: 65504, f32: (2 - 2 ** -23) * 2 ** 127, f64: Number.MAX_VALUE } as const;

const ANY: FloatRange = { low: -Infinity, high: Infinity, least: 0, mayBeNaN: true };
const MAX_DEPTH = 5;
/** Covers one rounding, and the error of the hardware's approximations. */
const SLACK = 2 ** -20;
/** A sum that is not zero keeps this much of a term, even if that is an unrounded product. */
const CANCELLATION = 2 ** -50;

export function floatRange(node: Node, depth = MAX_DEPTH): FloatRange {
  const { op, type, inputs } = node;
  if (op === "constant") {
    const value = floatValue("f32", node.value);
    return Number.isNaN(value) ? ANY : flushed(value, value, Math.abs(value) || Infinity, false);
  }
  if (op === "fpext" && type === "f16") return { ...ANY, least: SMALLEST_NORMAL.f16 * 2 ** -10 };
  if (depth === 0 || (type !== "f32" && op !== "select")) return ANY;
  const input = (place: number): FloatRange => floatRange(inputs[place], depth - 1);
  switch (op) {
    case "sitofp":
    case "uitofp":
      return ofInteger(inputs[0], op === "sitofp");
    case "select":
      return union(input(1), input(2));
    case "fcanonicalize":
      return input(0);
    case "fneg":
      return negative(input(0));
    case "fabs":
      return absolute(input(0));
    case "fadd":
      return sum(input(0), input(1));
    case "fmul":
    case "fma": {
      const first = input(0);
      const product = inputs[0] === inputs[1] ? absolute(times(first, first)) : times(first, input(1));
      return op === "fma" ? sum(product, input(2)) : product;
    }
    case "fmax":
      return greater(input(0), input(1));
    case "fmin":
      return negative(greater(negative(input(0)), negative(input(1))));
    case "ffloor":
    case "fceil":
    case "ftrunc":
    case "frint": {
      const { low, high, mayBeNaN } = input(0);
      return { low: Math.floor(low), high: Math.ceil(high), least: 1, mayBeNaN };
    }
    case "sqrt":
      return rounded(0, Math.sqrt(Math.max(0, input(0).high)), 2 ** -75, true);
    case "exp2":
      return { ...ANY, low: 0 };
    case "sin":
    case "cos":
      return rounded(-1, 1, 0, true);
    default:
      return ANY;
  }
}

export function greatestMagnitude({ low, high }: FloatRange): number {
  return Math.max(-low, high);
}

function leastMagnitude({ low, high }: FloatRange): number {
  return Math.max(0, low, -high);
}

/** A denormal may be taken for zero. */
function flushed(low: number, high: number, least: number, mayBeNaN: boolean): FloatRange {
  return {
    low: low < SMALLEST_NORMAL.f32 ? Math.min(low, 0) : low,
    high: high > -SMALLEST_NORMAL.f32 ? Math.max(high, 0) : high,
    least: Math.max(least, low, -high),
    mayBeNaN,
  };
}

/** From the bounds of an exact result. */
function rounded(low: number, high: number, least: number, mayBeNaN: boolean): FloatRange {
  const above = (bound: number): number => {
    if (bound < 0) return Math.max(bound * (1 - SLACK), -LARGEST.f32);
    const raised = bound === 0 ? 0 : Math.max(bound * (1 + SLACK), SMALLEST_NORMAL.f32);
    return raised <= LARGEST.f32 ? raised : Infinity;
  };
  const floor = least < SMALLEST_NORMAL.f32 ? 0 : Math.min(least * (1 - SLACK), LARGEST.f32);
  const range = flushed(-above(-low), above(high), floor, mayBeNaN);
  return range.least < SMALLEST_NORMAL.f32 ? { ...range, least: 0 } : range;
}

function ofInteger(value: Node, isSigned: boolean): FloatRange {
  const bits = unsignedBits(value);
  if (!isSigned || bits < DWORD) return { low: 0, high: 2 ** bits, least: 1, mayBeNaN: false };
  const bound = 2 ** (signedBits(value) - 1);
  return { low: -bound, high: bound, least: 1, mayBeNaN: false };
}

function union(a: FloatRange, b: FloatRange): FloatRange {
  return {
    low: Math.min(a.low, b.low),
    high: Math.max(a.high, b.high),
    least: Math.min(a.least, b.least),
    mayBeNaN: a.mayBeNaN || b.mayBeNaN,
  };
}

function negative(range: FloatRange): FloatRange {
  return { ...range, low: -range.high, high: -range.low };
}

function absolute(range: FloatRange): FloatRange {
  return { ...range, low: leastMagnitude(range), high: greatestMagnitude(range) };
}

/** Where one input is a NaN, the result may be the other. */
function greater(a: FloatRange, b: FloatRange): FloatRange {
  const both = union(a, b);
  const low = Math.max(both.low, a.mayBeNaN ? -Infinity : a.low, b.mayBeNaN ? -Infinity : b.low);
  return flushed(low, both.high, both.least, both.mayBeNaN);
}

function mayGiveNaN(a: FloatRange, b: FloatRange): boolean {
  return a.mayBeNaN || b.mayBeNaN || greatestMagnitude(union(a, b)) === Infinity;
}

/** A bound that is infinity less infinity is a NaN, which `rounded` takes for no bound. */
function sum(a: FloatRange, b: FloatRange): FloatRange {
  const term = Math.max(Math.min(a.least, b.least), leastMagnitude(a), leastMagnitude(b));
  return rounded(a.low + b.low, a.high + b.high, term * CANCELLATION, mayGiveNaN(a, b));
}

function times(a: FloatRange, b: FloatRange): FloatRange {
  const corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high].map((each) => each || 0);
  return rounded(Math.min(...corners), Math.max(...corners), a.least * b.least || 0, mayGiveNaN(a, b));
}
