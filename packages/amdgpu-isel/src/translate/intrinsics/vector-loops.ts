/** What a vectorizer asks about the rounds of a loop, and the steps that it makes of searches, sums and histograms. */
import { scalarTypeOf, type IrInstruction, type IrType } from "@wavesmith/llvm-ir";
import { BOOL, DWORD, QWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { choose } from "../integers.ts";
import { calleeName } from "../operands.ts";
import { lengthOf } from "../shapes.ts";
import { resize } from "../widths.ts";
import { Integers } from "./integers.ts";
import { INSTRUCTION_ROWS, lowerAs, operandOf, type RowOf } from "./plain-operations.ts";
import { checkLengths, immediateOf, misuse, row, rows, type Intrinsic, type IntrinsicTable } from "./rows.ts";

function single(element: IrType): IrType {
  return { kind: "vector", element, length: 1, isScalable: false, text: `<1 x ${element.text}>` };
}

function checkMask(context: Context, call: IrInstruction, type: IrType): void {
  if (type.kind !== "vector" || context.elementBits(type) !== BOOL) throw misuse(context, call);
}

function vectorLength(context: Context, call: IrInstruction): Value {
  if (immediateOf(context, call, 2) !== 0)
    throw context.unsupported(`@${calleeName(call)} of a scalable vector`);
  const { build } = context;
  const bits = context.elementBits(call.operands[0].type);
  const wide = new Integers(context, Math.max(bits, DWORD));
  const left = resize(build, context.value(call.operands[0]), bits, wide.bits, false);
  const most = wide.of(immediateOf(context, call, 1));
  return resize(build, choose(context, wide.test("ult", left, most), left, most), wide.bits, DWORD, false);
}

/** The elements that can be done at once without one of them meeting another's access through the second pointer. */
function dependenceMask(isReadAfterWrite: boolean): Intrinsic {
  return row("j:pp#", (context, call) => {
    const { build } = context;
    checkMask(context, call, call.type);
    const long = new Integers(context, QWORD);
    const [first, second] = call.operands.slice(0, 2).map((pointer) => {
      if (context.elementBits(pointer.type) !== QWORD) throw misuse(context, call);
      return context.value(pointer);
    });
    const ahead = long.op("sub", second, first);
    const distance = isReadAfterWrite
      ? choose(context, long.test("slt", ahead, long.of(0)), long.op("sub", first, second), ahead)
      : ahead;
    const size = immediateOf(context, call, 2);
    const isFree = long.test("slt", distance, long.of(size));
    return Array.from({ length: lengthOf(call.type) }, (_, index) =>
      build.op("or", "bool", [isFree, long.test("sge", distance, long.of((index + 1) * size))]),
    );
  });
}

function match(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const [data, sought, mask] = call.operands;
  checkMask(context, call, mask.type);
  checkLengths(context, call, data.type, mask.type);
  if (scalarTypeOf(data.type) !== scalarTypeOf(sought.type)) throw misuse(context, call);
  const integers = new Integers(context, context.elementBits(data.type));
  return context.mapElements([data, mask], (element, [isActive]) => {
    const tests = context.elements(sought).map((each) => integers.test("eq", element, each));
    const isFound = tests.reduce((any, each) => build.op("or", "bool", [any, each]));
    return [build.select(isActive, isFound, build.boolean(false))];
  });
}

/** Adds each piece of the long vector to the short one. */
function partialSum(opcode: string): Intrinsic {
  return row("T:Tt", (context, call) => {
    const { type } = call;
    const [start, long] = call.operands;
    if (scalarTypeOf(long.type) !== scalarTypeOf(type) || lengthOf(long.type) % lengthOf(type) !== 0)
      throw misuse(context, call);
    const nodes = context.value(long);
    let sum = context.value(start);
    for (let first = 0; first < nodes.length; first += sum.length) {
      const pair = [sum, nodes.slice(first, first + sum.length)].map((each) =>
        operandOf(context, type, each),
      );
      sum = lowerAs(context, call, INSTRUCTION_ROWS.get(opcode), pair);
    }
    return sum;
  });
}

/** One element after the other, since two may have the same bucket. */
function histogram(operation: string, rowOf: RowOf): Intrinsic {
  return row("v:tnj", (context, call) => {
    const [buckets, amount, mask] = call.operands;
    checkMask(context, call, mask.type);
    checkLengths(context, call, buckets.type, mask.type);
    const { type } = amount;
    const [counts, pointers, flags] = [amount, buckets, mask].map((each) => single(scalarTypeOf(each.type)));
    const update = INSTRUCTION_ROWS.get(operation) ?? rowOf(operation);
    context.mapElements([buckets, mask], (address, isActive) => {
      const where = [operandOf(context, pointers, address), operandOf(context, flags, isActive)];
      const old = lowerAs(context, { ...call, type: counts }, rowOf("masked.gather"), [
        ...where,
        { kind: "poison", type: counts },
      ]);
      const count = lowerAs(context, { ...call, type }, update, [operandOf(context, type, old), amount]);
      return lowerAs(context, call, rowOf("masked.scatter"), [operandOf(context, counts, count), ...where]);
    });
    return [];
  });
}

export const vectorLoopIntrinsics = (rowOf: RowOf): IntrinsicTable => ({
  "experimental.get.vector.length": row("i:n##", vectorLength),
  "experimental.vector.match": row("I:jjI", match),
  "loop.dependence.raw.mask": dependenceMask(true),
  "loop.dependence.war.mask": dependenceMask(false),
  ...rows(["add", "fadd"], partialSum, "vector.partial.reduce."),
  ...rows(
    ["add", "uadd.sat", "umax", "umin"],
    (name) => histogram(name, rowOf),
    "experimental.vector.histogram.",
  ),
});
