/**
 * Makes a packed f32 operation a plain one if only one of its elements is used, as in a reduction that LLVM has
 * written with shuffles. The plain one is no slower, and its operands need not be moved into pairs.
 */
import { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { allNodesOf, replace, resolve, type Node } from "../../graph/node.ts";

const OPERATIONS = ["fadd", "fmul", "fma", "fneg"] as const;
/** A mask of elements. */
const BOTH = 3;

export function unpairFloats(graph: Graph): void {
  if (!graph.target.has("packed-fp32-ops")) return;
  const blocks = graph.blocks.filter(({ nodes }) => nodes.some(operationOf));
  if (blocks.length === 0) return;
  const used = usedElements(graph);
  const plain = new Map<Node, Node>();
  for (const block of blocks) {
    const build = new Builder(graph, block);
    build.rebuild(block, (node) => {
      const op = operationOf(node);
      if (!op || used[node.id] === BOTH) return true;
      const element = used[node.id] >> 1;
      const inputs = node.inputs.map((input) => plain.get(input) ?? resolve(build.part(input, element)));
      plain.set(node, build.op(op, "f32", inputs, node.flags));
      return false;
    });
  }
  if (plain.size === 0) return;
  for (const { nodes } of graph.blocks) {
    for (const node of nodes) {
      const value = node.op === "part" ? plain.get(node.inputs[0]) : undefined;
      if (value) replace(node, value);
    }
  }
  removeDeadNodes(graph);
}

function operationOf({ op, type, effect }: Node): (typeof OPERATIONS)[number] | undefined {
  return type === "v2f32" && effect === "none" ? OPERATIONS.find((each) => each === op) : undefined;
}

/** For each pair, the mask of its elements that matter. */
function usedElements({ blocks, nodeCount }: Graph): Uint8Array {
  const used = new Uint8Array(nodeCount);
  const passesOn = (node: Node, input: Node): boolean => !!operationOf(node) && input.block === node.block;
  for (const block of blocks) {
    for (const node of allNodesOf(block)) {
      for (const input of node.inputs)
        if (!passesOn(node, input)) used[input.id] |= node.op === "part" ? 1 << node.value : BOTH;
    }
  }
  for (const { nodes } of blocks) {
    for (const node of nodes.filter(operationOf).reverse())
      for (const input of node.inputs) used[input.id] |= used[node.id];
  }
  return used;
}
