/** The low half of a sum or a product depends only on low halves, so where no more is used, 32 bits will do. */
import type { DominatorTree } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import { resolve, type Node } from "../graph/node.ts";
import { DWORD, QWORD } from "../graph/operations.ts";

function carriesUpwards({ op, type, inputs }: Node): boolean {
  if (type !== "i64") return false;
  return (
    op === "add" ||
    op === "sub" ||
    op === "mul" ||
    (op === "shl" && inputs[1].op === "constant" && inputs[1].value >>> 0 < DWORD)
  );
}

/** By node id, 1 where more than the low dword is used. Users come before their inputs, but for phis, which use all. */
export function findWholeUses({ blocks, nodeCount }: Graph, { preorder }: DominatorTree): Uint8Array {
  const isUsedWhole = new Uint8Array(nodeCount);
  const useInputs = ({ inputs }: Node): void => {
    for (let place = 0; place < inputs.length; place++)
      if (inputs[place].bits === QWORD) isUsedWhole[resolve(inputs[place]).id] = 1;
  };
  for (const { phis, exit } of blocks) {
    phis.forEach(useInputs);
    if (exit) useInputs(exit);
  }
  for (let place = preorder.length - 1; place >= 0; place--) {
    const { nodes } = blocks[preorder[place]];
    for (let index = nodes.length - 1; index >= 0; index--) {
      const node = nodes[index];
      const isLow =
        node.op === "part"
          ? node.value === 0 && node.bits === DWORD
          : carriesUpwards(node) && !isUsedWhole[node.id];
      if (!isLow) useInputs(node);
    }
  }
  return isUsedWhole;
}

/** A node with the same low half, and nothing in its high one. */
export function lowHalfOnly(build: Builder, node: Node): Node | undefined {
  const { op, inputs } = node;
  if (!carriesUpwards(node) || (op !== "add" && op !== "sub" && op !== "mul" && op !== "shl"))
    return undefined;
  node.variables = undefined;
  return build.pack([
    build.int(op, build.part(inputs[0], 0), build.part(inputs[1], 0)),
    build.undefined(DWORD),
  ]);
}
