/** Intrinsics for integers as strings of bits: counting, reversing and funnel shifts. */
import type { Field } from "../../abi/flat-types.ts";
import { splitElement } from "../../abi/dwords.ts";
import type { Node } from "../../graph/node.ts";
import { BOOL, DWORD } from "../../graph/operations.ts";
import { BitString, fromBits, sliceBits } from "../bits.ts";
import type { Value } from "../context.ts";
import { integerOf } from "../integers.ts";
import { filled } from "../widths.ts";
import { elementwise, type Integers } from "./integers.ts";
import { immediateOf, row, type IntrinsicTable, type Lowering } from "./rows.ts";

function fieldOf({ bits }: Integers): Field {
  return { bits, isPointer: false, isVector: false, length: 1, offset: 0 };
}

function dwordsIn(integers: Integers, value: Value): Node[] {
  return integers.bits === DWORD
    ? value.slice()
    : splitElement(integers.context.build, value, fieldOf(integers));
}

/** With zeros above the integer's width. */
function exactDwordsIn(integers: Integers, value: Value): Node[] {
  return dwordsIn(
    integers,
    integers.bits === BOOL ? value : filled(integers.context.build, value, integers.bits, false),
  );
}

/** The integer that starts at some bit of a string. */
function integerAt(integers: Integers, dwords: readonly Node[], first: number): Value {
  const { build } = integers.context;
  return fromBits(build, sliceBits(build, dwords, first, integers.bits), fieldOf(integers));
}

function countOnes(integers: Integers, [value]: Value[]): Value {
  const { context, bits } = integers;
  const counts = exactDwordsIn(integers, value).map((dword) => context.build.op("countOnes", "i32", [dword]));
  return integerOf(
    context,
    bits,
    counts.reduce((sum, count) => context.build.int("add", sum, count)),
  );
}

/** A search gives -1 for a dword of zeros. That stays the largest number when the dword's distance is put in with `or`. */
function countZeros(op: "firstOneFromTop" | "firstOneFromBottom"): Lowering {
  return elementwise(1, (integers, [value], call) => {
    const { context, bits } = integers;
    const { build } = context;
    const dwords = exactDwordsIn(integers, value);
    const padding = op === "firstOneFromTop" ? dwords.length * DWORD - bits : 0;
    if (op === "firstOneFromTop") dwords.reverse();
    const places = dwords.map((dword, index) => build.int("or", build.op(op, "i32", [dword]), index * DWORD));
    const first = places.reduce((least, place) => build.int("umin", least, place));
    const bounded = immediateOf(context, call, 1) === 0 ? build.int("umin", first, bits + padding) : first;
    return integerOf(context, bits, build.int("sub", bounded, padding));
  });
}

function reverse(op: "reverseBits" | "reverseBytes"): Lowering {
  return elementwise(1, (integers, [value]) => {
    const dwords = dwordsIn(integers, value).map((dword) => integers.context.build.op(op, "i32", [dword]));
    return integerAt(integers, dwords.reverse(), dwords.length * DWORD - integers.bits);
  });
}

/** The amount modulo the width, if it is a small constant. */
function constantAmount({ bits }: Integers, amount: Value): number | undefined {
  if (amount[0].op !== "constant") return undefined;
  const dwords =
    bits <= DWORD ? amount : amount.flatMap((word) => (word.op === "constant" ? word.inputs : [word]));
  if (dwords.some(({ op, value }, index) => op !== "constant" || (index > 0 && value !== 0)))
    return undefined;
  return ((dwords[0].value >>> 0) % 2 ** bits) % bits;
}

function funnelShift(isLeft: boolean): Lowering {
  return elementwise(3, (integers, [high, low, amount]) => {
    const { bits } = integers;
    const { build } = integers.context;
    const constant = bits === BOOL ? 0 : constantAmount(integers, amount);
    if (constant === 0) return isLeft ? high : low;
    if (constant !== undefined) {
      const both = new BitString(build)
        .append(dwordsIn(integers, low), bits)
        .append(dwordsIn(integers, high), bits);
      return integerAt(integers, both.dwords, isLeft ? bits - constant : constant);
    }
    if (bits === DWORD)
      return [
        isLeft
          ? funnelLeft(integers, high[0], low[0], amount[0])
          : build.op("funnelRight", "i32", [high[0], low[0], amount[0]]),
      ];
    // The other half moves by one first, so that no shift is by the whole width.
    const by = Number.isInteger(Math.log2(bits))
      ? integers.op("and", amount, integers.of(bits - 1))
      : integers.op("urem", amount, integers.of(bits));
    const rest = integers.op("sub", integers.of(bits - 1), by);
    const [main, other] = isLeft ? (["shl", "lshr"] as const) : (["lshr", "shl"] as const);
    return integers.op(
      "or",
      integers.op(main, isLeft ? high : low, by),
      integers.op(other, integers.op(other, isLeft ? low : high, integers.of(1)), rest),
    );
  });
}

function funnelLeft({ context: { build } }: Integers, high: Node, low: Node, amount: Node): Node {
  if (high === low) return build.op("funnelRight", "i32", [high, low, build.int("sub", 0, amount)]);
  const halved = build.op("funnelRight", "i32", [high, low, build.constant(1)]);
  return build.op("funnelRight", "i32", [build.int("lshr", high, 1), halved, build.not(amount)]);
}

export const bitIntrinsics = (): IntrinsicTable => ({
  ctpop: row("I:I", elementwise(1, countOnes)),
  ctlz: row("I:I#", countZeros("firstOneFromTop")),
  cttz: row("I:I#", countZeros("firstOneFromBottom")),
  bswap: row("I:I", reverse("reverseBytes")),
  bitreverse: row("I:I", reverse("reverseBits")),
  fshl: row("I:III", funnelShift(true)),
  fshr: row("I:III", funnelShift(false)),
});
