/**
 * A 64-bit value as a sum of products, which shows what two addresses have in common and how one changes in a loop.
 *
 * The sum equals the value modulo 2 to the 64, unless the value is poison. An extension from 32 bits is looked through
 * only where flags or known bits say that the operation under it does not wrap.
 */
import type { Builder } from "../../graph/builder.ts";
import { isExact, signedBits, unsignedBits } from "../../graph/known-bits.ts";
import { isConstant, isSignOf, smallValue } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, integerType, QWORD } from "../../graph/operations.ts";
import type { LikelyBanks } from "../likely-banks.ts";
import type { SimpleLoop } from "./counters.ts";

/** A value of 64 bits, or one of 32 that is extended. */
export interface Factor {
  readonly node: Node;
  readonly signed: boolean;
}

export interface Term {
  /** Equal for terms that differ only in their scale. */
  readonly key: string;
  /** At most two. The constant term has none. */
  readonly factors: readonly Factor[];
  readonly scale: number;
  /** Whether it is also multiplied by the number of rounds that the loop has finished. */
  readonly perRound: boolean;
}

/** In the order of the keys, each of which comes once. */
export type Polynomial = readonly Term[];

const MAX_DEPTH = 12;
const MAX_TERMS = 8;
/** A longer scalar sum is cheaper to take as it is than to build again in 64 bits. */
const MAX_SCALAR_TERMS = 2;
/** Sums of a few such scales are still exact as doubles. */
const MAX_SCALE = 2 ** 44;
/** A vector value this narrow fits an offset of 32 bits after any usual scaling, so it need not be taken apart. */
const SMALL_BITS = 24;

function termOf(factors: readonly Factor[], scale: number, perRound = false): Term {
  const first = nameOf(factors.at(0));
  const second = nameOf(factors.at(1));
  return {
    key: (perRound ? "*" : "") + (first < second ? first + second : second + first),
    factors,
    scale,
    perRound,
  };
}

function nameOf(factor: Factor | undefined): string {
  return factor ? `${factor.node.id}${factor.signed ? "s" : "u"}` : "";
}

function scaled({ key, factors, perRound }: Term, scale: number): Term {
  return { key, factors, scale, perRound };
}

export function constantTerm(value: number): Polynomial {
  return value === 0 ? [] : [termOf([], value)];
}

/** `left + sign * right`. */
export function sumOf(left: Polynomial, right: Polynomial, sign = 1): Polynomial {
  const sum: Term[] = [];
  let next = 0;
  for (const term of right) {
    while (next < left.length && left[next].key < term.key) sum.push(left[next++]);
    const scale = sign * term.scale + (left.at(next)?.key === term.key ? left[next++].scale : 0);
    if (scale !== 0) sum.push(scale === term.scale ? term : scaled(term, scale));
  }
  while (next < left.length) sum.push(left[next++]);
  return sum;
}

export function productOf(left: Polynomial, right: Polynomial): Polynomial | undefined {
  let product: Polynomial = [];
  for (const a of left) {
    for (const b of right) {
      if (a.factors.length + b.factors.length > 2 || (a.perRound && b.perRound)) return undefined;
      const scale = a.scale * b.scale;
      if (Math.abs(scale) > MAX_SCALE) return undefined;
      const term =
        b.key === ""
          ? scaled(a, scale)
          : termOf([...a.factors, ...b.factors], scale, a.perRound || b.perRound);
      product = sumOf(product, [term]);
    }
  }
  return product;
}

/** The same text for the same sum. */
export function textOf(sum: Polynomial): string {
  let text = "";
  for (const { key, scale } of sum) text += `${key}:${scale} `;
  return text;
}

function whole(node: Node, signed: boolean): Polynomial {
  return [termOf([{ node, signed: signed && node.bits === DWORD && node.zeros >= 0 }], 1)];
}

export class Expander {
  private readonly known = new Map<number, Polynomial>();

  /** With `within`, the counters of that loop are given by their start and step, which `plain` finds. */
  constructor(
    private readonly banks: LikelyBanks,
    private readonly within?: { readonly loop: SimpleLoop; readonly plain: Expander },
  ) {}

  /** `signed` tells how a value of 32 bits is extended. */
  expand(node: Node, signed = false, depth = MAX_DEPTH): Polynomial {
    const key = 2 * node.id + (signed ? 1 : 0);
    let sum = this.known.get(key);
    if (!sum) {
      sum = depth > 0 ? this.takeApart(node, signed, depth - 1) : undefined;
      if (!sum || !this.isWorthKeeping(node, sum)) sum = whole(node, signed);
      this.known.set(key, sum);
    }
    return sum;
  }

  private isWorthKeeping(node: Node, sum: Polynomial): boolean {
    if (sum.length > MAX_TERMS || sum.some(({ scale }) => Math.abs(scale) > MAX_SCALE)) return false;
    if (this.banks.isVector(node) || sum.some(({ perRound }) => perRound)) return true;
    return variableTerms(sum) <= MAX_SCALAR_TERMS;
  }

  private takeApart(node: Node, signed: boolean, depth: number): Polynomial | undefined {
    const { op, inputs, bits } = node;
    if (op === "constant") {
      const value = bits === DWORD && !signed ? node.value >>> 0 : smallValue(node);
      return value === undefined ? undefined : constantTerm(value);
    }
    if (op === "phi") return this.counter(node, signed, depth);
    if (op === "pack") {
      const [low, high] = inputs;
      const isSigned = isSignOf(high, low);
      return isSigned || isConstant(high, 0) ? this.expand(low, isSigned, depth) : undefined;
    }
    if (node.type !== integerType(bits)) return undefined;
    if (bits === DWORD && this.banks.isVector(node) && signedBits(node) <= SMALL_BITS) return undefined;
    if (bits === DWORD && !isExact(node, signed ? "signed" : "unsigned")) {
      // Both extensions agree on a value without a sign, so a promise about the other one serves as well.
      return node.zeros < 0 && isExact(node, signed ? "unsigned" : "signed")
        ? this.expand(node, !signed, depth)
        : undefined;
    }
    const operand = (place: number): Polynomial => this.expand(inputs[place], signed, depth);
    switch (op) {
      case "add":
      case "or":
      case "sub":
        return sumOf(operand(0), operand(1), op === "sub" ? -1 : 1);
      case "shl":
        return inputs[1].op === "constant"
          ? productOf(operand(0), constantTerm(2 ** (inputs[1].value & (bits - 1))))
          : undefined;
      case "mul":
        return productOf(operand(0), operand(1));
      default:
        return undefined;
    }
  }

  private counter(phi: Node, signed: boolean, depth: number): Polynomial | undefined {
    if (!this.within || phi.block !== this.within.loop.header) return undefined;
    const { loop, plain } = this.within;
    const back = loop.header.predecessors.indexOf(loop.latch);
    const step = sumOf(plain.expand(phi.inputs[back], signed, depth), whole(phi, signed), -1);
    if (!step.every(({ factors }) => factors.every(({ node }) => loop.isInvariant(node)))) return undefined;
    const steps = step.map(({ factors, scale }) => termOf(factors, scale, true));
    return sumOf(plain.expand(phi.inputs[1 - back], signed, depth), steps);
  }
}

/** The least and the greatest value that known bits allow; they are exact if they are less than 2 to the 32 apart. */
export function rangeOf(sum: Polynomial): readonly [number, number] {
  let least = 0;
  let greatest = 0;
  for (const { factors, scale } of sum) {
    let from = scale;
    let to = scale;
    for (const { node, signed } of factors) {
      const isSigned = signed || unsignedBits(node) === QWORD;
      const past = 2 ** (isSigned ? signedBits(node) - 1 : unsignedBits(node));
      const low = isSigned ? -past : 0;
      const high = past - 1;
      const lowest = Math.min(from * low, from * high, to * low, to * high);
      to = Math.max(from * low, from * high, to * low, to * high);
      from = lowest;
    }
    least += from;
    greatest += to;
  }
  return [least, greatest];
}

/** Computes the sum, in one round if it has terms for each, modulo 2 to the `bits`. It is added to `start`. */
export function buildSum(build: Builder, sum: Polynomial, bits: number, start?: Node): Node {
  const type = integerType(bits);
  const constant = (value: number): Node =>
    bits === QWORD ? build.bigConstant(BigInt(value)) : build.constant(value);
  const resized = ({ node, signed }: Factor): Node =>
    node.bits >= bits ? build.part(node, 0, bits / DWORD) : build.widen(node, signed);
  const add = (total: Node | undefined, value: Node, isNegative = false): Node =>
    total || isNegative ? build.op(isNegative ? "sub" : "add", type, [total ?? constant(0), value]) : value;
  // Terms of one size are scaled together.
  const bySize = new Map<number, Node>();
  for (const { factors, scale } of sum.toSorted((a, b) => b.scale - a.scale)) {
    if (factors.length === 0) continue;
    const product = factors.map(resized).reduce((a, b) => build.op("mul", type, [a, b]));
    const isSubtracted = scale < 0 && bySize.has(-scale);
    const size = isSubtracted ? -scale : scale;
    bySize.set(size, add(bySize.get(size), product, isSubtracted));
  }
  let total = start;
  for (const [size, value] of [...bySize].sort(([a], [b]) => Math.sign(b) - Math.sign(a) || a - b)) {
    const isSubtracted = size < 0 && (total !== undefined || signedBits(value) > DWORD);
    total = add(total, build.op("mul", type, [value, constant(isSubtracted ? -size : size)]), isSubtracted);
  }
  return add(total, constant(sum.find(({ factors }) => factors.length === 0)?.scale ?? 0));
}

/** How many terms it has besides a constant. */
export function variableTerms(sum: Polynomial): number {
  return sum.length - (sum.at(0)?.key === "" ? 1 : 0);
}
