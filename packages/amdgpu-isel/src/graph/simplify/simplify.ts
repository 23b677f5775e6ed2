/**
 * Rules that give a node's value more simply.
 *
 * They run as each node is made, before its uses are known, so a rule belongs here only if it never
 * makes the code worse. They also fix one form for each value, which later rules and selection rely
 * on: a constant is the last input, and logic, selects and minima never have more than 32 bits.
 */
import type { Node } from "../node.ts";
import { COMPARISONS, isCommutative, isPredicate } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";
import { simplifyFloat } from "./floats.ts";
import { simplifyInteger } from "./integers.ts";
import { simplifyBoolean, simplifyComparison, simplifySelect } from "./logic.ts";
import { simplifyTuple } from "./tuples.ts";
import { simplifyWide } from "./wide.ts";

export function simplify(build: ValueBuilder, node: Node): Node | undefined {
  if (node.type === "bits")
    return node.op === "select" ? simplifySelect(build, node) : simplifyTuple(build, node);
  putConstantLast(node);
  switch (node.type) {
    case "bool":
      return simplifyBoolean(build, node);
    case "i32":
      return isPredicate(node.op) ? simplifyComparison(build, node, node.op) : simplifyInteger(build, node);
    case "i64":
      return isPredicate(node.op) ? simplifyComparison(build, node, node.op) : simplifyWide(build, node);
    case "v2i16":
      return undefined;
    default:
      return simplifyFloat(build, node, node.type);
  }
}

function putConstantLast(node: Node): void {
  const { inputs, op } = node;
  const first = inputs[0];
  if (first.op !== "constant" || inputs.length < 2 || inputs[1].op === "constant") return;
  if (isPredicate(op)) node.op = COMPARISONS[op].swapped;
  else if (!isCommutative(op)) return;
  inputs[0] = inputs[1];
  inputs[1] = first;
}
