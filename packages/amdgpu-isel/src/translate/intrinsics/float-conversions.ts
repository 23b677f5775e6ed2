/** Intrinsics that turn floats into integers, classes or other formats. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { ScalarFloat } from "../../expand/accuracy.ts";
import { convertFloat, type AnyFloat } from "../../expand/conversions.ts";
import { roundAway } from "../../expand/floats.ts";
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, HALF, type Arithmetic } from "../../graph/operations.ts";
import { toInteger } from "../casts.ts";
import type { Context, Value } from "../context.ts";
import { formatOf, workingType } from "../floats.ts";
import { choose } from "../integers.ts";
import { resize } from "../widths.ts";
import { Integers } from "./integers.ts";
import {
  checkLengths,
  immediateOf,
  misuse,
  row,
  rows,
  type Intrinsic,
  type IntrinsicTable,
  type Lowering,
} from "./rows.ts";

/** Applies a function to each element of the first argument, widened to the type that it is computed in. */
function fromFloats(
  apply: (context: Context, type: ScalarFloat, node: Node, call: IrInstruction) => Value,
): Lowering {
  return (context, call) => {
    const [value] = call.operands;
    const format = formatOf(value.type);
    const working = workingType(context, format);
    checkLengths(context, call, call.type, value.type);
    return context
      .value(value)
      .flatMap((node) => apply(context, working, convertFloat(context.build, format, working, node), call));
  };
}

const roundToInteger = (round: (build: Builder, type: ScalarFloat, node: Node) => Node): Intrinsic =>
  row(
    "j:F",
    fromFloats((context, type, node, call) =>
      toInteger(context, type, round(context.build, type, node), context.elementBits(call.type), true),
    ),
  );

function saturatingConversion(signed: boolean): Lowering {
  return fromFloats((context, from, narrow, call) => {
    const { build } = context;
    const integers = new Integers(context, context.elementBits(call.type));
    const type = from === "f16" ? "f32" : from;
    const node = convertFloat(context.build, from, type, narrow);
    const plain = toInteger(context, type, node, integers.bits, signed);
    if (integers.bits === DWORD) return plain;
    const end = 2n ** BigInt(signed ? integers.bits - 1 : integers.bits);
    const least = signed ? -end : 0n;
    const test = (predicate: Arithmetic, limit: bigint): Node =>
      build.op(predicate, type, [node, build.float(type, Number(limit))]);
    const clamped = choose(
      context,
      test("foge", end),
      integers.of(end - 1n),
      choose(context, test("fole", least), integers.of(least), plain),
    );
    return choose(context, build.op("funo", type, [node, node]), integers.of(0), clamped);
  });
}

/** A class is tested in the value's own format, as widening makes a denormal normal. A bfloat is the top of a float. */
function testClass(context: Context, call: IrInstruction, mask: Node): Value {
  const { build } = context;
  const format = formatOf(call.operands[0].type);
  checkLengths(context, call, call.type, call.operands[0].type);
  if (context.elementBits(call.type) !== 1) throw misuse(context, call);
  return context
    .value(call.operands[0])
    .map((node) =>
      format === "bf16"
        ? build.op("fclass", "f32", [build.int("shl", node, HALF), mask])
        : build.op("fclass", format, [node, mask]),
    );
}

/** These intrinsics hold the `half` in an `i16`. */
function convertHalf(context: Context, call: IrInstruction, from: AnyFloat, to: AnyFloat): Value {
  const types = [call.type, call.operands[0].type];
  checkLengths(context, call, ...types);
  if (!types.some(({ text }) => text === "i16")) throw misuse(context, call);
  return [convertFloat(context.build, from, to, context.node(call.operands[0]))];
}

export const floatConversionIntrinsics = (): IntrinsicTable => ({
  ...rows(["lround", "llround"], () => roundToInteger(roundAway)),
  ...rows(["lrint", "llrint"], () => roundToInteger((build, type, node) => build.op("frint", type, [node]))),
  "fptosi.sat": row("j:F", saturatingConversion(true)),
  "fptoui.sat": row("j:F", saturatingConversion(false)),
  "convert.from.fp16": row("F:n", (context, call) => convertHalf(context, call, "f16", formatOf(call.type))),
  "convert.to.fp16": row("n:F", (context, call) =>
    convertHalf(context, call, formatOf(call.operands[0].type), "f16"),
  ),
  "is.fpclass": row("j:F#", (context, call) =>
    testClass(context, call, context.build.constant(immediateOf(context, call, 1))),
  ),
  "amdgcn.frexp.exp": row(
    "n:F",
    fromFloats((context, type, node, call) =>
      resize(
        context.build,
        [context.build.op("frexpExponent", type, [node])],
        type === "f16" ? HALF : DWORD,
        context.elementBits(call.type),
        true,
      ),
    ),
  ),
  "amdgcn.class": row("b:Fi", (context, call) => testClass(context, call, context.node(call.operands[1]))),
});
