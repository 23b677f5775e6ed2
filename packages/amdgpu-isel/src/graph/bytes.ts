/**
 * Follows a byte of a value back through the operations that only move bytes or clear them.
 *
 * Each step keeps the byte's value, so the walk may stop anywhere. It stops after a few steps, as every link of a long
 * chain may be asked about.
 */
import type { Node } from "./node.ts";
import { BYTE, DWORD } from "./operations.ts";

export const BYTE_MASK = 0xff;
/** A byte times this is in all four places. */
export const EACH_BYTE = 0x01010101;
export const BYTE_PLACES = [0, 1, 2, 3] as const;
const BYTES = BYTE_PLACES.length;
const MAX_STEPS = 12;

export interface ByteSource {
  readonly node: Node;
  /** 0 is the lowest. */
  readonly place: number;
}

/** Where a byte comes from; `undefined` if it is known to be 0. `passes` is asked before each step through a node. */
export function traceByte(
  value: Node,
  place: number,
  passes: (node: Node) => boolean = () => true,
): ByteSource | undefined {
  let source: ByteSource = { node: value, place };
  for (let step = 0; !isZero(source.node, source.place); step++) {
    const earlier = step < MAX_STEPS ? stepBack(source) : undefined;
    if (!earlier || !passes(source.node)) return source;
    source = earlier;
  }
  return undefined;
}

function byteOf(bits: number, place: number): number {
  return (bits >>> (place * BYTE)) & BYTE_MASK;
}

function isZero({ zeros }: Node, place: number): boolean {
  return byteOf(zeros, place) === BYTE_MASK;
}

function stepBack({ node, place }: ByteSource): ByteSource | undefined {
  if (node.type !== "i32" || node.bits !== DWORD) return undefined;
  const { inputs } = node;
  const first = inputs[0];
  const last = inputs[inputs.length - 1];
  const isConstant = last.op === "constant";
  const by = isConstant && last.value % BYTE === 0 && last.value >>> 0 < DWORD ? last.value / BYTE : NaN;
  switch (node.op) {
    case "and":
      return isConstant && byteOf(last.value | first.zeros, place) === BYTE_MASK
        ? within(first, place)
        : undefined;
    case "or":
    case "xor":
      return isZero(first, place)
        ? within(last, place)
        : isZero(last, place)
          ? within(first, place)
          : undefined;
    case "shl":
      return within(first, place - by);
    case "lshr":
    case "ashr":
      return within(first, place + by);
    case "funnelRight":
      return within(inputs[1], place + by) ?? within(first, place + by - BYTES);
    case "signExtend":
      return place < by ? within(first, place) : undefined;
    case "packHalves":
      return within(inputs[place >> 1], place & 1);
    case "reverseBytes":
      return within(first, BYTES - 1 - place);
    default:
      return undefined;
  }
}

function within(node: Node, place: number): ByteSource | undefined {
  return place >= 0 && place < BYTES ? { node, place } : undefined;
}
