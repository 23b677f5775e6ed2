/** Instructions that do two operations: `outer(inner(a, b), c)` becomes `opcode a, b, c`. */
import { mayAdd } from "../../graph/known-bits.ts";
import { constantOf, isConstant } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { isCommutative, OTHER_BOUND, type Arithmetic, type Operation } from "../../graph/operations.ts";
import type { Selection } from "../selection.ts";
import { plainSource } from "../writing/modifiers.ts";
import { AS_INTEGERS } from "../writing/writer.ts";
import { medianInputs } from "./medians.ts";
import { fuseMultiply, multiplyFast, multiplyHighFast } from "./products.ts";

type Fusion = readonly [inner: Arithmetic, opcode: string];

export const FUSIONS: Partial<Record<Operation, readonly Fusion[]>> = {
  add: [
    ["shl", "V_LSHL_ADD_U32"],
    ["add", "V_ADD3_U32"],
    ["xor", "V_XAD_U32"],
  ],
  shl: [["add", "V_ADD_LSHL_U32"]],
  or: [
    ["shl", "V_LSHL_OR_B32"],
    ["and", "V_AND_OR_B32"],
    ["or", "V_OR3_B32"],
  ],
  xor: [["xor", "V_XOR3_B32"]],
  smin: [
    ["smin", "V_MIN3_I32"],
    ["smax", "V_MAXMIN_I32"],
  ],
  smax: [
    ["smax", "V_MAX3_I32"],
    ["smin", "V_MINMAX_I32"],
  ],
  umin: [
    ["umin", "V_MIN3_U32"],
    ["umax", "V_MAXMIN_U32"],
  ],
  umax: [
    ["umax", "V_MAX3_U32"],
    ["umin", "V_MINMAX_U32"],
  ],
  fmin: [
    ["fmin", "V_MIN3_#"],
    ["fmax", "V_MAXMIN_#"],
  ],
  fmax: [
    ["fmax", "V_MAX3_#"],
    ["fmin", "V_MINMAX_#"],
  ],
};

const MAX_SCALAR_SHIFT = 4;

/** Tells whether it has selected the node. */
export function selectFused(selection: Selection, node: Node): boolean {
  if (!node.inVgpr)
    return node.op === "add" ? fuseScalarShift(selection, node) : fuseMagnitude(selection, node);
  if (node.op === "mul") return node.type === "i32" && multiplyFast(selection, node, node);
  if (node.op === "mulHighSigned" || node.op === "mulHighUnsigned") return multiplyHighFast(selection, node);
  if (node.op === "add" && (fuseMultiply(selection, node, 0) || fuseMultiply(selection, node, 1)))
    return true;
  if (node.type === "i32" && (fuseMedian(selection, node) || fuseSortedMedian(selection, node))) return true;
  if (node.type === "v2f16") return false;
  for (const fusion of FUSIONS[node.op] ?? []) {
    if (node.inputs[0].op !== fusion[0] && node.inputs[1].op !== fusion[0]) continue;
    if (fuse(selection, node, fusion, 0) || (isCommutative(node.op) && fuse(selection, node, fusion, 1)))
      return true;
  }
  // Adding values that have no bit in common is the same as or-ing them.
  return mayAdd(node) && (fuseMultiply(selection, node, 0) || fuseMultiply(selection, node, 1));
}

function fuse(selection: Selection, node: Node, [op, name]: Fusion, side: number): boolean {
  const inner = node.inputs[side];
  // A scalar shift comes free with a vector sum, unless the sum could otherwise pair with another instruction.
  const isFreeShift =
    op === "shl" && inner.uses === 1 && inner.block === node.block && !selection.target.has("vopd");
  if (inner.op !== op || inner.type !== node.type || !(isFreeShift || selection.absorbs(node, inner)))
    return false;
  const opcode = selection.rules.find(name, node.type);
  const sources = [inner.inputs[0], inner.inputs[1], node.inputs[1 - side]];
  if (!opcode || !selection.writer.fitsBus(sources.map((each) => plainSource(each, node.type, true).node)))
    return false;
  selection.writer.write(opcode, [node], sources, { type: node.type });
  return true;
}

/** A value that is held between two constants is the median of the three. */
function fuseMedian(selection: Selection, node: Node): boolean {
  const other = OTHER_BOUND[node.op];
  const [inner, bound] = node.inputs;
  const innerBound = other && bound.op === "constant" ? constantOf(inner, other) : undefined;
  if (innerBound === undefined || !selection.absorbs(node, inner)) return false;
  const isSigned = node.op.startsWith("s");
  const isBelow = isSigned ? innerBound < bound.value : innerBound >>> 0 < bound.value >>> 0;
  if (isBelow !== node.op.endsWith("min")) return false;
  selection.write(isSigned ? "V_MED3_I32" : "V_MED3_U32", node, [...inner.inputs, bound], AS_INTEGERS);
  return true;
}

function fuseSortedMedian(selection: Selection, node: Node): boolean {
  const sources = medianInputs(node);
  if (sources)
    selection.write(node.op.startsWith("s") ? "V_MED3_I32" : "V_MED3_U32", node, sources, AS_INTEGERS);
  return sources !== undefined;
}

function fuseMagnitude(selection: Selection, node: Node): boolean {
  const { op, inputs } = node;
  const side = inputs.findIndex(
    (each, place) =>
      each.op === "sub" &&
      each.type === "i32" &&
      isConstant(each.inputs[0], 0) &&
      each.inputs[1] === inputs[1 - place],
  );
  if (op !== "smax" || side < 0) return false;
  selection.write("S_ABS_I32", node, [inputs[1 - side]]);
  return true;
}

function fuseScalarShift(selection: Selection, node: Node): boolean {
  for (const side of [0, 1]) {
    const shifted = node.inputs[side];
    const by = constantOf(shifted, "shl");
    if (by === undefined || by > MAX_SCALAR_SHIFT || !selection.absorbs(node, shifted)) continue;
    const name = `S_LSHL${by}_ADD_U32`;
    if (!selection.has(name)) return false;
    selection.write(name, node, [shifted.inputs[0], node.inputs[1 - side]]);
    return true;
  }
  return false;
}
