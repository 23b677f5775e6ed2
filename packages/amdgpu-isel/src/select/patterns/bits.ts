/** Patterns of 32-bit logic: fields, blends, negations and bytes. */
import { constantOf, isConstant, isLowMask, maskWidthOf, negated, rightShiftOf } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE, DWORD, HALF, type Operation } from "../../graph/operations.ts";
import type { Selection } from "../selection.ts";
import { AS_INTEGERS } from "../writing/writer.ts";
import { selectJoin } from "./halves.ts";
import { selectPermute } from "./permutes.ts";
import { selectTruthTable } from "./truth-tables.ts";

/** S_BFE takes a field's width this far above its offset. */
const SCALAR_WIDTH_SHIFT = 16;

/** As V_PERM_B32 picks them. */
const REVERSED_BYTES = 0x00010203;

/** Tells whether it has selected the node. */
export function selectBits(selection: Selection, node: Node): boolean {
  if (selectTruthTable(selection, node)) return true;
  switch (node.op) {
    case "and":
      return (
        selectMaskedField(selection, node) ||
        selectVariableField(selection, node) ||
        selectPermute(selection, node) ||
        selectWithNegatedInput(selection, node)
      );
    case "or":
      return (
        selectPermute(selection, node) ||
        selectBlend(selection, node) ||
        selectWithNegatedInput(selection, node)
      );
    case "shl":
      return selectPermute(selection, node);
    case "xor":
      return selectNot(selection, node) || selectBlendByXor(selection, node) || selectXnor(selection, node);
    case "lshr":
    case "ashr":
      return selectShiftedField(selection, node);
    case "signExtend":
      selectSignExtend(selection, node);
      return true;
    case "packHalves":
      selectJoin(selection, node);
      return true;
    case "reverseBytes":
      selection.write(
        "V_PERM_B32",
        node,
        [0, node.inputs[0], selection.build.constant(REVERSED_BYTES)],
        AS_INTEGERS,
      );
      return true;
    case "funnelRight":
      return !node.inVgpr && selectScalarFunnel(selection, node);
    default:
      return false;
  }
}

function writeField(
  selection: Selection,
  node: Node,
  from: Node,
  offset: number,
  width: number,
  signed: boolean,
): void {
  const shift = from.block === node.block ? constantOf(from, "lshr") : undefined;
  if (shift !== undefined && shift + offset + width <= DWORD)
    writeField(selection, node, from.inputs[0], shift + offset, width, signed);
  else if (node.inVgpr)
    selection.write(signed ? "V_BFE_I32" : "V_BFE_U32", node, [from, offset, width], AS_INTEGERS);
  else
    selection.write(signed ? "S_BFE_I32" : "S_BFE_U32", node, [
      from,
      selection.build.constant(offset | (width << SCALAR_WIDTH_SHIFT)),
    ]);
}

function selectMaskedField(selection: Selection, node: Node): boolean {
  const [shifted] = node.inputs;
  const offset = rightShiftOf(shifted);
  const width = maskWidthOf(node);
  if (offset === undefined || width === undefined) return false;
  // Even if the shift has other users, they may all be fields.
  if (offset + width > DWORD || shifted.block !== node.block || shifted.inVgpr !== node.inVgpr) return false;
  writeField(selection, node, shifted.inputs[0], offset, width, false);
  return true;
}

function selectVariableField(selection: Selection, node: Node): boolean {
  const [shifted] = node.inputs;
  const width = maskWidthOf(node) ?? DWORD;
  if (!node.inVgpr || width === DWORD) return false;
  if (shifted.op !== "lshr" || shifted.type !== "i32" || !selection.absorbs(node, shifted)) return false;
  selection.write("V_BFE_U32", node, [...shifted.inputs, width], AS_INTEGERS);
  return true;
}

function selectShiftedField(selection: Selection, node: Node): boolean {
  const [shifted] = node.inputs;
  const isSigned = node.op === "ashr";
  const down = constantOf(node, isSigned ? "ashr" : "lshr");
  const up = constantOf(shifted, "shl");
  const field = isSigned || down === undefined ? 0 : (constantOf(shifted, "and") ?? 0) >>> down;
  if (down !== undefined && isLowMask(field) && selection.absorbs(node, shifted)) {
    writeField(selection, node, shifted.inputs[0], down, DWORD - Math.clz32(field), false);
    return true;
  }
  if (down === undefined || up === undefined || up > down || !selection.absorbs(node, shifted)) return false;
  writeField(selection, node, shifted.inputs[0], down - up, DWORD - down, isSigned);
  return true;
}

function selectSignExtend(selection: Selection, node: Node): void {
  const [value, { value: width }] = node.inputs;
  const offset = rightShiftOf(value);
  if (offset !== undefined && offset + width <= DWORD && selection.absorbs(node, value))
    writeField(selection, node, value.inputs[0], offset, width, true);
  else if (!node.inVgpr && (width === BYTE || width === HALF))
    selection.write(`S_SEXT_I32_I${width}`, node, [value]);
  else writeField(selection, node, value, 0, width, true);
}

const NEGATED_RESULT: Partial<Record<Operation, string>> = {
  and: "S_NAND_B32",
  or: "S_NOR_B32",
  xor: "S_XNOR_B32",
};

function selectNot(selection: Selection, node: Node): boolean {
  const value = negated(node);
  if (!value) return false;
  const combined = node.inVgpr ? (value.op === "xor" ? "V_XNOR_B32" : undefined) : NEGATED_RESULT[value.op];
  if (combined && selection.has(combined) && selection.absorbs(node, value))
    selection.write(combined, node, value.inputs);
  else selection.write(node.inVgpr ? "V_NOT_B32" : "S_NOT_B32", node, [value]);
  return true;
}

function selectXnor(selection: Selection, node: Node): boolean {
  const name = node.inVgpr ? "V_XNOR_B32" : "S_XNOR_B32";
  const side = node.inputs.findIndex(
    (each) => each.type === "i32" && negated(each) && selection.absorbs(node, each),
  );
  if (side < 0 || !selection.has(name)) return false;
  selection.write(name, node, [node.inputs[1 - side], node.inputs[side].inputs[0]], AS_INTEGERS);
  return true;
}

function selectWithNegatedInput(selection: Selection, node: Node): boolean {
  for (const side of [1, 0]) {
    const value = negated(node.inputs[side]);
    const other = node.inputs[1 - side];
    if (!value || !selection.absorbs(node, node.inputs[side])) continue;
    if (!node.inVgpr) selection.write(node.op === "and" ? "S_ANDN2_B32" : "S_ORN2_B32", node, [other, value]);
    else if (!selection.writer.fitsBus([value, other])) continue;
    else
      selection.write(
        "V_BFI_B32",
        node,
        node.op === "and" ? [value, 0, other] : [value, other, -1],
        AS_INTEGERS,
      );
    return true;
  }
  return false;
}

/** `(mask & a) | (~mask & b)`. */
function selectBlend(selection: Selection, node: Node): boolean {
  const [left, right] = node.inputs;
  if (!node.inVgpr || left.op !== "and" || right.op !== "and" || (left.uses > 1 && right.uses > 1))
    return false;
  for (const [first, second] of [node.inputs, [right, left]]) {
    for (const side of [1, 0]) {
      const mask = first.inputs[side];
      const opposite = second.inputs.findIndex(
        (each) => negated(each) === mask || (mask.op === "constant" && isConstant(each, ~mask.value)),
      );
      if (opposite < 0) continue;
      selection.write(
        "V_BFI_B32",
        node,
        [mask, first.inputs[1 - side], second.inputs[1 - opposite]],
        AS_INTEGERS,
      );
      return true;
    }
  }
  return false;
}

/** `((a ^ b) & mask) ^ b`. */
function selectBlendByXor(selection: Selection, node: Node): boolean {
  if (!node.inVgpr) return false;
  for (const side of [0, 1]) {
    const masked = node.inputs[side];
    const base = node.inputs[1 - side];
    if (masked.op !== "and" || !selection.absorbs(node, masked)) continue;
    const place = masked.inputs.findIndex((each) => each.op === "xor" && each.inputs.includes(base));
    if (place < 0) continue;
    const [a, b] = masked.inputs[place].inputs;
    selection.write("V_BFI_B32", node, [masked.inputs[1 - place], a === base ? b : a, base], AS_INTEGERS);
    return true;
  }
  return false;
}

function selectScalarFunnel(selection: Selection, node: Node): boolean {
  const { build } = selection;
  const [high, low, amount] = node.inputs;
  const shifted = build.op("lshr", "i64", [build.pack([low, high]), build.int("and", amount, DWORD - 1)]);
  selection.alias(node, build.part(shifted, 0));
  return true;
}
