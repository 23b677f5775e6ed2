/** Vector products of 32 bits. A full one takes four times as long as a sum on most CPUs, and one of 24 bits does not. */
import { costOf } from "@wavesmith/amdgpu-machine";
import { signedBits, trailingZeros, unsignedBits } from "../../graph/known-bits.ts";
import { isOneBit } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, FAST_FACTOR_BITS, QWORD } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";
import type { Selection } from "../selection.ts";
import { AS_INTEGERS } from "../writing/writer.ts";

/** The instruction that multiplies two dwords and adds 64 bits. */
export function wideMultiplyAdd({ target }: Selection, signed: boolean): string {
  const name = signed ? "V_MAD_I64_I32" : "V_MAD_U64_U32";
  // This form's result does not overlap its sources.
  return target.hasErratum("mad-intra-fwd-bug") ? `${name}_gfx11` : name;
}

/** How many plain instructions take as long as a full product. */
export function productCost({ target }: Selection): number {
  return costOf(target, "V_MUL_LO_U32_e64").busy / costOf(target, "V_ADD_U32_e64").busy;
}

/** The end of the opcode that multiplies these at full rate, if they are narrow enough. */
export function fastKind(factors: readonly Node[]): "U32_U24" | "I32_I24" | undefined {
  if (factors.every((each) => unsignedBits(each) <= FAST_FACTOR_BITS)) return "U32_U24";
  return factors.every((each) => signedBits(each) <= FAST_FACTOR_BITS) ? "I32_I24" : undefined;
}

/** Such an instruction extends its factors itself. Its short form wants a scalar first. */
export function fastFactors(factors: readonly Node[]): Node[] {
  const plain = factors.map((each) => withBits(each, 2 ** FAST_FACTOR_BITS - 1));
  return plain[1].inVgpr ? plain : plain.reverse();
}

/** Tells whether it has selected `node`, which is the product, or that plus an addend. */
export function multiplyFast(selection: Selection, node: Node, { inputs }: Node, addend?: Node): boolean {
  const kind = fastKind(inputs);
  if (!kind) return multiplyByShifts(selection, node, inputs, addend);
  const sources = addend ? [...fastFactors(inputs), addend] : fastFactors(inputs);
  selection.write(`V_${addend ? "MAD" : "MUL"}_${kind}`, node, sources, AS_INTEGERS);
  return true;
}

export function multiplyHighFast(selection: Selection, node: Node): boolean {
  const isSigned = node.op === "mulHighSigned";
  const kind = fastKind(node.inputs);
  if (!kind || (kind === "I32_I24" && !isSigned)) return false;
  selection.write(`V_MUL_HI_${kind}`, node, fastFactors(node.inputs), AS_INTEGERS);
  return true;
}

/** By a constant that is the sum or the difference of two powers of two. */
function multiplyByShifts(selection: Selection, node: Node, [value, factor]: Node[], addend?: Node): boolean {
  if (factor.op !== "constant" || !selection.has("V_LSHL_ADD_U32")) return false;
  const low = trailingZeros(factor);
  const sign = [1, -1].find((each) => isPowerOfTwo(factor.value - each * 2 ** low));
  if (sign === undefined || (productCost(selection) === 1 && (low > 0 || sign < 0 || addend))) return false;
  const { build } = selection;
  const high = DWORD - 1 - Math.clz32(factor.value - sign * 2 ** low);
  const lower = build.int("shl", value, low);
  const start = sign > 0 ? (addend ? build.int("add", lower, addend) : lower) : addend;
  const upper = start
    ? build.int("add", build.int("shl", value, high), start)
    : build.int("shl", value, high);
  selection.alias(node, sign > 0 ? upper : build.int("sub", upper, lower));
  return true;
}

function isPowerOfTwo(value: number): boolean {
  return value > 0 && value < 2 ** (DWORD - 1) && isOneBit(value);
}

/** A sum, one of whose inputs is a product. */
export function fuseMultiply(selection: Selection, node: Node, side: number): boolean {
  const product = node.inputs[side];
  const addend = node.inputs[1 - side];
  if (product.op !== "mul" || product.type !== "i32" || !selection.absorbs(node, product)) return false;
  if (!selection.writer.fitsBus([...product.inputs, addend])) return false;
  if (multiplyFast(selection, node, product, addend)) return true;
  if (!selection.target.processor.alu.hasFastWideMultiplyAdd) return false;
  const { build } = selection;
  const sum = selection.temporary(QWORD, true);
  const wideAddend =
    addend.op === "constant" ? build.widen(addend, true) : build.pack([addend, build.undefined(DWORD)]);
  selection.write(wideMultiplyAdd(selection, false), sum, [...product.inputs, wideAddend], { type: "i64" });
  selection.alias(node, build.part(sum, 0));
  return true;
}
