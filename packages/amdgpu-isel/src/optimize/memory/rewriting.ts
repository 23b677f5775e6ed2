/** For the passes that fit a load to its users. The graph has no dead nodes, before and after. */
import type { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Node } from "../../graph/node.ts";
import { addTo } from "../../lists.ts";

/** The nodes that are used only as the first input of such users, each with its users. */
export function onlyUsedBy(graph: Graph, isWanted: (user: Node) => boolean): [Node, Node[]][] {
  const users = new Map<Node, Node[]>();
  for (const { nodes } of graph.blocks) {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (isWanted(node)) addTo(users, node.inputs[0], node);
    }
  }
  return [...users].filter(([node, list]) => list.length === node.uses);
}

/** Takes nodes out, and runs each one's function with the builder in its place. */
export function rewriteNodes(build: Builder, rewrites: ReadonlyMap<Node, () => void>): void {
  if (rewrites.size === 0) return;
  for (const block of new Set(Array.from(rewrites.keys(), (node) => node.block ?? build.block))) {
    build.rebuild(block, (node) => {
      const rewrite = rewrites.get(node);
      rewrite?.();
      return !rewrite;
    });
  }
  removeDeadNodes(build.graph);
}
