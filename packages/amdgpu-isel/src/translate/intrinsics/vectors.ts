/** Intrinsics that rearrange or count the elements of vectors. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { BOOL } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { choose } from "../integers.ts";
import { argumentsOf } from "../operands.ts";
import { lengthOf } from "../shapes.ts";
import { resize } from "../widths.ts";
import { Integers } from "./integers.ts";
import { checkLengths, immediateOf, misuse, row, rows, type Intrinsic, type IntrinsicTable } from "./rows.ts";

const FACTORS = ["2", "3", "4", "5", "6", "7", "8"];

/** `arrange` gets the elements of each argument, and gives those of the result. */
function rearranging(
  signature: string,
  arrange: (lists: Value[][], context: Context, call: IrInstruction) => Value[],
): Intrinsic {
  return row(signature, (context, call) => {
    const lists = argumentsOf(call).map((operand) => context.elements(operand));
    const nodes = arrange(lists, context, call).flat();
    const { widths } = context.shape(call.type);
    if (nodes.length !== widths.length || nodes.some(({ bits }, index) => bits !== widths[index]))
      throw misuse(context, call);
    return nodes;
  });
}

function indices(context: Context, { type }: IrInstruction, bits = context.elementBits(type)): Value[] {
  const integers = new Integers(context, bits);
  return Array.from({ length: lengthOf(type) }, (_, index) => integers.of(index));
}

/** The sum is not to wrap, so it gets more bits. */
function activeLaneMask(context: Context, call: IrInstruction): Value[] {
  const bits = context.elementBits(call.operands[0].type);
  const wide = new Integers(context, 2 * bits);
  const [base, end] = argumentsOf(call).map((operand) =>
    resize(context.build, context.value(operand), bits, wide.bits, false),
  );
  return indices(context, call, wide.bits).map((index) => [
    wide.test("ult", wide.op("add", base, index), end),
  ]);
}

function trailingZeroElements(context: Context, { type, operands }: IrInstruction): Value {
  const source = new Integers(context, context.elementBits(operands[0].type));
  const result = new Integers(context, context.elementBits(type));
  const elements = context.elements(operands[0]);
  return elements.reduceRight(
    (later, element, index) =>
      choose(context, source.test("ne", element, source.of(0)), result.of(index), later),
    result.of(elements.length),
  );
}

function masksOf(context: Context, call: IrInstruction): Value {
  const [data, mask] = call.operands;
  checkLengths(context, call, data.type, mask.type);
  if (context.elementBits(mask.type) !== BOOL) throw misuse(context, call);
  return context.value(mask).map((node) => context.build.freeze(node));
}

function compress([data, , rest]: Value[][], context: Context, call: IrInstruction): Value[] {
  const { build } = context;
  const result = rest.slice();
  let count = build.constant(0);
  masksOf(context, call).forEach((isPicked, from) => {
    for (let to = 0; to <= from; to++) {
      const lands = build.op("and", "bool", [isPicked, build.int("eq", count, to)]);
      result[to] = choose(context, lands, data[from], result[to]);
    }
    count = build.select(isPicked, build.int("add", count, 1), count);
  });
  return result;
}

export const vectorIntrinsics = (): IntrinsicTable => ({
  stepvector: rearranging("j:", (_, context, call) => indices(context, call)),
  "get.active.lane.mask": rearranging("j:II", (_, context, call) => activeLaneMask(context, call)),
  "vector.reverse": rearranging("T:T", ([elements]) => elements.toReversed()),
  "vector.insert": rearranging("T:Tt#", ([whole, part], context, call) =>
    whole.toSpliced(immediateOf(context, call, 2), part.length, ...part),
  ),
  "vector.extract": rearranging("t:t#", ([whole], context, call) =>
    whole.slice(immediateOf(context, call, 1)).slice(0, lengthOf(call.type)),
  ),
  ...rows(["vector.splice", "vector.splice.left", "vector.splice.right"], (name) =>
    rearranging("T:TT#", ([first, second], context, call) => {
      const count = immediateOf(context, call, 2);
      const start = name.endsWith("right") ? first.length - count : count < 0 ? first.length + count : count;
      return first.concat(second).slice(start, start + first.length);
    }),
  ),
  ...rows(
    FACTORS,
    (factor) =>
      rearranging(`t:${"T".repeat(Number(factor))}`, (lists) =>
        lists[0].flatMap((_, index) => lists.map((list) => list[index])),
      ),
    "vector.interleave",
  ),
  ...rows(
    FACTORS,
    (factor) =>
      rearranging("*:t", ([whole]) =>
        Array.from({ length: Number(factor) }, (_, part) =>
          whole.filter((_, index) => index % Number(factor) === part),
        ).flat(),
      ),
    "vector.deinterleave",
  ),
  "experimental.cttz.elts": row("n:j#", trailingZeroElements),
  "experimental.vector.compress": rearranging("T:TjT", compress),
  "experimental.vector.extract.last.active": row("T:tjT", (context, call) => {
    const elements = context.elements(call.operands[0]);
    if (context.elementBits(call.type) !== context.elementBits(call.operands[0].type))
      throw misuse(context, call);
    return masksOf(context, call).reduce(
      (earlier, isActive, index) => choose(context, isActive, elements[index], earlier),
      context.value(call.operands[2]),
    );
  }),
});
