/** Intrinsics for integers as numbers: extrema, overflow, saturation and reductions. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Node } from "../../graph/node.ts";
import { BOOL, BYTE, DWORD, HALF, type IntegerPredicate } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import {
  choose,
  compareWords,
  integerOf,
  operate,
  operateOnAll,
  type IntegerOperation,
} from "../integers.ts";
import { mapDwords, operatePacked } from "../packed-vectors.ts";
import { resize } from "../widths.ts";
import { checkLengths, misuse, resultPair, row, rows, type IntrinsicTable, type Lowering } from "./rows.ts";

/** Arithmetic at one width. */
export class Integers {
  constructor(
    readonly context: Context,
    readonly bits: number,
  ) {}

  of(value: bigint | number): Value {
    return integerOf(this.context, this.bits, BigInt(value));
  }

  op(op: IntegerOperation, left: Value, right: Value): Value {
    return operate(this.context, op, this.bits, left, right);
  }

  test(predicate: IntegerPredicate, left: Value, right: Value): Node {
    return compareWords(this.context, predicate, this.bits, left, right);
  }

  /** The largest signed value, or the smallest if `like` is negative. */
  signedLimit(like: Value): Value {
    return this.op(
      "xor",
      this.op("ashr", like, this.of(this.bits - 1)),
      this.of(2n ** BigInt(this.bits - 1) - 1n),
    );
  }
}

/** Applies a function to the elements of the first `count` arguments. */
export function elementwise(
  count: number,
  apply: (integers: Integers, elements: Value[], call: IrInstruction) => Value,
): Lowering {
  return (context, call) => {
    const integers = new Integers(context, context.elementBits(call.operands[0].type));
    return context.mapElements(call.operands.slice(0, count), (...elements) =>
      apply(integers, elements, call),
    );
  };
}

type Sum = "uadd" | "usub" | "sadd" | "ssub";
type Checked = Sum | "umul" | "smul";

/** The wrapped result, and whether it is not the true one. */
function checked(integers: Integers, name: Checked, left: Value, right: Value): [Value, Node] {
  if (name === "umul" || name === "smul") return checkedProduct(integers, name === "smul", left, right);
  const result = integers.op(name.endsWith("add") ? "add" : "sub", left, right);
  if (name === "uadd") return [result, integers.test("ult", result, left)];
  if (name === "usub") return [result, integers.test("ult", left, right)];
  const shouldFall = integers.test(name === "sadd" ? "slt" : "sgt", right, integers.of(0));
  return [result, integers.context.build.op("xor", "bool", [integers.test("slt", result, left), shouldFall])];
}

function checkedProduct(integers: Integers, signed: boolean, left: Value, right: Value): [Value, Node] {
  const { context, bits } = integers;
  const { build } = context;
  const product = integers.op("mul", left, right);
  const wide = new Integers(context, Math.max(2 * bits, DWORD));
  const widen = (value: Value): Value => resize(build, value, bits, wide.bits, signed);
  return [product, wide.test("ne", wide.op("mul", widen(left), widen(right)), widen(product))];
}

function withOverflow(name: Checked): Lowering {
  return (context, call) => {
    const { operands } = call;
    const [type, flags] = resultPair(context, call);
    if (type !== operands[0].type || context.elementBits(flags) !== BOOL) throw misuse(context, call);
    checkLengths(context, call, type, flags);
    const integers = new Integers(context, context.elementBits(operands[0].type));
    const rights = context.elements(operands[1]);
    const results = context
      .elements(operands[0])
      .map((left, index) => checked(integers, name, left, rights[index]));
    return results.flatMap(([value]) => value).concat(results.map(([, overflows]) => overflows));
  };
}

function saturated(integers: Integers, name: string, left: Value, right: Value): Value {
  const { context } = integers;
  if (name === "uadd")
    return integers.op("add", integers.op("umin", left, integers.op("xor", right, integers.of(-1))), right);
  if (name === "usub") return integers.op("sub", integers.op("umax", left, right), right);
  if (name === "sadd" || name === "ssub") {
    const [result, overflows] = checked(integers, name, left, right);
    return choose(context, overflows, integers.signedLimit(left), result);
  }
  const shifted = integers.op("shl", left, right);
  const loses = integers.test("ne", integers.op(name === "sshl" ? "ashr" : "lshr", shifted, right), left);
  return choose(context, loses, name === "sshl" ? integers.signedLimit(left) : integers.of(-1), shifted);
}

const SATURATED = {
  uadd: "uaddSaturated",
  usub: "usubSaturated",
  sadd: "saddSaturated",
  ssub: "ssubSaturated",
} as const;

/** Where the instructions' `clamp` bit will do. An unsigned dword is found again by selection, if it is not scalar. */
function clamped(context: Context, name: Sum, { type, operands }: IrInstruction): Value | undefined {
  const { build } = context;
  const op = SATURATED[name];
  const bits = context.elementBits(type);
  const [left, right] = operands.slice(0, 2).map((each) => context.value(each));
  if (!context.target.has("vop3p") || [...left, ...right].every((each) => each.op === "constant"))
    return undefined;
  if (bits === DWORD)
    return name.startsWith("s") ? left.map((a, index) => build.int(op, a, right[index])) : undefined;
  if (bits !== HALF && bits !== BYTE) return undefined;
  const inHalves = (a: Node, b: Node): Node => build.op(op, "v2i16", [a, b]);
  const packed =
    bits === HALF
      ? mapDwords(context, type, [left, right], inHalves)
      : operatePacked(context, op, type, left, right);
  const raised = (node: Node): Node => build.int("shl", node, HALF - bits);
  return (
    packed ??
    left.map((a, index) => build.int("lshr", inHalves(raised(a), raised(right[index])), HALF - bits))
  );
}

function saturating(name: Sum | "ushl" | "sshl"): Lowering {
  const byTests = elementwise(2, (integers, [left, right]) => saturated(integers, name, left, right));
  if (name === "ushl" || name === "sshl") return byTests;
  return (context, call) => clamped(context, name, call) ?? byTests(context, call);
}

function threeWay(signed: boolean): Lowering {
  const compare = elementwise(2, (integers, [left, right], { type }) => {
    const { context } = integers;
    const result = new Integers(context, context.elementBits(type));
    const above = choose(
      context,
      integers.test(signed ? "sgt" : "ugt", left, right),
      result.of(1),
      result.of(0),
    );
    return choose(context, integers.test(signed ? "slt" : "ult", left, right), result.of(-1), above);
  });
  return (context, call) => {
    checkLengths(context, call, call.type, call.operands[0].type);
    return compare(context, call);
  };
}

function absolute(context: Context, { type, operands }: IrInstruction): Value {
  const value = context.value(operands[0]);
  return operateOnAll(
    context,
    "smax",
    type,
    value,
    operateOnAll(context, "sub", type, context.value({ kind: "zero", type }), value),
  );
}

function reduction(op: IntegerOperation): Lowering {
  return (context, call) => {
    const { type, operands } = call;
    const bits = context.elementBits(type);
    if (bits !== context.elementBits(operands[0].type)) throw misuse(context, call);
    return context.elements(operands[0]).reduce((sum, element) => operate(context, op, bits, sum, element));
  };
}

const EXTREMA = ["smin", "smax", "umin", "umax"] as const;

export const integerIntrinsics = (): IntrinsicTable => ({
  ...rows(EXTREMA, (op) =>
    row("I:II", (context, { type, operands }) =>
      operateOnAll(context, op, type, context.value(operands[0]), context.value(operands[1])),
    ),
  ),
  ...rows(
    ["uadd", "usub", "umul", "sadd", "ssub", "smul"],
    (name) => row("*:II", withOverflow(name)),
    "",
    ".with.overflow",
  ),
  ...rows(
    ["uadd", "usub", "sadd", "ssub", "ushl", "sshl"],
    (name) => row("I:II", saturating(name)),
    "",
    ".sat",
  ),
  ...rows(
    ["add", "mul", "and", "or", "xor", ...EXTREMA],
    (op) => row("n:I", reduction(op)),
    "vector.reduce.",
  ),
  abs: row("I:I#", absolute),
  scmp: row("j:II", threeWay(true)),
  ucmp: row("j:II", threeWay(false)),
});
