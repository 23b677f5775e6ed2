/**
 * What a node's operation and inputs say of its bits: which are 0, and how many at the top are equal.
 *
 * These facts hold of poison too, so none rests on a promise unless breaking it is undefined behaviour. Otherwise a
 * mask that was dropped for them would let poison out: through a `freeze`, or into the next element of a vector.
 */
import { InstructionFlag } from "@wavesmith/mir-core";
import { isSignOf } from "./match.ts";
import { resolve, type Block, type Node } from "./node.ts";
import { DWORD, HALF, isPredicate, QWORD } from "./operations.ts";

const SHIFT_MASK = DWORD - 1;
/** A count of bits is at most 32. */
const COUNT_BITS = 6;

/** How many of its top bits are known to be 0. */
function leadingZeros(node: Node): number {
  if (node.bits === DWORD) return Math.clz32(~node.zeros);
  return node.highZeros === -1 ? DWORD + Math.clz32(~node.zeros) : Math.clz32(~node.highZeros);
}

/** How many of its low bits are known to be 0, up to 32. */
export function trailingZeros({ zeros }: Node): number {
  return zeros === -1 ? DWORD : SHIFT_MASK - Math.clz32(~zeros & (zeros + 1));
}

/** How many bits hold it as an unsigned number. */
export function unsignedBits(node: Node): number {
  return node.bits - leadingZeros(node);
}

/** How many bits hold it as a signed number. */
export function signedBits(node: Node): number {
  return node.bits - node.signBits + 1;
}

/** Notes that a 32-bit value is at most `limit`, as for a work-item id or a load with a range. */
export function assumeAtMost(node: Node, limit: number): void {
  setWidth(node, DWORD - Math.clz32(limit));
}

/** Adds what follows from the node's inputs to what is known of it. */
export function inferBits(node: Node): void {
  if (node.type === "bits") inferMoved(node);
  else if (node.type === "i32" && node.bits === DWORD) inferBitwise(node);
  if (node.type === "i32" ? node.bits === DWORD : node.type === "i64" && node.bits === QWORD)
    inferArithmetic(node);
  if (node.bits === DWORD || node.bits === QWORD) node.signBits = Math.max(node.signBits, leadingZeros(node));
}

/** What all of a phi's inputs have in common. A counter keeps the low zeros of its step, and its sign unless it may wrap. */
export function inferPhiBits(phi: Node): void {
  if (phi.bits !== DWORD) return;
  let zeros = -1;
  let counts = false;
  for (const [place, each] of phi.inputs.entries()) {
    const input = resolve(each);
    const isStep = input.op === "add" && input.type === "i32" && resolve(input.inputs[0]) === phi;
    if (!isStep) zeros &= input.zeros;
    else {
      counts = true;
      const step = input.inputs[1];
      const keepsSign = step.zeros < 0 && cannotOverflow(phi, input, phi.block?.predecessors[place]);
      zeros &= lowMask(trailingZeros(step)) | (keepsSign ? 1 << SHIFT_MASK : 0);
    }
  }
  // A step carries into every bit above one that may be set.
  phi.zeros |= counts ? zeros & (~(zeros + 1) | (1 << SHIFT_MASK)) : zeros;
  phi.signBits = Math.max(phi.signBits, leadingZeros(phi));
}

/** An overflow makes a counter poison, and a branch on poison is undefined behaviour. */
function cannotOverflow(counter: Node, next: Node, latch: Block | undefined): boolean {
  if (!(next.flags & InstructionFlag.NoSignedWrap)) return false;
  return branchesOn(latch, next) || branchesOn(next.block, next) || branchesOn(counter.block, counter);
}

function branchesOn(block: Block | undefined, value: Node): boolean {
  if (block?.exit?.op !== "branch") return false;
  const { op, inputs } = resolve(block.exit.inputs[0]);
  return isPredicate(op) && inputs.some((input) => resolve(input) === value);
}

/** Whether it is an `or` whose inputs are known to have no bit in common, so that it adds them. */
export function isDisjointOr({ op, inputs }: Node): boolean {
  return op === "or" && (inputs[0].zeros | inputs[1].zeros) === -1;
}

/** Whether an `or` may be computed as a sum. If only its flag says so, a carry must not spoil what is known of it. */
export function mayAdd(node: Node): boolean {
  if (node.op !== "or" || !(node.flags & InstructionFlag.Disjoint)) return isDisjointOr(node);
  return isDisjointOr(node) || (node.signBits === 1 && node.zeros === lowMask(trailingZeros(node)));
}

/** Which sums must be kept: those modulo the width, those of unsigned numbers, or those of signed ones. */
export type Exactness = "modular" | "unsigned" | "signed";

/** Whether the operation gives the true sum, difference or product of its inputs. An `or` does if they have no bit in common. */
export function isExact(node: Node, exactness: Exactness): boolean {
  const { op, flags, inputs } = node;
  if (op === "or") return (flags & InstructionFlag.Disjoint) !== 0 || isDisjointOr(node);
  if (op !== "add" && op !== "sub" && op !== "shl" && op !== "mul") return false;
  const left = inputs[0];
  const right = inputs[1];
  if (exactness === "modular" || (op === "add" && (left.zeros | right.zeros) === -1)) return true;
  const isSigned = exactness === "signed";
  if (flags & (isSigned ? InstructionFlag.NoSignedWrap : InstructionFlag.NoUnsignedWrap)) return true;
  const width = isSigned ? signedBits : unsignedBits;
  if (op === "mul") return width(left) + width(right) <= DWORD;
  if (op === "shl") return right.op === "constant" && width(left) + (right.value & SHIFT_MASK) <= DWORD;
  return (op === "add" || isSigned) && Math.max(width(left), width(right)) < DWORD;
}

function inferMoved(node: Node): void {
  const { inputs } = node;
  if (node.op === "constant" && node.bits === DWORD) {
    node.zeros = ~node.value;
    node.signBits = Math.clz32(node.value < 0 ? ~node.value : node.value);
  } else if ((node.op === "constant" || node.op === "pack") && node.bits === QWORD) {
    const low = inputs[0];
    const high = inputs[1];
    node.zeros = low.zeros;
    node.highZeros = high.zeros;
    const isExtended =
      high.op === "constant" && low.op === "constant"
        ? high.value === low.value >> SHIFT_MASK
        : isSignOf(high, low);
    node.signBits = isExtended ? DWORD + low.signBits : high.signBits;
  } else if (node.op === "part" && inputs[0].bits === QWORD) {
    const whole = inputs[0];
    node.zeros = node.value === 0 ? whole.zeros : whole.highZeros;
    node.signBits = node.value === 0 ? Math.max(1, whole.signBits - DWORD) : Math.min(DWORD, whole.signBits);
  } else if (node.op === "freeze") {
    ({ zeros: node.zeros, highZeros: node.highZeros, signBits: node.signBits } = inputs[0]);
  } else if (node.op === "select") {
    node.zeros = inputs[1].zeros & inputs[2].zeros;
    node.highZeros = inputs[1].highZeros & inputs[2].highZeros;
    node.signBits = Math.min(inputs[1].signBits, inputs[2].signBits);
  }
}

function inferBitwise(node: Node): void {
  const left = node.inputs[0];
  const right = node.inputs[node.inputs.length - 1];
  const amount = right.op === "constant" ? right.value & SHIFT_MASK : -1;
  switch (node.op) {
    case "and":
      node.zeros |= left.zeros | right.zeros;
      node.signBits = Math.min(left.signBits, right.signBits);
      break;
    case "or":
    case "xor":
    case "smin":
    case "smax":
    case "umin":
    case "umax":
      node.zeros |= left.zeros & right.zeros;
      node.signBits = Math.min(left.signBits, right.signBits);
      if (node.op === "umin") setWidth(node, Math.min(unsignedBits(left), unsignedBits(right)));
      if (node.op === "smin" && (left.zeros & right.zeros) < 0)
        setWidth(node, Math.min(unsignedBits(left), unsignedBits(right)));
      if (node.op === "smax" && (left.zeros | right.zeros) < 0) setWidth(node, DWORD - node.signBits);
      break;
    case "shl":
      if (amount >= 0) node.zeros |= left.zeros << amount;
      break;
    case "lshr":
      if (amount >= 0) node.zeros |= left.zeros >>> amount;
      break;
    case "ashr":
      if (amount >= 0) node.zeros |= left.zeros >> amount;
      break;
    case "signExtend":
      node.zeros |= (left.zeros << (DWORD - amount)) >> (DWORD - amount);
      node.signBits = DWORD - amount + 1;
      break;
    case "packHalves":
      node.zeros |= (left.zeros & (2 ** HALF - 1)) | (right.zeros << HALF);
      break;
    case "countOnes":
      setWidth(node, COUNT_BITS);
      break;
    case "firstOneFromTop":
    case "firstOneFromBottom":
      node.signBits = DWORD - COUNT_BITS + 1;
      break;
    case "mulHighUnsigned":
      setWidth(node, Math.max(0, unsignedBits(left) + unsignedBits(right) - DWORD));
      break;
    default:
  }
}

function inferArithmetic(node: Node): void {
  const left = node.inputs[0];
  const right = node.inputs[node.inputs.length - 1];
  const amount = right.op === "constant" ? right.value & (node.bits - 1) : -1;
  switch (node.op) {
    case "add":
    case "sub":
      if (node.op === "add") setWidth(node, Math.max(unsignedBits(left), unsignedBits(right)) + 1);
      setSignedWidth(node, Math.max(signedBits(left), signedBits(right)) + 1);
      setLowZeros(node, Math.min(trailingZeros(left), trailingZeros(right)));
      break;
    case "mul":
      setWidth(node, unsignedBits(left) + unsignedBits(right));
      setSignedWidth(node, signedBits(left) + signedBits(right));
      setLowZeros(node, trailingZeros(left) + trailingZeros(right));
      break;
    case "shl":
      setLowZeros(node, trailingZeros(left) + Math.max(amount, 0));
      if (amount < 0) break;
      setWidth(node, unsignedBits(left) + amount);
      setSignedWidth(node, signedBits(left) + amount);
      break;
    case "lshr":
      setWidth(node, Math.max(0, unsignedBits(left) - Math.max(amount, 0)));
      break;
    case "ashr":
      setSignedWidth(node, Math.max(1, signedBits(left) - Math.max(amount, 0)));
      break;
    default:
  }
}

function setWidth(node: Node, width: number): void {
  if (width >= node.bits) return;
  if (width < DWORD) node.zeros |= -1 << width;
  if (node.bits === QWORD) node.highZeros |= -1 << Math.max(0, width - DWORD);
  node.signBits = Math.max(node.signBits, node.bits - width);
}

function setSignedWidth(node: Node, width: number): void {
  node.signBits = Math.max(node.signBits, node.bits - width + 1);
}

function setLowZeros(node: Node, count: number): void {
  node.zeros |= lowMask(count);
}

function lowMask(count: number): number {
  return count >= DWORD ? -1 : ~(-1 << count);
}
