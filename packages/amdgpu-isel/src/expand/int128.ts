/** Integers of 128 bits, each as its low and its high 64. */
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { DWORD, QWORD, UNSIGNED_FORM, type Arithmetic, type IntegerPredicate } from "../graph/operations.ts";

type Words = readonly Node[];

const WIDTH = 128;

function wide(build: Builder, op: Arithmetic, a: Node, b: Node): Node {
  return build.op(op, "i64", [a, b]);
}

function bitOf(build: Builder, condition: Node): Node {
  return build.widen(build.select(condition, build.constant(1), build.constant(0)), false);
}

/** All ones if it is negative, and otherwise 0. */
export function signOf(build: Builder, word: Node): Node {
  const sign = build.int("ashr", build.part(word, word.bits / DWORD - 1), DWORD - 1);
  return word.bits === DWORD ? sign : build.pack([sign, sign]);
}

export function add128(build: Builder, a: Words, b: Words): Words {
  const low = wide(build, "add", a[0], b[0]);
  return [
    low,
    wide(build, "add", wide(build, "add", a[1], b[1]), bitOf(build, wide(build, "ult", low, a[0]))),
  ];
}

export function subtract128(build: Builder, a: Words, b: Words): Words {
  const borrow = bitOf(build, wide(build, "ult", a[0], b[0]));
  return [wide(build, "sub", a[0], b[0]), wide(build, "sub", wide(build, "sub", a[1], b[1]), borrow)];
}

/** Negates an integer of one word or two where `sign`, from `signOf`, is all ones. */
export function withSign(build: Builder, words: Words, sign: Node): Words {
  const type = sign.bits === DWORD ? "i32" : "i64";
  const flipped = words.map((word) => build.op("xor", type, [word, sign]));
  return words.length === 1
    ? [build.op("sub", type, [flipped[0], sign])]
    : subtract128(build, flipped, [sign, sign]);
}

export function multiplyHigh64(build: Builder, a: Node, b: Node, signed: boolean): Node {
  const half = (value: Node, index: number): Node => build.widen(build.part(value, index), false);
  const product = (i: number, j: number): Node => wide(build, "mul", half(a, i), half(b, j));
  const lowest = build.widen(build.int("mulHighUnsigned", build.part(a, 0), build.part(b, 0)), false);
  const middle = wide(build, "add", product(1, 0), lowest);
  const other = wide(build, "add", product(0, 1), half(middle, 0));
  const high = wide(build, "add", wide(build, "add", product(1, 1), half(middle, 1)), half(other, 1));
  if (!signed) return high;
  // Read as unsigned, a negative factor is too large by 2 to the 64.
  const excess = (value: Node, factor: Node): Node => wide(build, "and", signOf(build, value), factor);
  return wide(build, "sub", wide(build, "sub", high, excess(a, b)), excess(b, a));
}

export function multiply128(build: Builder, a: Words, b: Words): Words {
  const crossed = wide(build, "add", wide(build, "mul", a[0], b[1]), wide(build, "mul", a[1], b[0]));
  return [
    wide(build, "mul", a[0], b[0]),
    wide(build, "add", multiplyHigh64(build, a[0], b[0], false), crossed),
  ];
}

export function shift128(
  build: Builder,
  op: "shl" | "lshr" | "ashr",
  [low, high]: Words,
  amount: Node,
): Words {
  const [source, sink] = op === "shl" ? [low, high] : [high, low];
  const back = op === "shl" ? "lshr" : "shl";
  // In two steps, as one shift by 64 would be one by 0.
  const crossing = wide(build, back, wide(build, back, source, build.constant(1)), build.not(amount));
  const merged = wide(build, "or", wide(build, op === "shl" ? "shl" : "lshr", sink, amount), crossing);
  const shifted = wide(build, op, source, amount);
  const isFar = build.int("ne", build.int("and", amount, QWORD), 0);
  const fill = op === "ashr" ? signOf(build, high) : build.constant64(0, 0);
  const results = [build.select(isFar, fill, shifted), build.select(isFar, shifted, merged)];
  return op === "shl" ? results : results.reverse();
}

export function compare128(build: Builder, predicate: IntegerPredicate, a: Words, b: Words): Node {
  const low = wide(build, UNSIGNED_FORM[predicate] ?? predicate, a[0], b[0]);
  const high = wide(build, predicate, a[1], b[1]);
  if (predicate === "eq" || predicate === "ne")
    return build.op(predicate === "eq" ? "and" : "or", "bool", [low, high]);
  return build.select(wide(build, "eq", a[1], b[1]), low, high);
}

export function divide128(
  build: Builder,
  a: Words,
  b: Words,
  { signed, remainder }: { signed: boolean; remainder: boolean },
): Words {
  if (!signed) return longDivision(build, a, b)[remainder ? 1 : 0];
  const [signA, signB] = [signOf(build, a[1]), signOf(build, b[1])];
  const [quotient, rest] = longDivision(build, withSign(build, a, signA), withSign(build, b, signB));
  return remainder
    ? withSign(build, rest, signA)
    : withSign(build, quotient, wide(build, "xor", signA, signB));
}

/** One bit each time round a loop. The dividend's bits leave at the top as the quotient's come in at the bottom. */
function longDivision(build: Builder, dividend: Words, divisor: Words): [quotient: Words, remainder: Words] {
  const zero = build.constant64(0, 0);
  const one = build.constant(1);
  const [loop, after] = [build.graph.addBlock(), build.graph.addBlock()];
  build.jump(loop);
  build.block = loop;
  const [bits, rest] = [0, 1].map(() => [build.phi(loop, QWORD), build.phi(loop, QWORD)]);
  const count = build.phi(loop, DWORD);

  const doubled = shift128(build, "shl", rest, one);
  const grown = [
    wide(build, "or", doubled[0], wide(build, "lshr", bits[1], build.constant(QWORD - 1))),
    doubled[1],
  ];
  const fits = compare128(build, "uge", grown, divisor);
  const reduced = subtract128(build, grown, divisor);
  const nextRest = grown.map((word, place) => build.select(fits, reduced[place], word));
  const moved = shift128(build, "shl", bits, one);
  const nextBits = [wide(build, "or", moved[0], bitOf(build, fits)), moved[1]];
  const nextCount = build.int("add", count, 1);

  bits.forEach((phi, place) => phi.inputs.push(dividend[place], nextBits[place]));
  rest.forEach((phi, place) => phi.inputs.push(zero, nextRest[place]));
  count.inputs.push(build.constant(0), nextCount);
  build.branch(build.int("ne", nextCount, WIDTH), loop, after);
  build.block = after;
  return [nextBits, nextRest];
}
