/** Integer arithmetic and comparisons, at every width. An operand is extended only if its high bits would matter. */
import type { IrType } from "@wavesmith/llvm-ir";
import { InstructionFlag } from "@wavesmith/mir-core";
import { isFatPointer, splitFatPointer } from "../abi/fat-pointers.ts";
import { divide } from "../expand/division.ts";
import {
  addWords,
  compareMultiword,
  divideWords,
  multiplyWords,
  shiftWords,
  subtractWords,
} from "../expand/multiword.ts";
import type { Node } from "../graph/node.ts";
import {
  BOOL,
  DWORD,
  FAST_FACTOR_BITS,
  integerType,
  KEEPS_LEFT,
  QWORD,
  type IntegerPredicate,
} from "../graph/operations.ts";
import { packPairs, unpackPairs } from "./bits.ts";
import { nodeFlags, type Computation, type Context, type Value } from "./context.ts";
import { operatePacked } from "./packed-vectors.ts";
import { filled, resize, wordsOf } from "./widths.ts";

type Logic = "and" | "or" | "xor";
type Shift = "shl" | "lshr" | "ashr";
type Extremum = "smin" | "smax" | "umin" | "umax";
type Division = "udiv" | "sdiv" | "urem" | "srem";
export type IntegerOperation = "add" | "sub" | "mul" | Logic | Shift | Extremum | Division;

const WIDE_RING = { add: addWords, sub: subtractWords, mul: multiplyWords } as const;

function isDivision(op: IntegerOperation): op is Division {
  return op === "udiv" || op === "sdiv" || op === "urem" || op === "srem";
}

function isLogic(op: IntegerOperation): op is Logic {
  return op === "and" || op === "or" || op === "xor";
}

export function integerArithmetic(context: Context, { opcode, operands, type, flags }: Computation): Value {
  // The table of translators sends only these opcodes here.
  const op = opcode as IntegerOperation;
  return operateOnAll(
    context,
    op,
    type,
    context.value(operands[0]),
    context.value(operands[1]),
    nodeFlags(flags),
  );
}

/** On scalars or on vectors. */
export function operateOnAll(
  context: Context,
  op: IntegerOperation,
  type: IrType,
  left: Value,
  right: Value,
  flags = 0,
): Value {
  const { build } = context;
  const bits = context.elementBits(type);
  if (type.kind !== "vector") return operate(context, op, bits, left, right, flags);
  if (context.isPaired(type) && !isDivision(op)) {
    const others = packPairs(build, right);
    const pairs = packPairs(build, left).map((pair, index) =>
      build.op(op, isLogic(op) ? "i32" : "v2i16", [pair, others[index]]),
    );
    return unpackPairs(build, pairs, type.length);
  }
  const packed = operatePacked(context, op, type, left, right);
  if (packed) return packed;
  const each = left.length / type.length;
  const nodes: Node[] = [];
  for (let first = 0; first < left.length; first += each) {
    nodes.push(
      ...operate(context, op, bits, left.slice(first, first + each), right.slice(first, first + each), flags),
    );
  }
  return nodes;
}

export function operate(
  context: Context,
  op: IntegerOperation,
  bits: number,
  left: Value,
  right: Value,
  flags = 0,
): Value {
  const { build } = context;
  if (bits === BOOL) return operateOnBooleans(context, op, left, right);
  const type = integerType(bits);
  // What a flag promises of a narrow integer does not hold of the bits above it.
  const ownFlags = bits === DWORD || bits === QWORD ? flags : 0;
  switch (op) {
    case "and":
    case "or":
    case "xor":
      if (bits <= QWORD) return [build.op(op, type, [left[0], right[0]], ownFlags)];
      return left.map((word, index) => build.op(op, type, [word, right[index]]));
    case "add":
    case "sub":
    case "mul":
      if (bits > QWORD) return WIDE_RING[op](build, left, right);
      return [
        build.op(
          op,
          type,
          op === "mul" ? [factor(context, left, bits), factor(context, right, bits)] : [left[0], right[0]],
          ownFlags,
        ),
      ];
    case "shl":
    case "lshr":
    case "ashr": {
      const value = op === "shl" ? left : filled(build, left, bits, op === "ashr");
      const amount = shiftAmount(context, right, bits);
      return bits > QWORD
        ? shiftWords(build, op, value, amount)
        : [build.op(op, type, [value[0], amount], ownFlags)];
    }
    default:
      return operateOnWhole(context, op, bits, left, right, flags);
  }
}

/** Selection finds the fast 24-bit multiply only if it can see that the factors are so small. It then drops this mask. */
function factor({ build }: Context, [node]: Value, bits: number): Node {
  return bits <= FAST_FACTOR_BITS
    ? build.extend(node, node.op === "constant" ? bits : FAST_FACTOR_BITS, false)
    : node;
}

/** A shift looks at five bits of its amount, or more if the value has room for them. */
function shiftAmount({ build }: Context, [amount]: Value, bits: number): Node {
  return bits < Math.log2(DWORD) ? build.extend(amount, bits, false) : build.part(amount, 0);
}

function operateOnWhole(
  context: Context,
  op: Extremum | Division,
  bits: number,
  first: Value,
  second: Value,
  flags: number,
): Value {
  const { build } = context;
  const signed = op.startsWith("s");
  const left = filled(build, first, bits, signed);
  const right = filled(build, second, bits, signed);
  if (isDivision(op)) {
    const remainder = op.endsWith("rem");
    if (bits > QWORD) return divideWords(build, left, right, { signed, remainder });
    return [
      divide(build, left[0], right[0], { signed, remainder, exact: (flags & InstructionFlag.Exact) !== 0 }),
    ];
  }
  if (bits <= QWORD) return [build.op(op, integerType(bits), [left[0], right[0]])];
  return choose(context, compareMultiword(build, KEEPS_LEFT[op], left, right), left, right);
}

/** As a signed number, true is -1. A shift can only be by 0, and a division only by true. */
function operateOnBooleans({ build }: Context, op: IntegerOperation, [left]: Value, [right]: Value): Value {
  if (op === "add" || op === "sub" || op === "xor") return [build.op("xor", "bool", [left, right])];
  if (op === "and" || op === "mul" || op === "umin" || op === "smax")
    return [build.op("and", "bool", [left, right])];
  if (op === "or" || op === "umax" || op === "smin") return [build.op("or", "bool", [left, right])];
  return [op === "urem" || op === "srem" ? build.boolean(false) : left];
}

export function choose({ build }: Context, condition: Node, ifTrue: Value, ifFalse: Value): Value {
  return ifTrue.map((node, index) => build.select(condition, node, ifFalse[index]));
}

export function compareIntegers(context: Context, { operands, predicate }: Computation): Value {
  // The reader lets no other predicate through.
  const test = predicate as IntegerPredicate;
  const { type } = operands[0];
  const bits = context.elementBits(type);
  // As in LLVM, only the offset of a fat pointer counts as its address.
  if (isFatPointer(type))
    return context.mapElements(operands, (...pointers) => [
      context.build.op(
        test,
        "i32",
        pointers.map(([pointer]) => splitFatPointer(context.build, pointer)[1]),
      ),
    ]);
  if (type.kind !== "vector")
    return [compareWords(context, test, bits, context.value(operands[0]), context.value(operands[1]))];
  return context.mapElements(operands, (left, right) => [compareWords(context, test, bits, left, right)]);
}

export function compareWords(
  context: Context,
  predicate: IntegerPredicate,
  bits: number,
  first: Value,
  second: Value,
): Node {
  const { build } = context;
  if (bits === DWORD || bits === QWORD) return build.op(predicate, integerType(bits), [first[0], second[0]]);
  const isEquality = predicate === "eq" || predicate === "ne";
  if (bits === BOOL && isEquality) {
    const differs = build.op("xor", "bool", [first[0], second[0]]);
    return predicate === "eq" ? build.not(differs) : differs;
  }
  const left = filled(build, wordsOf(build, first), bits, predicate.startsWith("s"));
  const right = filled(build, wordsOf(build, second), bits, predicate.startsWith("s"));
  return bits > QWORD
    ? compareMultiword(build, predicate, left, right)
    : build.op(predicate, integerType(bits), [left[0], right[0]]);
}

/** An integer of any width, from a constant or from 32 bits without a sign. */
export function integerOf({ build }: Context, bits: number, value: bigint | Node): Value {
  if (typeof value !== "bigint") return resize(build, [value], DWORD, bits, false);
  if (bits === BOOL) return [build.boolean(value % 2n !== 0n)];
  const signed = BigInt.asIntN(bits, value);
  if (bits <= DWORD) return [build.constant(Number(signed))];
  if (bits <= QWORD) return [build.bigConstant(signed)];
  return Array.from({ length: Math.ceil(bits / QWORD) }, (_, word) =>
    build.bigConstant(signed >> BigInt(word * QWORD)),
  );
}
