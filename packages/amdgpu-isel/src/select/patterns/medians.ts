/** The median of three integers, as `max(min(a, b), min(max(a, b), c))` or with minima and maxima exchanged. */
import type { Node } from "../../graph/node.ts";
import { OTHER_BOUND, type Operation } from "../../graph/operations.ts";

/** The three, if the node is their median, and one instruction for it would save others. */
export function medianInputs(node: Node): Node[] | undefined {
  const other = OTHER_BOUND[node.op];
  const isA = (each: Node, op: Operation): boolean =>
    each.op === op && each.type === "i32" && each.block === node.block;
  if (!other || node.type !== "i32" || !node.inputs.every((each) => isA(each, other))) return undefined;
  for (const [pair, rest] of [node.inputs, node.inputs.toReversed()]) {
    const [a, b] = pair.inputs;
    const side = rest.inputs.findIndex(
      (each) => isA(each, node.op) && a !== b && each.inputs.includes(a) && each.inputs.includes(b),
    );
    if (side >= 0 && rest.uses === 1) return [a, b, rest.inputs[1 - side]];
  }
  return undefined;
}
