/** Patterns of float arithmetic: fused multiply-adds, subtractions and clamps. */
import { BYTE_MASK } from "../../graph/bytes.ts";
import { constantFloat, constantOf } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE, type FloatType } from "../../graph/operations.ts";
import type { Selection } from "../selection.ts";
import { encodingOf } from "../writing/constants.ts";
import { plainSource } from "../writing/modifiers.ts";
import { AS_INTEGERS } from "../writing/writer.ts";
import { selectWithHalves } from "./halves.ts";

/** Tells whether it has selected the node. */
export function selectFloat(selection: Selection, node: Node, type: FloatType): boolean {
  const selectSmall = (): boolean => (type === "f16" || type === "f32") && selectWithHalves(selection, node);
  switch (node.op) {
    case "fadd":
      return selectSmall() || selectSubtraction(selection, node, type);
    case "fma":
      return selectSmall() || selectMultiplyAdd(selection, node, type);
    case "fmin":
      return selectBounded(selection, node, type);
    case "fmed3":
      return selectMedian(selection, node, type);
    case "uitofp":
    case "sitofp":
      return type === "f32" && selectFromByte(selection, node);
    default:
      return selectSmall();
  }
}

/** A modifier would do, but only the instruction without one has a short form. */
function selectSubtraction(selection: Selection, node: Node, type: FloatType): boolean {
  const side = node.inputs.findLastIndex((each) => each.op === "fneg" && each.type === type);
  const opcode =
    side < 0 || type.startsWith("v2")
      ? undefined
      : selection.rules.find(node.inVgpr ? "V_SUB_#" : "S_SUB_#", type);
  if (opcode)
    selection.writer.write(opcode, [node], [node.inputs[1 - side], node.inputs[side].inputs[0]], { type });
  return opcode !== undefined;
}

/** The forms that are short, and so may be paired: with a constant, or adding in place. */
function selectMultiplyAdd(selection: Selection, node: Node, type: FloatType): boolean {
  const { rules, writer, target } = selection;
  if (
    !node.inVgpr ||
    type.startsWith("v2") ||
    node.inputs.some((each) => plainSource(each, type, true).node !== each)
  )
    return false;
  const [a, b, addend] = node.inputs;
  const factors = b.inVgpr ? [a, b] : [b, a];
  const isLiteral = (value: Node): boolean =>
    type === "f32" && encodingOf(target, value, "b32") === "literal";
  if (isLiteral(addend) && factors[1].inVgpr && !isLiteral(factors[0]) && selection.has("V_FMAAK_F32")) {
    selection.write("V_FMAAK_F32", node, [factors[0], factors[1], addend.value], { type });
    return true;
  }
  if (isLiteral(b) && addend.inVgpr && addend.uses > 1 && selection.has("V_FMAMK_F32")) {
    selection.write("V_FMAMK_F32", node, [a, b.value, addend], { type });
    return true;
  }
  const inPlace = addend.inVgpr ? rules.find("V_FMAC_#", type) : undefined;
  if (inPlace) writer.write(inPlace, [node], [factors[0], factors[1], addend], { type });
  return inPlace !== undefined;
}

/** `min(max(x, low), high)`. A NaN gives `low` either way, once the inputs have been made quiet. */
function selectBounded(selection: Selection, node: Node, type: FloatType): boolean {
  const [inner, high] = node.inputs;
  if (inner.op !== "fmax" || inner.type !== type || !node.inVgpr || !selection.absorbs(node, inner))
    return false;
  const [value, low] = inner.inputs;
  if (isUnitRange(low, high, type) && writeClamp(selection, node, value, type)) return true;
  const isOrdered = (constantFloat(low, type) ?? NaN) < (constantFloat(high, type) ?? NaN);
  const median = isOrdered ? selection.rules.choose("fmed3", type).vector : undefined;
  if (median) selection.writer.write(median, [node], [value, low, high], { type });
  return median !== undefined;
}

function selectMedian(selection: Selection, node: Node, type: FloatType): boolean {
  const [value, a, b] = node.inputs;
  return (isUnitRange(a, b, type) || isUnitRange(b, a, type)) && writeClamp(selection, node, value, type);
}

function isUnitRange(low: Node, high: Node, type: FloatType): boolean {
  return Object.is(constantFloat(low, type), 0) && constantFloat(high, type) === 1;
}

function writeClamp(selection: Selection, node: Node, value: Node, type: FloatType): boolean {
  if (!selection.graph.fn.info.mode["dx10-clamp"]) return false;
  const isArithmetic = value.op === "fadd" || value.op === "fmul" || value.op === "fma";
  const isOwn = isArithmetic && value.type === type && selection.absorbs(node, value);
  const opcode = selection.rules.choose(isOwn ? value.op : "fmax", type).vector;
  if (opcode)
    selection.writer.write(opcode, [node], isOwn ? value.inputs : [value, value], { type, clamp: true });
  return opcode !== undefined;
}

function selectFromByte(selection: Selection, node: Node): boolean {
  const [value] = node.inputs;
  if (!node.inVgpr || (value.zeros | BYTE_MASK) !== -1) return false;
  const masked = constantOf(value, "and") === BYTE_MASK ? value.inputs[0] : value;
  const shift = constantOf(masked, "lshr");
  const byte = shift !== undefined && shift % BYTE === 0 ? shift / BYTE : 0;
  selection.write(`V_CVT_F32_UBYTE${byte}`, node, [byte === 0 ? masked : masked.inputs[0]], AS_INTEGERS);
  return true;
}
