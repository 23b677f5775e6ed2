/** Sums and differences that stop at the ends of their range: an instruction with its `clamp` bit. */
import { isConstant, negated } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import type { Selection } from "../selection.ts";

const CLAMPED = { clamp: true } as const;

/** For a node of type i32 or v2i16. Tells whether it has selected it. */
export function selectSaturated(selection: Selection, node: Node): boolean {
  const { op, type, inputs } = node;
  if (op === "add" || op === "sub") return type === "i32" && node.inVgpr && selectBoundedSum(selection, node);
  const opcode = op.endsWith("Saturated") ? selection.rules.choose(op, type).vector : undefined;
  if (opcode) selection.writer.write(opcode, [node], inputs, type === "i32" ? CLAMPED : { type, ...CLAMPED });
  return opcode !== undefined;
}

/** `max(a, b) - b` and `min(a, ~b) + b`. Unsigned dwords are translated to these, which the scalar unit can do too. */
function selectBoundedSum(selection: Selection, node: Node): boolean {
  const [bounded, b] = node.inputs;
  if ((bounded.op !== "umax" && bounded.op !== "umin") || bounded.type !== "i32") return false;
  if (!selection.absorbs(node, bounded) || !selection.target.has("add-no-carry-insts")) return false;
  const [a, bound] = bounded.inputs;
  const isBound = (value: number): boolean => b.op === "constant" && isConstant(bound, value);
  if (bounded.op === "umax" && (node.op === "sub" ? bound === b : isBound(-b.value)))
    selection.write("V_SUB_U32", node, [a, bound], CLAMPED);
  else if (bounded.op === "umin" && node.op === "add" && (negated(bound) === b || isBound(~b.value)))
    selection.write("V_ADD_U32", node, [a, b], CLAMPED);
  else return false;
  return true;
}
