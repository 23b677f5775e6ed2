/** The questions that rules and patterns ask about a node. None looks further than its inputs. */
import { floatValue } from "./float-bits.ts";
import { resolve, type Node } from "./node.ts";
import { DWORD, HALF, QWORD, type Arithmetic, type FloatType } from "./operations.ts";

/** Whether the node is this 32-bit or boolean constant. `true` is -1. */
export function isConstant(node: Node, value: number): boolean {
  return node.op === "constant" && node.inputs.length === 0 && node.value === (value | 0);
}

export function allConstant({ inputs }: Node): boolean {
  for (let place = 0; place < inputs.length; place++) if (inputs[place].op !== "constant") return false;
  return true;
}

/** A constant of 32 or 64 bits, as a signed number. */
export function bigValue({ inputs, value }: Node): bigint {
  return inputs.length === 0
    ? BigInt(value)
    : (BigInt(inputs[1].value) << 32n) | BigInt(inputs[0].value >>> 0);
}

/** The value of a constant, if 32 bits hold it as a signed number. */
export function smallValue(node: Node): number | undefined {
  if (node.op !== "constant") return undefined;
  if (node.inputs.length === 0) return node.value;
  return node.signBits > DWORD ? node.inputs[0].value : undefined;
}

/** The number that a constant stands for. */
export function constantFloat(node: Node, type: FloatType): number | undefined {
  if (node.op !== "constant" || type === "v2f16" || type === "v2f32") return undefined;
  return type === "f64"
    ? floatValue(type, node.inputs[0].value, node.inputs[1].value)
    : floatValue(type, node.value);
}

/**
 * The constant of `op(x, constant)`, if the node is that. A shift counts only if it is by 1 to 31: an
 * amount may turn out to be constant after the last simplification, when a phi of one value goes.
 */
export function constantOf(node: Node, op: Arithmetic): number | undefined {
  if (node.op !== op || node.type !== "i32") return undefined;
  const right = node.inputs[1];
  if (right.op !== "constant") return undefined;
  const isShift = op === "shl" || op === "lshr" || op === "ashr";
  return isShift && (right.value <= 0 || right.value >= DWORD) ? undefined : right.value;
}

/** The amount of a shift to the right, of either kind, as `constantOf` gives it. */
export function rightShiftOf(node: Node): number | undefined {
  return constantOf(node, "lshr") ?? constantOf(node, "ashr");
}

/** The value whose high half is in this one's low half, if there is one. */
export function highHalfOf(node: Node): Node | undefined {
  return rightShiftOf(node) === HALF ? node.inputs[0] : undefined;
}

/** The x of `not x`, for a boolean or 32 bits. */
export function negated(node: Node): Node | undefined {
  return node.op === "xor" && isConstant(node.inputs[1], -1) ? node.inputs[0] : undefined;
}

/** How many low bits an `and` keeps, if it clears all the others. */
export function maskWidthOf(node: Node): number | undefined {
  const mask = constantOf(node, "and");
  return mask !== undefined && isLowMask(mask) ? DWORD - Math.clz32(mask) : undefined;
}

/** Whether a dword has some bits set, and all of them below all that are clear. */
export function isLowMask(bits: number): boolean {
  return bits !== 0 && (bits & (bits + 1)) === 0;
}

/** Whether a dword has exactly one bit set. */
export function isOneBit(bits: number): boolean {
  return bits !== 0 && (bits & (bits - 1)) === 0;
}

/** Whether one dword is the sign of another, in all its bits. */
export function isSignOf(high: Node, low: Node): boolean {
  return constantOf(high, "ashr") === DWORD - 1 && high.inputs[0] === low;
}

/** Whether it is a dword that is extended to 64 bits, with its sign or without. */
export function isWidened({ op, bits, inputs }: Node): boolean {
  return op === "pack" && bits === QWORD && (isConstant(inputs[1], 0) || isSignOf(inputs[1], inputs[0]));
}

/** Some neighbouring bits of a dword. */
export interface BitField {
  readonly whole: Node;
  readonly offset: number;
  readonly width: number;
  readonly signed: boolean;
}

/** The field that a node extends to 32 bits: by a shift to the right, by a mask or its sign, or by both. */
export function bitFieldOf(node: Node): BitField | undefined {
  const shift = rightShiftOf(node);
  if (shift !== undefined)
    return {
      whole: resolve(node.inputs[0]),
      offset: shift,
      width: DWORD - shift,
      signed: node.op === "ashr",
    };
  const width = maskWidthOf(node) ?? constantOf(node, "signExtend");
  if (width === undefined) return undefined;
  const inner = resolve(node.inputs[0]);
  const offset = rightShiftOf(inner);
  const signed = node.op === "signExtend";
  return offset !== undefined && offset + width <= DWORD
    ? { whole: resolve(inner.inputs[0]), offset, width, signed }
    : { whole: inner, offset: 0, width, signed };
}
