import type { Node } from "../node.ts";
import { LOW_HALF } from "../operations.ts";

/** Every link of a long chain may be asked about, so none is followed all the way back. */
const MAX_STEPS = 16;

/** A node that has the same value as this one in the bits of `mask`, and is one of its ancestors if possible. */
export function withBits(value: Node, mask: number): Node {
  let node = value;
  for (let step = 0; step < MAX_STEPS && node.type === "i32" && node.inputs.length === 2; step++) {
    const left = node.inputs[0];
    const right = node.inputs[1];
    if (keepsLeft(node, right, mask)) node = left;
    else if ((node.op === "or" || node.op === "xor") && (mask & ~left.zeros) === 0) node = right;
    else break;
  }
  return node;
}

function keepsLeft({ op }: Node, right: Node, mask: number): boolean {
  switch (op) {
    case "and":
      return right.op === "constant" && (mask & ~right.value) === 0;
    case "or":
    case "xor":
      return (mask & ~right.zeros) === 0;
    case "signExtend":
      return mask >>> right.value === 0;
    case "packHalves":
      return (mask & ~LOW_HALF) === 0;
    default:
      return false;
  }
}
