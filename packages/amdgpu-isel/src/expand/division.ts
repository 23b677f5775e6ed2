/**
 * Integer division, for which the hardware has no instruction.
 *
 * A constant divisor becomes a multiplication, after Granlund and Montgomery. Any other gets a float
 * estimate of its reciprocal that errs low, which Newton's method refines in integers until the
 * quotient is at most two too small.
 */
import type { Builder } from "../graph/builder.ts";
import { assumeAtMost, signedBits, unsignedBits } from "../graph/known-bits.ts";
import { bigValue, constantOf, isConstant } from "../graph/match.ts";
import type { Node } from "../graph/node.ts";
import { DWORD, FAST_FACTOR_BITS, integerType, QWORD, type Arithmetic } from "../graph/operations.ts";
import { withBits } from "../graph/simplify/demanded.ts";
import { Floats } from "./float-builder.ts";
import { multiplyHigh64, signOf, withSign } from "./multiword.ts";

export interface Division {
  readonly signed: boolean;
  readonly remainder: boolean;
  /** Whether the remainder is known to be 0. */
  readonly exact?: boolean;
}

/** Up to this many bits of the dividend, a float quotient is never too large, and at most one too small. */
const FLOAT_DIVISION_BITS = 20;
/** Just under 2 to the 32 and to the 64, so that the error of the hardware's reciprocal cannot make the estimate high. */
const SCALE_32 = 2 ** 32 - 2 ** 9;
const SCALE_64 = 2 ** 64 - 2 ** 42;
/** Directed rounding adds to that error, so then the estimate starts lower, and is refined once more. */
const DIRECTED_MARGIN = 1 - 2 ** -20;
const CORRECTIONS = 2;

/** Operations on integers of one width. */
class Integers {
  constructor(
    readonly build: Builder,
    readonly bits: number,
  ) {}

  op(op: Arithmetic, a: Node | bigint, b: Node | bigint): Node {
    return this.build.op(op, integerType(this.bits), [this.lift(a), this.lift(b)]);
  }

  shift(op: "lshr" | "ashr", value: Node, by: number): Node {
    return this.op(op, value, this.build.constant(by));
  }

  high(a: Node, b: Node | bigint, signed: boolean): Node {
    if (this.bits === QWORD) return multiplyHigh64(this.build, a, this.lift(b), signed);
    return this.op(signed ? "mulHighSigned" : "mulHighUnsigned", a, b);
  }

  lift(value: Node | bigint): Node {
    if (typeof value !== "bigint") return value;
    return this.bits === DWORD
      ? this.build.constant(Number(BigInt.asIntN(DWORD, value)))
      : this.build.bigConstant(value);
  }
}

export function divide(build: Builder, a: Node, b: Node, division: Division): Node {
  const arms = a.op === "constant" ? constantArms(build, b) : undefined;
  if (arms)
    return build.select(arms[0], divide(build, a, arms[1], division), divide(build, a, arms[2], division));
  const signed = division.signed && Math.max(unsignedBits(a), unsignedBits(b)) === a.bits;
  const width = signed ? Math.max(signedBits(a), signedBits(b)) : Math.max(unsignedBits(a), unsignedBits(b));
  // The most negative dword over -1 needs a bit more.
  if (a.bits === QWORD && width + (signed ? 1 : 0) <= DWORD)
    return build.widen(divide(build, build.part(a, 0), build.part(b, 0), { ...division, signed }), signed);
  const integers = new Integers(build, a.bits);
  if (!signed) return divideWithoutSign(integers, a, b, { ...division, signed });
  if (isKnownDivisor(b)) return divideByConstant(integers, a, bigValue(b), division);
  // A dword holds the magnitude of any signed dword.
  const narrow = width <= DWORD && a.bits === QWORD ? new Integers(build, DWORD) : integers;
  const magnitude = (value: Node): Node => {
    const own = build.part(value, 0, narrow.bits / DWORD);
    if (unsignedBits(own) < own.bits) return own;
    return own.bits === DWORD
      ? narrow.op("smax", own, narrow.op("sub", 0n, own))
      : withSign(build, [own], signOf(build, own))[0];
  };
  const size = divideUnsigned(narrow, magnitude(a), magnitude(b), division.remainder, signedBits(a));
  const sign = signOf(build, division.remainder ? a : integers.op("xor", a, b));
  return withSign(build, [narrow === integers ? size : build.widen(size, false)], sign)[0];
}

function isKnownDivisor(node: Node): boolean {
  return node.op === "constant" && bigValue(node) !== 0n;
}

function divideWithoutSign(integers: Integers, a: Node, b: Node, division: Division): Node {
  const firstNew = integers.build.graph.nodeCount;
  const result = isKnownDivisor(b)
    ? divideByConstant(integers, a, bigValue(b), division)
    : (divideByShift(integers, a, b, division) ?? divideUnsigned(integers, a, b, division.remainder));
  // Known bits cannot follow the steps to a remainder. An older node is also used where the divisor may be 0.
  if (division.remainder && result.bits === DWORD && result.block && result.id >= firstNew)
    assumeAtMost(result, 2 ** Math.min(unsignedBits(a), unsignedBits(b)) - 1);
  return result;
}

/** By a power of two that is shifted left. A divisor of 0 is undefined behaviour, so its bit has not been lost. */
function divideByShift(integers: Integers, a: Node, b: Node, { remainder }: Division): Node | undefined {
  if (b.op !== "shl" || b.type !== integerType(a.bits) || b.inputs[0].op !== "constant") return undefined;
  const first = bigValue(b.inputs[0]);
  if (first <= 0n || !isPowerOfTwo(first)) return undefined;
  return remainder
    ? integers.op("and", a, integers.op("add", b, -1n))
    : integers.op("lshr", a, integers.build.int("add", b.inputs[1], bitLength(first) - 1));
}

/** The condition and the two values of a choice between constants, of which one of 64 bits has a select for each half. */
export function constantArms(build: Builder, value: Node): readonly [Node, Node, Node] | undefined {
  const halves = value.op === "pack" ? value.inputs : [value];
  const condition = halves.find(({ op }) => op === "select")?.inputs[0];
  // A choice of -1 or 0 by one bit has become that bit's extension.
  const bit = condition?.op === "ne" && isConstant(condition.inputs[1], 0) ? condition.inputs[0] : undefined;
  const isSignOfBit = (half: Node): boolean =>
    constantOf(half, "signExtend") === 1 &&
    bit !== undefined &&
    unsignedBits(bit) === 1 &&
    withBits(bit, 1) === half.inputs[0];
  const [ifTrue, ifFalse] = [1, 2].map((place) =>
    halves.map((half) => {
      if (isSignOfBit(half)) return build.constant(place === 1 ? -1 : 0);
      return half.op === "select" && half.inputs[0] === condition ? half.inputs[place] : half;
    }),
  );
  const areConstant = [...ifTrue, ...ifFalse].every(({ op }) => op === "constant");
  return condition && areConstant ? [condition, build.pack(ifTrue), build.pack(ifFalse)] : undefined;
}

function divideUnsigned(
  integers: Integers,
  a: Node,
  b: Node,
  remainder: boolean,
  width = unsignedBits(a),
): Node {
  const { build } = integers;
  const isSmall = integers.bits === DWORD && width <= FLOAT_DIVISION_BITS;
  // A divisor that is larger than a small dividend gives 0, so the product needs only the bits of a fast one.
  const factor = (value: Node): Node => (isSmall ? build.extend(value, FAST_FACTOR_BITS, false) : value);
  let quotient = isSmall ? floatQuotient(build, a, b) : integers.high(a, reciprocal(integers, b), false);
  let rest = integers.op("sub", a, integers.op("mul", factor(quotient), factor(b)));
  for (let round = 0; round < (isSmall ? 1 : CORRECTIONS); round++) {
    const isShort = integers.op("uge", rest, b);
    quotient = build.select(isShort, integers.op("add", quotient, 1n), quotient);
    // Where the subtraction wraps, it gives the larger number.
    const reduced = integers.op("sub", rest, b);
    rest =
      remainder && a.bits === DWORD
        ? integers.op("umin", rest, reduced)
        : build.select(isShort, reduced, rest);
  }
  return remainder ? rest : quotient;
}

function floatQuotient(build: Builder, a: Node, b: Node): Node {
  const floats = new Floats(build, "f32");
  return floats.op(
    "fptoui",
    floats.op("fmul", floats.op("uitofp", a), floats.op("rcp", floats.op("uitofp", b))),
  );
}

/** Nearly 2 to the width over the divisor, and never more. */
function reciprocal(integers: Integers, divisor: Node): Node {
  const { build } = integers;
  const floats = new Floats(build, "f32");
  const negative = integers.op("sub", 0n, divisor);
  const refine = (estimate: Node): Node =>
    integers.op("add", estimate, integers.high(estimate, integers.op("mul", negative, estimate), false));
  const low = floats.op("uitofp", build.part(divisor, 0));
  const { changesMode } = build.graph;
  const margin = changesMode ? DIRECTED_MARGIN : 1;
  const finish = (estimate: Node): Node => refine(changesMode ? refine(estimate) : estimate);
  if (integers.bits === DWORD)
    return finish(
      floats.op("fptoui", floats.op("fmul", floats.op("rcp", low), Math.fround(SCALE_32 * margin))),
    );
  const whole = floats.op("fma", floats.op("uitofp", build.part(divisor, 1)), 2 ** DWORD, low);
  const estimate = floats.op("fmul", floats.op("rcp", whole), Math.fround(SCALE_64 * margin));
  const high = floats.op("ftrunc", floats.op("fmul", estimate, 2 ** -DWORD));
  const halves = [floats.op("fma", high, -(2 ** DWORD), estimate), high].map((each) =>
    floats.op("fptoui", each),
  );
  return finish(refine(build.pack(halves)));
}

function divideByConstant(
  integers: Integers,
  a: Node,
  constant: bigint,
  { signed, remainder, exact }: Division,
): Node {
  const divisor = signed ? constant : BigInt.asUintN(integers.bits, constant);
  if (remainder && !signed && isPowerOfTwo(divisor)) return integers.op("and", a, divisor - 1n);
  const size = divisor < 0n ? -divisor : divisor;
  const magnitude =
    exact && !remainder
      ? exactQuotient(integers, a, size, signed)
      : signed
        ? signedQuotient(integers, a, size)
        : unsignedQuotient(integers, a, size);
  if (remainder) return integers.op("sub", a, integers.op("mul", magnitude, size));
  return divisor < 0n ? integers.op("sub", 0n, magnitude) : magnitude;
}

function isPowerOfTwo(value: bigint): boolean {
  return (value & (value - 1n)) === 0n;
}

function bitLength(value: bigint): number {
  return value.toString(2).length;
}

/** An odd number has an inverse modulo the width, and each round of Newton's method doubles its right bits. */
function exactQuotient(integers: Integers, a: Node, divisor: bigint, signed: boolean): Node {
  const twos = bitLength(divisor & -divisor) - 1;
  const odd = divisor >> BigInt(twos);
  let inverse = odd;
  for (let right = 1; right < integers.bits; right *= 2)
    inverse = BigInt.asUintN(integers.bits, inverse * (2n - odd * inverse));
  return integers.op("mul", integers.shift(signed ? "ashr" : "lshr", a, twos), inverse);
}

/** The least shift at which the rounded-up reciprocal is right for every dividend below 2 to the `dividendBits`. */
function magicNumber(divisor: bigint, bits: number, dividendBits: number): { factor: bigint; shift: number } {
  for (let shift = 0; ; shift++) {
    const scale = 1n << BigInt(bits + shift);
    const factor = scale / divisor + 1n;
    if ((factor * divisor - scale) << BigInt(dividendBits) <= scale) return { factor, shift };
  }
}

function unsignedQuotient(integers: Integers, a: Node, divisor: bigint): Node {
  if (isPowerOfTwo(divisor)) return integers.shift("lshr", a, bitLength(divisor) - 1);
  // For a small dividend, the whole product fits 32 bits, and its factors 24.
  const small = magicNumber(divisor, 0, unsignedBits(a));
  if (unsignedBits(a) + bitLength(small.factor) <= DWORD && small.shift < DWORD)
    return integers.shift("lshr", integers.op("mul", a, small.factor), small.shift);
  const { factor, shift } = magicNumber(divisor, integers.bits, unsignedBits(a));
  const product = integers.high(a, factor, false);
  if (bitLength(factor) <= integers.bits) return integers.shift("lshr", product, shift);
  // The factor has one bit too many, which adds `a` once more. Halving first keeps that sum in range.
  const halfSum = integers.op("add", integers.shift("lshr", integers.op("sub", a, product), 1), product);
  return integers.shift("lshr", halfSum, shift - 1);
}

function signedQuotient(integers: Integers, a: Node, divisor: bigint): Node {
  const { bits } = integers;
  if (divisor === 1n) return a;
  if (isPowerOfTwo(divisor)) {
    const twos = bitLength(divisor) - 1;
    const bias = integers.shift("lshr", signOf(integers.build, a), bits - twos);
    return integers.shift("ashr", integers.op("add", a, bias), twos);
  }
  const { factor, shift } = magicNumber(divisor, bits, signedBits(a) - 1);
  const product = integers.high(a, factor, true);
  const floor = integers.shift(
    "ashr",
    bitLength(factor) < bits ? product : integers.op("add", product, a),
    shift,
  );
  return integers.op("add", floor, integers.shift("lshr", a, bits - 1));
}
