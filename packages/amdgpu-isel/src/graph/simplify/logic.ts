/** Rules for booleans, comparisons of integers, and selects. Those for booleans hold in every bit of a lane mask. */
import { signedBits, unsignedBits } from "../known-bits.ts";
import { allConstant, bigValue, isConstant, negated, smallValue } from "../match.ts";
import type { Node } from "../node.ts";
import {
  BOOL,
  DWORD,
  extremumBy,
  HALF,
  isPredicate,
  QWORD,
  UNSIGNED_FORM,
  type Predicate,
} from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";

export function simplifyBoolean(build: ValueBuilder, { op, inputs: [left, right] }: Node): Node | undefined {
  if (left === right) return op === "xor" ? build.boolean(false) : left;
  if (right.op !== "constant") return undefined;
  const isTrue = right.value !== 0;
  if (op === "and") return isTrue ? left : right;
  if (op === "or") return isTrue ? right : left;
  if (!isTrue) return left;
  return left.op === "constant" ? build.boolean(left.value === 0) : negated(left);
}

export function simplifySelect(build: ValueBuilder, node: Node): Node | undefined {
  const [condition, ifTrue, ifFalse] = node.inputs;
  if (condition.op === "constant") return condition.value ? ifTrue : ifFalse;
  if (ifTrue === ifFalse || ifFalse.op === "undefined") return ifTrue;
  if (ifTrue.op === "undefined") return ifFalse;
  const opposite = negated(condition);
  if (opposite) return build.select(opposite, ifFalse, ifTrue);
  if (node.bits === BOOL) return selectBoolean(build, condition, ifTrue, ifFalse);
  if (node.bits > DWORD) {
    const pick = (dword: number): Node =>
      build.select(condition, build.part(ifTrue, dword), build.part(ifFalse, dword));
    return build.pack(Array.from({ length: node.bits / DWORD }, (_, dword) => pick(dword)));
  }
  const bit = condition.op === "ne" && isConstant(condition.inputs[1], 0) ? condition.inputs[0] : undefined;
  if (bit?.bits === DWORD && unsignedBits(bit) === 1 && isConstant(ifFalse, 0)) {
    if (isConstant(ifTrue, 1)) return bit;
    if (isConstant(ifTrue, -1)) return build.extend(bit, 1, true);
  }
  const extremum = asExtremum(build, node);
  if (extremum) return extremum;
  if (ifTrue.op === "select" && ifTrue.inputs[0] === condition)
    return build.select(condition, ifTrue.inputs[1], ifFalse);
  if (ifFalse.op === "select" && ifFalse.inputs[0] === condition)
    return build.select(condition, ifTrue, ifFalse.inputs[2]);
  return undefined;
}

/** A choice between the two integers that it compares. */
function asExtremum(
  build: ValueBuilder,
  { inputs: [{ op, type, inputs }, ifTrue, ifFalse] }: Node,
): Node | undefined {
  if (type !== "i32" || !isPredicate(op) || op === "eq" || op === "ne") return undefined;
  const isStraight = inputs[0] === ifTrue && inputs[1] === ifFalse;
  if (!isStraight && (inputs[0] !== ifFalse || inputs[1] !== ifTrue)) return undefined;
  return build.int(extremumBy(op, isStraight), ifTrue, ifFalse);
}

function selectBoolean(build: ValueBuilder, condition: Node, ifTrue: Node, ifFalse: Node): Node {
  const logic = (op: "and" | "or", left: Node, right: Node): Node => build.op(op, "bool", [left, right]);
  if (isConstant(ifTrue, -1)) return logic("or", condition, ifFalse);
  if (isConstant(ifFalse, -1)) return logic("or", build.not(condition), ifTrue);
  if (isConstant(ifFalse, 0)) return logic("and", condition, ifTrue);
  return logic("or", logic("and", condition, ifTrue), logic("and", build.not(condition), ifFalse));
}

export function simplifyComparison(build: ValueBuilder, node: Node, predicate: Predicate): Node | undefined {
  const [left, right] = node.inputs;
  if (allConstant(node)) return build.boolean(compare(predicate, bigValue(left), bigValue(right)));
  if (left === right) return build.boolean(compare(predicate, 0n, 0n));
  if (node.type === "i64") return narrowComparison(build, predicate, left, right);
  if (right.op !== "constant") return undefined;
  if (left.op === "select" && left.inputs[1].op === "constant" && left.inputs[2].op === "constant") {
    const [condition, ifTrue, ifFalse] = left.inputs;
    return build.select(condition, build.int(predicate, ifTrue, right), build.int(predicate, ifFalse, right));
  }
  if (predicate === "eq" || predicate === "ne")
    return (left.zeros & right.value) === 0 ? undefined : build.boolean(predicate === "ne");
  if (left.zeros >= 0) return undefined;
  // An ordering that is the same at both ends of a value's range is the same all the way.
  const atLeast = compare(predicate, 0n, BigInt(right.value));
  return atLeast === compare(predicate, BigInt(~left.zeros), BigInt(right.value))
    ? build.boolean(atLeast)
    : compareUnshifted(build, predicate, left, right.value);
}

/** Orders the high half of a dword where it lies, unless SDWA can read it there. The bound is within its range. */
function compareUnshifted(
  build: ValueBuilder,
  predicate: Predicate,
  left: Node,
  bound: number,
): Node | undefined {
  if (
    left.op !== "lshr" ||
    !isConstant(left.inputs[1], HALF) ||
    bound >>> HALF !== 0 ||
    build.graph.target.has("sdwa")
  )
    return undefined;
  const unsigned = UNSIGNED_FORM[predicate] ?? predicate;
  const low = unsigned === "ugt" || unsigned === "ule" ? 2 ** HALF - 1 : 0;
  return build.int(unsigned, left.inputs[0], (bound << HALF) | low);
}

function narrowComparison(
  build: ValueBuilder,
  predicate: Predicate,
  left: Node,
  right: Node,
): Node | undefined {
  const onHalf = (narrow: Predicate, half: number): Node =>
    build.int(narrow, build.part(left, half), build.part(right, half));
  if (unsignedBits(left) <= DWORD && unsignedBits(right) <= DWORD)
    return onHalf(UNSIGNED_FORM[predicate] ?? predicate, 0);
  if (signedBits(left) <= DWORD && signedBits(right) <= DWORD) return onHalf(predicate, 0);
  if (left.zeros === -1 && right.zeros === -1) return onHalf(predicate, 1);
  const testsSign =
    smallValue(right) === 0
      ? predicate === "slt" || predicate === "sge"
      : smallValue(right) === -1 && (predicate === "sgt" || predicate === "sle");
  return testsSign ? onHalf(predicate, 1) : undefined;
}

/** Of signed numbers. Extending the sign keeps the unsigned order, so one width serves for both. */
function compare(predicate: Predicate, left: bigint, right: bigint): boolean {
  const [a, b] = predicate.startsWith("u")
    ? [BigInt.asUintN(QWORD, left), BigInt.asUintN(QWORD, right)]
    : [left, right];
  if (predicate === "eq" || predicate === "ne") return (a === b) === (predicate === "eq");
  if (a === b) return predicate.endsWith("e");
  return a < b === (predicate[1] === "l");
}
