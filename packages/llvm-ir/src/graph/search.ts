/** Graphs of numbered blocks, as both the IR and MIR have them. */
import { withItem } from "./lists.ts";

/** Stands where there is no such block, as for the entry's dominator. */
export const NO_BLOCK = -1;

/** For each node of a graph, the nodes that its edges lead to. */
export type Edges = readonly (readonly number[])[];

/** What a depth-first search reports as it goes. */
interface SearchVisitor {
  enter?(node: number, parent: number): void;
  /** An edge to a node that was entered earlier. */
  revisit?(from: number, to: number): void;
  leave?(node: number, parent: number): void;
}

/** Searches from each root in turn, on a stack of its own. A root's parent is `NO_BLOCK`. */
export function searchDepthFirst(edges: Edges, roots: Iterable<number>, visitor: SearchVisitor): void {
  const entered = new Uint8Array(edges.length);
  const nextEdge = new Int32Array(edges.length);
  const path: number[] = [];
  const enter = (node: number): void => {
    entered[node] = 1;
    visitor.enter?.(node, path.at(-1) ?? NO_BLOCK);
    path.push(node);
  };
  for (const root of roots) {
    if (!entered[root]) enter(root);
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (nextEdge[node] === edges[node].length) {
        path.pop();
        visitor.leave?.(node, path.at(-1) ?? NO_BLOCK);
        continue;
      }
      const next = edges[node][nextEdge[node]++];
      if (entered[next]) visitor.revisit?.(node, next);
      else enter(next);
    }
  }
}

/** The same graph with every edge turned round. */
export function reverseEdges(edges: Edges): number[][] {
  const reversed = edges.map((): number[] => []);
  for (const [from, targets] of edges.entries())
    for (const to of targets) reversed[to] = withItem(reversed[to], from);
  return reversed;
}

/** The nodes that node 0 reaches, each before its successors except along back edges. */
export function reversePostorder(edges: Edges): number[] {
  const postorder: number[] = [];
  searchDepthFirst(edges, edges.length > 0 ? [0] : [], { leave: (node) => postorder.push(node) });
  return postorder.reverse();
}
