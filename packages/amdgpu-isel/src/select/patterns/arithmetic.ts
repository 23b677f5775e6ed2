/** Selects an operation: by a larger pattern if one fits, and otherwise by its rule. */
import type { Node } from "../../graph/node.ts";
import { BOOL, isCommutative, isFloat, type Operation } from "../../graph/operations.ts";
import { changeSigns } from "../../graph/simplify/floats.ts";
import { selectBits } from "./bits.ts";
import { selectBoolean } from "../conditions.ts";
import { selectFloat } from "./floats.ts";
import { selectFused } from "./fusions.ts";
import { selectSaturated } from "./saturation.ts";
import type { Selection } from "../selection.ts";
import { selectWide } from "./wide.ts";

/** How many inputs of each are floats, where not all are. */
const FLOAT_INPUTS: Partial<Record<Operation, number>> = { ldexp: 1, fclass: 1, sitofp: 0, uitofp: 0 };

export function selectArithmetic(selection: Selection, node: Node): void {
  const { op, type } = node;
  if (node.bits === BOOL && selectBoolean(selection, node)) return;
  if (isFloat(type)) {
    if (op === "fneg" || op === "fabs") selection.alias(node, changeSigns(selection.build, node, type));
    else if (!selectFloat(selection, node, type) && !selectFused(selection, node))
      selectByRule(selection, node);
  } else if (type === "i64") {
    if (!selectWide(selection, node)) selectByRule(selection, node);
  } else if (
    !selectSaturated(selection, node) &&
    (type !== "i32" || !(selectBits(selection, node) || selectFused(selection, node)))
  ) {
    selectByRule(selection, node);
  }
}

function swapped(inputs: readonly Node[]): Node[] {
  const copy = inputs.slice();
  copy[0] = inputs[1];
  copy[1] = inputs[0];
  return copy;
}

function selectByRule(selection: Selection, node: Node): void {
  const { op, type, inputs } = node;
  const { vector, scalar } = selection.rules.choose(op, type);
  const isScalar = node.bits !== BOOL && !node.inVgpr && !inputs[0].inVgpr;
  const opcode = (isScalar ? scalar : undefined) ?? vector ?? selection.refuse(`cannot do ${op} on ${type}`);
  const isReversed =
    opcode !== scalar &&
    (op === "shl" || op === "lshr" || op === "ashr"
      ? opcode.name.includes("REV")
      : isCommutative(op) && !inputs[1].inVgpr);
  const sources = op === "fcanonicalize" ? [inputs[0], inputs[0]] : isReversed ? swapped(inputs) : inputs;
  selection.writer.write(opcode, [node], sources, { type, typedSources: FLOAT_INPUTS[op] });
}
