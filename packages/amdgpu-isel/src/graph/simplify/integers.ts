/** Rules for 32-bit integers. */
import { InstructionFlag } from "@wavesmith/mir-core";
import { signedBits, unsignedBits } from "../known-bits.ts";
import { allConstant, constantOf, highHalfOf, isConstant, rightShiftOf } from "../match.ts";
import type { Node } from "../node.ts";
import { DWORD, HALF, LOW_HALF, OTHER_BOUND } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";
import { withBits } from "./demanded.ts";
import { fold } from "./fold.ts";

const SHIFT_MASK = DWORD - 1;

export function simplifyInteger(build: ValueBuilder, node: Node): Node | undefined {
  if (node.zeros === -1) return build.constant(0);
  const folded = allConstant(node) ? fold(node) : undefined;
  if (folded !== undefined) return build.constant(folded);
  if (node.inputs.length === 1 || build.isDeep) return undefined;
  if (node.op === "funnelRight") return simplifyFunnel(build, node);
  if (node.op === "packHalves") return simplifyHalves(build, node);
  const right = node.inputs[1];
  return right.op === "constant" ? withConstant(build, node, right.value) : withVariable(build, node);
}

function withVariable(build: ValueBuilder, node: Node): Node | undefined {
  const { inputs } = node;
  const left = inputs[0];
  const right = inputs[1];
  switch (node.op) {
    case "sub":
    case "xor":
      return left === right ? build.constant(0) : undefined;
    case "and":
    case "or":
    case "smin":
    case "smax":
    case "umin":
    case "umax":
      return left === right ? left : undefined;
    case "shl":
    case "lshr":
    case "ashr":
      inputs[1] = withBits(right, SHIFT_MASK);
      return isConstant(left, 0) ? left : undefined;
    default:
      return undefined;
  }
}

function withConstant(build: ValueBuilder, node: Node, constant: number): Node | undefined {
  const left = node.inputs[0];
  switch (node.op) {
    case "add":
      return simplifyAdd(build, node, constant);
    case "sub":
      return build.int("add", left, -constant, constant > 0 ? node.flags & InstructionFlag.NoSignedWrap : 0);
    case "mul":
      if (constant === -1) return build.int("sub", 0, left);
      if ((constant & (constant - 1)) !== 0) return undefined;
      return build.int("shl", left, SHIFT_MASK - Math.clz32(constant), constant > 0 ? node.flags : 0);
    case "and":
      return simplifyAnd(build, node, constant);
    case "or":
    case "xor": {
      if (constant === 0) return left;
      if (constant === -1 && node.op === "or") return node.inputs[1];
      const inner = constantOf(left, node.op);
      return inner === undefined
        ? undefined
        : build.int(node.op, left.inputs[0], build.int(node.op, inner, constant));
    }
    case "shl":
    case "lshr":
    case "ashr":
      if (constant === (constant & SHIFT_MASK))
        return constant === 0 ? left : simplifyShift(build, node, constant);
      return build.int(node.op, left, constant & SHIFT_MASK);
    case "signExtend":
      return simplifySignExtend(build, node, constant);
    case "smin":
    case "umax":
      return crossedBound(node);
    case "umin":
      if (~left.zeros >>> 0 <= constant >>> 0) return left;
      // With one signedness for both bounds, they can be one instruction.
      return left.op === "smax" && left.zeros < 0 && constant >= 0
        ? build.int("smin", left, constant)
        : crossedBound(node);
    case "smax":
      return left.zeros < 0 && constant <= 0 ? left : crossedBound(node);
    default:
      return undefined;
  }
}

/** The outer bound of a clamp, if the inner one leaves no value on its near side. */
function crossedBound({ op, inputs: [inner, bound] }: Node): Node | undefined {
  const other = OTHER_BOUND[op];
  if (!other || constantOf(inner, other) === undefined) return undefined;
  return (fold({ op, inputs: [inner.inputs[1], bound] }) ?? 0) >>> 0 === bound.value >>> 0
    ? bound
    : undefined;
}

function simplifyAdd(build: ValueBuilder, node: Node, constant: number): Node | undefined {
  const left = node.inputs[0];
  if (constant === 0) return left;
  const inner = constantOf(left, "add");
  if (inner === undefined) return undefined;
  const isSmallSum = inner >= 0 && constant >= 0 && inner + constant === ((inner + constant) | 0);
  return build.int("add", left.inputs[0], inner + constant, isSmallSum ? node.flags & left.flags : 0);
}

function simplifyAnd(build: ValueBuilder, node: Node, mask: number): Node | undefined {
  const left = node.inputs[0];
  if ((mask | left.zeros) === -1) return left;
  const inner = constantOf(left, "and");
  if (inner !== undefined) return build.int("and", left.inputs[0], inner & mask);
  const shift = constantOf(left, "ashr");
  if (shift !== undefined && mask >>> (DWORD - shift) === 0 && mask === -1 >>> shift)
    return build.int("lshr", left.inputs[0], shift);
  const source = withBits(left, mask);
  return source === left ? undefined : build.int("and", source, mask);
}

function simplifyShift(build: ValueBuilder, node: Node, by: number): Node | undefined {
  const op = node.op === "shl" ? "shl" : node.op === "lshr" ? "lshr" : "ashr";
  const left = node.inputs[0];
  if (op === "ashr" && left.zeros < 0) return build.int("lshr", left, by);
  if (op === "ashr" && left.signBits === DWORD) return left;
  const same = constantOf(left, op);
  if (same !== undefined) {
    if (same + by >= DWORD && op !== "ashr") return build.constant(0);
    return build.int(op, left.inputs[0], Math.min(same + by, SHIFT_MASK), node.flags & left.flags);
  }
  if (op !== "shl" && constantOf(left, "shl") === by)
    return build.extend(left.inputs[0], DWORD - by, op === "ashr");
  if (op !== "shl" && left.op === "packHalves" && by === HALF)
    return build.extend(left.inputs[1], HALF, op === "ashr");
  if (op === "lshr" && by === SHIFT_MASK && constantOf(left, "ashr") !== undefined)
    return build.int(op, left.inputs[0], by);
  if (op === "shl" && rightShiftOf(left) === by) return build.int("and", left.inputs[0], -1 << by);
  const source = withBits(left, op === "shl" ? -1 >>> by : -1 << by);
  // An extension that is shifted out changes nothing, but a mask tells how large the result can be.
  if (source === left || (op === "shl" && by < HALF)) return undefined;
  return build.int(op, source, by);
}

function simplifySignExtend(build: ValueBuilder, node: Node, bits: number): Node | undefined {
  const left = node.inputs[0];
  if (signedBits(left) <= bits) return left;
  if (constantOf(left, "lshr") === DWORD - bits) return build.int("ashr", left.inputs[0], DWORD - bits);
  const source = withBits(left, 2 ** bits - 1);
  return source === left ? undefined : build.int("signExtend", source, bits);
}

function simplifyFunnel(build: ValueBuilder, { inputs }: Node): Node | undefined {
  const [high, low, amount] = inputs;
  if (isConstant(high, 0)) return build.int("lshr", low, amount);
  if (amount.op !== "constant") {
    inputs[2] = withBits(amount, SHIFT_MASK);
    return undefined;
  }
  const by = amount.value & SHIFT_MASK;
  if (by === 0) return low;
  inputs[2] = build.constant(by);
  return unsignedBits(low) <= by ? build.int("shl", high, DWORD - by) : undefined;
}

function simplifyHalves(build: ValueBuilder, { inputs }: Node): Node | undefined {
  const low = (inputs[0] = withBits(inputs[0], LOW_HALF));
  const high = (inputs[1] = withBits(inputs[1], LOW_HALF));
  if (high.op === "undefined") return low;
  if (isConstant(high, 0)) return build.extend(low, HALF, false);
  if (low.op === "undefined" || isConstant(low, 0)) return build.int("shl", high, HALF);
  const whole = highHalfOf(high);
  return whole && withBits(whole, LOW_HALF) === low ? whole : undefined;
}
