/**
 * Integers of more than 64 bits, each as its 64-bit words, the lowest first. Both operands fill the same number of words.
 * The methods are those of pencil and paper, and only division makes a loop.
 */
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import {
  DWORD,
  integerType,
  QWORD,
  UNSIGNED_FORM,
  type Arithmetic,
  type IntegerPredicate,
} from "../graph/operations.ts";
import { repeat } from "../graph/structures.ts";

type Words = readonly Node[];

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

export function addWords(build: Builder, a: Words, b: Words): Words {
  return ripple(build, "add", a, b);
}

export function subtractWords(build: Builder, a: Words, b: Words): Words {
  return ripple(build, "sub", a, b);
}

/** A word carries or borrows if the result lies on the wrong side of `a`, or equals it with a carry coming in. */
function ripple(build: Builder, op: "add" | "sub", a: Words, b: Words): Words {
  let carry: Node | undefined;
  return a.map((word, place) => {
    const plain = wide(build, op, word, b[place]);
    const result = carry ? wide(build, op, plain, bitOf(build, carry)) : plain;
    const [less, more] = op === "add" ? [result, word] : [word, b[place]];
    const wraps = wide(build, "ult", less, more);
    carry = carry ? build.select(carry, wide(build, "ule", less, more), wraps) : wraps;
    return result;
  });
}

/** Negates an integer where `sign`, from `signOf`, is all ones. */
export function withSign(build: Builder, words: Words, sign: Node): Words {
  const type = integerType(sign.bits);
  const flipped = words.map((word) => build.op("xor", type, [word, sign]));
  return words.length === 1
    ? [build.op("sub", type, [flipped[0], sign])]
    : subtractWords(
        build,
        flipped,
        words.map(() => sign),
      );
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

export function multiplyWords(build: Builder, a: Words, b: Words): Words {
  const sum = b.map((word) => wide(build, "mul", a[0], word));
  const addFrom = (first: number, term: (word: Node) => Node): void => {
    const terms = b.slice(0, sum.length - first).map(term);
    sum.push(...addWords(build, sum.splice(first), terms));
  };
  a.forEach((factor, place) => {
    if (place > 0) addFrom(place, (word) => wide(build, "mul", factor, word));
    addFrom(place + 1, (word) => multiplyHigh64(build, factor, word, false));
  });
  return sum;
}

/** First within the words, and then by 1, 2, 4… whole words, as the amount's bits say. */
export function shiftWords(build: Builder, op: "shl" | "lshr" | "ashr", words: Words, amount: Node): Words {
  const [forth, back] = op === "shl" ? (["shl", "lshr"] as const) : (["lshr", "shl"] as const);
  // In this order, bits move from each word into the next.
  const sources = op === "shl" ? words : words.toReversed();
  let results = sources.map((word, place) => {
    if (place === 0) return wide(build, op, word, amount);
    // In two steps, as one shift by 64 would be one by 0.
    const crossing = wide(
      build,
      back,
      wide(build, back, sources[place - 1], build.constant(1)),
      build.not(amount),
    );
    return wide(build, "or", wide(build, forth, word, amount), crossing);
  });
  const fill = op === "ashr" ? signOf(build, sources[0]) : build.constant64(0, 0);
  for (let step = 1; step < words.length; step *= 2) {
    const moves = build.int("ne", build.int("and", amount, step * QWORD), 0);
    results = results.map((word, place, all) =>
      build.select(moves, place < step ? fill : all[place - step], word),
    );
  }
  return op === "shl" ? results : results.reverse();
}

/** The highest word that differs decides, and only the top one has a sign. */
export function compareMultiword(build: Builder, predicate: IntegerPredicate, a: Words, b: Words): Node {
  const unsigned = UNSIGNED_FORM[predicate] ?? predicate;
  return a
    .map((word, place) => wide(build, place === a.length - 1 ? predicate : unsigned, word, b[place]))
    .reduce((lower, own, place) =>
      predicate === "eq" || predicate === "ne"
        ? build.op(predicate === "eq" ? "and" : "or", "bool", [lower, own])
        : build.select(wide(build, "eq", a[place], b[place]), lower, own),
    );
}

export function divideWords(
  build: Builder,
  a: Words,
  b: Words,
  { signed, remainder }: { signed: boolean; remainder: boolean },
): Words {
  if (!signed) return longDivision(build, a, b)[remainder ? 1 : 0];
  const [signA, signB] = [a, b].map((words) => signOf(build, words[words.length - 1]));
  const [quotient, rest] = longDivision(build, withSign(build, a, signA), withSign(build, b, signB));
  return remainder
    ? withSign(build, rest, signA)
    : withSign(build, quotient, wide(build, "xor", signA, signB));
}

/** One bit each time round a loop. The dividend's bits leave at the top as the quotient's come in at the bottom. */
function longDivision(build: Builder, dividend: Words, divisor: Words): [quotient: Words, remainder: Words] {
  const { length } = dividend;
  const one = build.constant(1);
  const halves = (state: Words): [Words, Words] => [state.slice(0, length), state.slice(length, 2 * length)];

  const shiftIn = (words: Words, bit: Node): Words => {
    const [lowest, ...others] = shiftWords(build, "shl", words, one);
    return [wide(build, "or", lowest, bit), ...others];
  };
  const first = [...dividend, ...dividend.map(() => build.constant64(0, 0)), build.constant(0)];
  const last = repeat(build, first, (state) => {
    const [bits, rest] = halves(state);
    const grown = shiftIn(rest, wide(build, "lshr", bits[bits.length - 1], build.constant(QWORD - 1)));
    const fits = compareMultiword(build, "uge", grown, divisor);
    const reduced = subtractWords(build, grown, divisor);
    const nextRest = grown.map((word, place) => build.select(fits, reduced[place], word));
    const nextBits = shiftIn(bits, bitOf(build, fits));
    const count = build.int("add", state[2 * length], 1);
    return { next: [...nextBits, ...nextRest, count], again: build.int("ne", count, length * QWORD) };
  });
  return halves(last);
}
