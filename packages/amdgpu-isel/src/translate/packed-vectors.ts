/**
 * Arithmetic on vectors of bytes and of bits that are at hand as whole dwords.
 *
 * A vector is a node for each element, of which only those that are used become code. Where the operands' dwords cost
 * nothing, an operation works on those, and its elements are taken from the result. The odd bytes of a dword lead its
 * two halves, so a packed 16-bit instruction computes them in place, and the even ones once they have been moved up.
 */
import type { IrType, IrValue } from "@wavesmith/llvm-ir";
import type { Builder } from "../graph/builder.ts";
import { EACH_BYTE } from "../graph/bytes.ts";
import { isConstant } from "../graph/match.ts";
import type { Node } from "../graph/node.ts";
import { BYTE, HALF, type Arithmetic } from "../graph/operations.ts";
import { fromBits, isAtHand, toBits } from "./bits.ts";
import type { Context, Value } from "./context.ts";
import { lengthOf } from "./shapes.ts";

const ODD_BYTES = 0xff00ff00;
const TOP_BITS = 0x80808080;
const EACH_HALF = 0x00010001;

/** Whether a phi of this type is one of dwords. */
export function hasDwordPhis(context: Context, type: IrType): boolean {
  return context.isPaired(type) || (type.kind === "vector" && context.elementBits(type) === BYTE);
}

/**
 * Applies a function to the operands' dwords. Gives `undefined` if bytes or bits have all been computed singly, as
 * they are then likely to be used so. Bits are too costly to pack for any operand.
 */
export function mapDwords(
  context: Context,
  type: IrType,
  operands: readonly Value[],
  apply: (...dwords: Node[]) => Node,
): Value | undefined {
  if (type.kind !== "vector" || context.elementBits(type) > HALF) return undefined;
  const { build } = context;
  const field = context.field(type);
  if (!context.isPaired(type)) {
    const variables = operands.filter((nodes) => nodes.some(({ op }) => op !== "constant"));
    const free = variables.filter((nodes) => isAtHand(nodes, field)).length;
    if (free === 0 || (free < variables.length && field.bits !== BYTE)) return undefined;
  }
  const lists = operands.map((nodes) => toBits(build, nodes, field));
  return fromBits(
    build,
    lists[0].map((_, index) => apply(...lists.map((list) => list[index]))),
    field,
  );
}

/** The `sext` of a test of bytes for equality, to bytes again; `undefined` for any other value. */
export function byteMasks(context: Context, test: IrValue, type: IrType): Value | undefined {
  if (test.kind !== "instruction" || test.opcode !== "icmp" || !["eq", "ne"].includes(test.predicate))
    return undefined;
  if (test.operands[0].type !== type || context.elementBits(type) !== BYTE || lengthOf(type) <= 2)
    return undefined;
  const { build } = context;
  const operands = test.operands.map((each) => context.value(each));
  return mapDwords(context, type, operands, (a, b) => {
    const differences = build.int("xor", a, b);
    const carries = build.int("add", build.int("and", differences, ~TOP_BITS), ~TOP_BITS);
    const differs = build.int("or", carries, differences);
    const tops = build.int("and", test.predicate === "ne" ? differs : build.not(differs), TOP_BITS);
    return build.int("sub", build.int("shl", tops, 1), build.int("lshr", tops, BYTE - 1));
  });
}

/** For vectors of bytes or bits; `undefined` if it is better done an element at a time. */
export function operatePacked(
  context: Context,
  op: string,
  type: IrType,
  left: Value,
  right: Value,
): Value | undefined {
  const { build } = context;
  const bits = context.elementBits(type);
  const map = (apply: (a: Node, b: Node) => Node): Value | undefined =>
    mapDwords(context, type, [left, right], apply);
  if (bits >= HALF) return undefined;
  if (op === "and" || op === "or" || op === "xor") return map((a, b) => build.int(op, a, b));
  if (bits !== BYTE) return undefined;
  if (op === "shl" || op === "lshr") {
    const by = right[0].value & (BYTE - 1);
    if (!right.every((each) => isConstant(each, by))) return undefined;
    const kept = op === "shl" ? (0xff << by) & 0xff : 0xff >> by;
    return map((a) => build.int("and", build.int(op, a, by), kept * EACH_BYTE));
  }
  const inHalves = ON_LEADING_BYTES.find((each) => each === op);
  if (!inHalves || left.length <= 2 || !context.target.has("vop3p")) return undefined;
  return map((a, b) => onBytes(build, inHalves, a, b));
}

const ON_LEADING_BYTES: readonly Arithmetic[] = [
  ...(["add", "sub", "smin", "smax", "umin", "umax"] as const),
  ...(["uaddSaturated", "usubSaturated", "saddSaturated", "ssubSaturated"] as const),
];

/** With zeros below the second operand's byte, whatever is below the first's carries nothing into the result's. */
function onBytes(build: Builder, op: Arithmetic, a: Node, b: Node): Node {
  const inHalves = (left: Node, right: Node): Node => build.op(op, "v2i16", [left, right]);
  const isChoice = op.endsWith("min") || op.endsWith("max");
  const odd = inHalves(a, isChoice ? b : build.int("and", b, ODD_BYTES));
  const raised = (): Node => build.op("shl", "v2i16", [b, build.constant(BYTE * EACH_HALF)]);
  const even =
    op === "add" || op === "sub"
      ? inHalves(a, b)
      : build.int("lshr", inHalves(build.int("shl", a, BYTE), raised()), BYTE);
  return build.int("or", build.int("and", odd, ODD_BYTES), build.int("and", even, ~ODD_BYTES));
}
