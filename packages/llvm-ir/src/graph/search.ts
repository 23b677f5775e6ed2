/** Graphs of numbered blocks, as both the IR and MIR have them. */
import { withItem } from "./lists.ts";

/** Stands where there is no such block, as for the entry's dominator. */
export const NO_BLOCK = -1;

const NOT_ENTERED = -1;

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
  /** For each node, how many of its edges have been followed. */
  const followed = new Array<number>(edges.length).fill(NOT_ENTERED);
  const path: number[] = [];
  for (const root of roots) {
    if (followed[root] !== NOT_ENTERED) continue;
    followed[root] = 0;
    visitor.enter?.(root, NO_BLOCK);
    for (let node = root; node !== NO_BLOCK;) {
      if (followed[node] === edges[node].length) {
        const parent = path.pop() ?? NO_BLOCK;
        visitor.leave?.(node, parent);
        node = parent;
        continue;
      }
      const next = edges[node][followed[node]++];
      if (followed[next] !== NOT_ENTERED) visitor.revisit?.(node, next);
      else {
        followed[next] = 0;
        visitor.enter?.(next, node);
        path.push(node);
        node = next;
      }
    }
  }
}

/** The same graph with every edge turned round. */
export function reverseEdges(edges: Edges): number[][] {
  const reversed = edges.map((): number[] => []);
  for (let from = 0; from < edges.length; from++)
    for (const to of edges[from]) reversed[to] = withItem(reversed[to], from);
  return reversed;
}

/** The nodes that node 0 reaches, each before its successors except along back edges. */
export function reversePostorder(edges: Edges): number[] {
  const postorder: number[] = [];
  searchDepthFirst(edges, edges.length > 0 ? [0] : [], { leave: (node) => postorder.push(node) });
  return postorder.reverse();
}
