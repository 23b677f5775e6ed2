/** Stands where there is no such block, as for the entry's dominator. */
export const NO_BLOCK = -1;

/** For each node of a graph, the nodes that its edges lead to. */
export type Edges = readonly (readonly number[])[];

/** A function's blocks as a graph. A block's index is its place in `fn.blocks`, so the entry is 0. */
export interface ControlFlow {
  readonly blockCount: number;
  /** Without repeats. */
  readonly successors: Edges;
  readonly predecessors: Edges;
  /** The blocks that the entry reaches, each before its successors except along back edges. */
  readonly reversePostorder: readonly number[];
  indexOf(blockId: number): number;
}

/** What a depth-first search reports as it goes. */
export interface SearchVisitor {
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
  edges.forEach((targets, from) => {
    for (const to of targets) reversed[to].push(from);
  });
  return reversed;
}

/** As much of a function as its control flow depends on. */
interface Outline {
  readonly name: string;
  readonly blocks: readonly {
    readonly id: number;
    readonly successors: readonly { readonly block: number }[];
  }[];
}

/** The control-flow graph that the blocks' successor lists describe. */
export function controlFlow({ name, blocks }: Outline): ControlFlow {
  const indices = new Map(blocks.map((block, index) => [block.id, index]));
  const indexOf = (blockId: number): number => {
    const index = indices.get(blockId);
    if (index === undefined) throw new Error(`${name} has no bb.${blockId}`);
    return index;
  };
  const successors = blocks.map((each) => [...new Set(each.successors.map(({ block }) => indexOf(block)))]);
  const postorder: number[] = [];
  searchDepthFirst(successors, blocks.length > 0 ? [0] : [], { leave: (block) => postorder.push(block) });
  return {
    blockCount: blocks.length,
    successors,
    predecessors: reverseEdges(successors),
    reversePostorder: postorder.reverse(),
    indexOf,
  };
}
