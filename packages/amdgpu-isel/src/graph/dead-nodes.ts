/** Marks from the nodes that must stay, and sweeps the rest, so that cycles of phis go too. */
import type { Graph } from "./graph.ts";
import { hasEffect, resolve, type Node } from "./node.ts";

/** Also resolves every input that has been replaced, and counts each node's uses. */
export function removeDeadNodes(graph: Graph): void {
  const isLive = new Uint8Array(graph.nodeCount);
  const pending: Node[] = [];
  const reach = (node: Node): void => {
    isLive[node.id] = 1;
    node.uses = 0;
    pending.push(node);
  };
  for (const { nodes, exit } of graph.blocks) {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (hasEffect(node) && !node.replacement) reach(node);
    }
    if (exit) reach(exit);
  }
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { inputs } = node;
    for (let place = 0; place < inputs.length; place++) {
      let input = inputs[place];
      if (input.replacement) {
        inputs[place] = input = resolve(input);
        node.isStale = true;
      }
      if (!isLive[input.id]) reach(input);
      input.uses++;
    }
  }
  for (const { phis, nodes } of graph.blocks) {
    sweep(phis, isLive);
    sweep(nodes, isLive);
  }
}

function sweep(nodes: Node[], isLive: Uint8Array): void {
  let kept = 0;
  while (kept < nodes.length && isLive[nodes[kept].id]) kept++;
  for (let at = kept; at < nodes.length; at++) if (isLive[nodes[at].id]) nodes[kept++] = nodes[at];
  if (kept < nodes.length) nodes.length = kept;
}
