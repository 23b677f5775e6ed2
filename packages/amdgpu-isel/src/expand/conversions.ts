/** Conversions among floats and integers of any width. Each rounds once, or in a way that comes to the same. */
import type { Builder } from "../graph/builder.ts";
import { unsignedBits } from "../graph/known-bits.ts";
import type { Node } from "../graph/node.ts";
import { DWORD, HALF, QWORD } from "../graph/operations.ts";
import type { ScalarFloat } from "./accuracy.ts";
import { floatToBfloat, withDenormalsNarrowed, withDenormalsWidened } from "./bfloats.ts";
import { Floats } from "./float-builder.ts";
import { shiftWords, signOf, withSign } from "./multiword.ts";

export type AnyFloat = ScalarFloat | "bf16";

const EXACT_IN_F32 = 24;
/** The bits of a double's mantissa that a float's lacks. */
const BEYOND_F32 = 0x1fffffff;
/** How many bits the largest finite value has. */
const RANGE_BITS = { f32: 128, f64: 1024 } as const;

export function convertFloat(build: Builder, from: AnyFloat, to: AnyFloat, value: Node): Node {
  if (from === to) return value;
  if (from === "bf16") {
    const wide = convertFloat(build, "f32", to, build.int("shl", value, HALF));
    return to === "f64" ? withDenormalsWidened(build, value, wide) : wide;
  }
  if (from === "f16") return convertFloat(build, "f32", to, build.op("fpext", from, [value]));
  if (from === "f32")
    return to === "bf16"
      ? floatToBfloat(build, value)
      : build.op(to === "f64" ? "fpext" : "fptrunc", from, [value]);
  if (to === "f32") return build.op("fptrunc", from, [value]);
  if (to === "f16") return convertFloat(build, "f32", to, cutToOdd(build, value));
  return withDenormalsNarrowed(build, value, convertFloat(build, "f32", to, roundToOdd(build, value)));
}

/** As `roundToOdd`, with integer instructions, for the range in which floats are normal. */
function cutToOdd(build: Builder, value: Node): Node {
  const low = build.part(value, 0);
  const carried = build.int("add", build.int("and", low, BEYOND_F32), BEYOND_F32);
  const kept = build.int("and", build.int("or", low, carried), ~BEYOND_F32);
  return build.op("fptrunc", "f64", [build.pack([kept, build.part(value, 1)])]);
}

/** To f32, with the last bit set if anything was lost, so that a second rounding is not misled by a false tie. */
function roundToOdd(build: Builder, value: Node): Node {
  const doubles = new Floats(build, "f64");
  const nearest = doubles.op("fptrunc", value);
  const back = build.op("fpext", "f32", [nearest]);
  const wentUp = doubles.op("fogt", doubles.op("fabs", back), doubles.op("fabs", value));
  const towardsZero = build.select(wentUp, build.int("add", nearest, -1), nearest);
  return build.select(doubles.op("fone", back, value), build.int("or", towardsZero, 1), nearest);
}

export function integerToFloat(build: Builder, to: AnyFloat, words: readonly Node[], signed: boolean): Node {
  const [first] = words;
  const top = words[words.length - 1];
  if (
    words.length === 1 &&
    first.bits === QWORD &&
    (signed ? first.signBits > DWORD : unsignedBits(first) <= DWORD)
  )
    return integerToFloat(build, to, [build.part(first, 0)], signed);
  // Whatever f32 must round is past the range of f16, but not of bfloat.
  const isExact =
    first.bits === DWORD && (signed ? DWORD - first.signBits : unsignedBits(first)) <= EXACT_IN_F32;
  const type = to === "f64" || (to === "bf16" && !isExact) ? "f64" : "f32";
  const floats = new Floats(build, type);
  const op = signed ? "sitofp" : "uitofp";
  if (first.bits === DWORD) return convertFloat(build, type, to, floats.op(op, first));
  if (to === "f64" && words.length === 1)
    return floats.op(
      "fma",
      floats.op(op, build.part(first, 1)),
      2 ** DWORD,
      floats.op("uitofp", build.part(first, 0)),
    );

  const sign = signed ? signOf(build, top) : undefined;
  const { leading, exponent } = leadingBits(build, sign ? withSign(build, words, sign) : words);
  const inner = to === "bf16" && leading.bits === QWORD ? leadingBits(build, [leading]) : undefined;
  const rounded = integerToFloat(build, type, [inner?.leading ?? leading], false);
  const magnitude = floats.op(
    "ldexp",
    rounded,
    inner ? build.int("add", exponent, inner.exponent) : exponent,
  );
  const isNegative = sign && build.int("slt", build.part(top, 1), 0);
  return convertFloat(
    build,
    type,
    to,
    isNegative ? floats.select(isNegative, floats.op("fneg", magnitude), magnitude) : magnitude,
  );
}

/** An unsigned integer as a dword, if it is one word, or else as a word, and a power of two. The last bit is set if any that were dropped was. */
function leadingBits(build: Builder, words: readonly Node[]): { leading: Node; exponent: Node } {
  const zerosIn = (dword: Node): Node =>
    build.int("umin", build.op("firstOneFromTop", "i32", [dword]), DWORD);
  if (words.length === 1) {
    const shift = zerosIn(build.part(words[0], 1));
    const shifted = build.op("shl", "i64", [words[0], shift]);
    const leading = build.int("or", build.part(shifted, 1), build.int("umin", build.part(shifted, 0), 1));
    return { leading, exponent: build.int("sub", DWORD, shift) };
  }
  const { pair, below } = leadingPair(build, words);
  const [low, high] = [0, 1].map((half) => build.part(pair[1], half));
  const shift = build.select(build.int("eq", high, 0), build.int("add", zerosIn(low), DWORD), zerosIn(high));
  const [dropped, kept] = shiftWords(build, "shl", pair, shift);
  // With a top word of 0, the shift by 64 keeps the other one whole.
  return {
    leading: withSticky(build, kept, dropped),
    exponent: build.int("sub", build.int("add", below, QWORD), shift),
  };
}

/** The highest word that is not 0 and the next one, or else the lowest two, and how many bits lie below them. */
function leadingPair(build: Builder, words: readonly Node[]): { pair: readonly Node[]; below: Node } {
  let [low, high] = words.slice(-2);
  let below = build.constant((words.length - 2) * QWORD);
  for (let place = words.length - 3; place >= 0; place--) {
    const isEmpty = build.op("eq", "i64", [high, build.constant64(0, 0)]);
    high = build.select(isEmpty, low, high);
    low = build.select(isEmpty, words[place], withSticky(build, low, words[place]));
    below = build.select(isEmpty, build.constant(place * QWORD), below);
  }
  return { pair: [low, high], below };
}

/** A word, with its last bit set if any bit of `dropped` is. */
function withSticky(build: Builder, word: Node, dropped: Node): Node {
  const isInexact = build.op("ne", "i64", [dropped, build.constant64(0, 0)]);
  const bit = build.select(isInexact, build.constant(1), build.constant(0));
  return build.op("or", "i64", [word, build.widen(bit, false)]);
}

/** Towards zero. A value out of range gives any integer. */
export function floatToInteger(
  build: Builder,
  from: AnyFloat,
  value: Node,
  bits: number,
  signed: boolean,
): readonly Node[] {
  const type = from === "f64" ? from : "f32";
  const floats = new Floats(build, type);
  const wide = convertFloat(build, from, type, value);
  if (bits === DWORD) return [floats.op(signed ? "fptosi" : "fptoui", wide)];
  if (from === "f16" && bits === QWORD)
    return [build.widen(floats.op(signed ? "fptosi" : "fptoui", wide), signed)];
  // Each dword is peeled off the top exactly. A negative value would not leave a rest that its type can hold.
  let rest = floats.op("ftrunc", signed ? floats.op("fabs", wide) : wide);
  const dwords: Node[] = [];
  for (let shift = Math.min(bits, RANGE_BITS[type]) - DWORD; shift > 0; shift -= DWORD) {
    const top = floats.op("ffloor", floats.op("fmul", rest, 2 ** -shift));
    dwords.unshift(floats.op("fptoui", top));
    rest = floats.op("fma", top, -(2 ** shift), rest);
  }
  dwords.unshift(floats.op("fptoui", rest));
  const words = Array.from({ length: bits / QWORD }, (_, word) =>
    2 * word < dwords.length ? build.pack(dwords.slice(2 * word, 2 * word + 2)) : build.constant64(0, 0),
  );
  if (!signed) return words;
  const sign = build.part(signOf(build, wide), 0);
  return withSign(build, words, build.pack([sign, sign]));
}
