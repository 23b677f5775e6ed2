/** Rules for 64-bit integers. Most find that 32-bit operations will do. */
import { signedBits, trailingZeros, unsignedBits } from "../known-bits.ts";
import { allConstant, bigValue, isConstant, smallValue } from "../match.ts";
import type { Node } from "../node.ts";
import { DWORD, KEEPS_LEFT, QWORD } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";
import { withBits } from "./demanded.ts";
import { foldWide } from "./fold.ts";

const SHIFT_MASK = QWORD - 1;

export function simplifyWide(build: ValueBuilder, node: Node): Node | undefined {
  const folded = allConstant(node) ? foldWide(node) : undefined;
  if (folded !== undefined) return build.bigConstant(folded);
  const { op } = node;
  const left = node.inputs[0];
  const right = node.inputs[1];
  switch (op) {
    case "and":
    case "or":
    case "xor":
      return build.pack([0, 1].map((half) => build.int(op, build.part(left, half), build.part(right, half))));
    case "smin":
    case "smax":
    case "umin":
    case "umax":
      return build.select(build.op(KEEPS_LEFT[op], "i64", [left, right]), left, right);
    case "add":
    case "mul":
      if (unsignedBits(node) <= DWORD)
        return build.widen(build.int(op, build.part(left, 0), build.part(right, 0)), false);
      return op === "add" ? simplifyAdd(build, node) : simplifyMultiply(build, node);
    case "sub":
      return right.op === "constant"
        ? build.op("add", "i64", [left, build.bigConstant(-bigValue(right))])
        : undefined;
    default:
      if (right.op === "constant") return simplifyShift(build, node, right.value & SHIFT_MASK);
      node.inputs[1] = withBits(right, SHIFT_MASK);
      return undefined;
  }
}

function simplifyAdd(build: ValueBuilder, node: Node): Node | undefined {
  const left = node.inputs[0];
  const right = node.inputs[1];
  if (smallValue(right) === 0) return left;
  if (right.op === "constant" && left.op === "add" && left.inputs[1].op === "constant") {
    const sum = build.bigConstant(bigValue(left.inputs[1]) + bigValue(right));
    return build.op("add", "i64", [left.inputs[0], sum], node.flags & left.flags);
  }
  if (left.zeros !== -1 && right.zeros !== -1) return undefined;
  return build.pack([0, 1].map((half) => build.int("add", build.part(left, half), build.part(right, half))));
}

function simplifyMultiply(build: ValueBuilder, { inputs: [left, right] }: Node): Node | undefined {
  if (right.op !== "constant") return undefined;
  const factor = BigInt.asUintN(QWORD, bigValue(right));
  if (factor === 0n) return right;
  if ((factor & (factor - 1n)) !== 0n) return undefined;
  return build.op("shl", "i64", [left, build.constant(factor.toString(2).length - 1)]);
}

function simplifyShift(build: ValueBuilder, node: Node, by: number): Node | undefined {
  const [value] = node.inputs;
  if (by === 0) return value;
  node.inputs[1] = build.constant(by);
  if (node.op === "shl") return simplifyShiftLeft(build, value, by);
  const signed = node.op === "ashr";
  const op = signed ? "ashr" : "lshr";
  if (by >= DWORD) return build.widen(build.int(op, build.part(value, 1), by - DWORD), signed);
  if (unsignedBits(value) <= DWORD) return build.widen(build.int("lshr", build.part(value, 0), by), false);
  if (signed && signedBits(value) <= DWORD) return build.widen(build.int(op, build.part(value, 0), by), true);
  // This is how LLVM writes a 32-bit index that is extended and then scaled.
  if (value.op === "pack" && isConstant(value.inputs[0], 0))
    return build.op("shl", "i64", [build.widen(value.inputs[1], signed), build.constant(DWORD - by)]);
  return undefined;
}

function simplifyShiftLeft(build: ValueBuilder, value: Node, by: number): Node | undefined {
  if (by >= DWORD) return build.pack([build.constant(0), build.int("shl", build.part(value, 0), by - DWORD)]);
  if (unsignedBits(value) + by <= DWORD)
    return build.widen(build.int("shl", build.part(value, 0), by), false);
  if (trailingZeros(value) === DWORD)
    return build.pack([build.constant(0), build.int("shl", build.part(value, 1), by)]);
  if (value.op !== "shl" || value.inputs[1].op !== "constant") return undefined;
  return build.op("shl", "i64", [value.inputs[0], build.constant(value.inputs[1].value + by)]);
}
