/**
 * Dominators and post-dominators, by Lengauer and Tarjan's method with path compression.
 *
 * Both are worked out below one extra root. For dominators it leads to the entry. For
 * post-dominators it leads, against the edges, to every exit and to one block of each endless
 * loop, so that every block is in the tree.
 */
import { withItem } from "../model/lists.ts";
import { NO_BLOCK, reverseEdges, searchDepthFirst, type ControlFlow, type Edges } from "./control-flow.ts";

/** Dominance or post-dominance, over block indices. */
export interface DominatorTree {
  /** Each block's immediate dominator; `NO_BLOCK` for a root, and for a block outside the tree. */
  readonly parent: Readonly<Int32Array>;
  readonly children: Edges;
  /** The blocks of the tree, each before those that it dominates. */
  readonly preorder: readonly number[];
  /** In constant time. A block dominates itself; one outside the tree has no other relation. */
  dominates(a: number, b: number): boolean;
  /** The nearest block that dominates both, or `NO_BLOCK`. */
  commonDominator(a: number, b: number): number;
}

/** `a` dominates `b` if every path from the entry to `b` passes `a`. Unreachable blocks are left out. */
export function dominators(cfg: ControlFlow): DominatorTree {
  return buildTree(cfg.successors, cfg.blockCount > 0 ? [0] : []);
}

/** `a` post-dominates `b` if every path from `b` to an exit passes `a`. The tree may have many roots. */
export function postDominators(cfg: ControlFlow): DominatorTree {
  return buildTree(cfg.predecessors, exits(cfg));
}

/** The blocks without successors, and one block of each cycle that cannot be left. */
function exits({ successors, predecessors }: ControlFlow): number[] {
  // The last block that a search against the edges leaves lies in a component with no way out.
  const finished: number[] = [];
  searchDepthFirst(predecessors, successors.keys(), { leave: (block) => finished.push(block) });
  const roots: number[] = [];
  searchDepthFirst(predecessors, finished.reverse(), {
    enter(block, parent) {
      if (parent === NO_BLOCK) roots.push(block);
    },
  });
  return roots;
}

function buildTree(edges: Edges, roots: readonly number[]): DominatorTree {
  const top = edges.length;
  const withTop = immediateDominators([...edges, roots], top);
  const parent = withTop.subarray(0, top).map((block) => (block === top ? NO_BLOCK : block));
  const children = Array.from(withTop, (): number[] => []);
  withTop.forEach((above, block) => {
    if (above !== NO_BLOCK) children[above] = withItem(children[above], block);
  });

  const preorder: number[] = [];
  const first = new Int32Array(top).fill(NO_BLOCK);
  const end = new Int32Array(top).fill(NO_BLOCK);
  searchDepthFirst(children, children[top], {
    enter: (block) => (first[block] = preorder.push(block) - 1),
    leave: (block) => (end[block] = preorder.length),
  });

  const dominates = (a: number, b: number): boolean => a === b || (first[a] <= first[b] && first[b] < end[a]);
  const commonDominator = (a: number, b: number): number => {
    let common = a;
    while (common !== NO_BLOCK && !dominates(common, b)) common = parent[common];
    return common;
  };
  return { parent, children: children.slice(0, top), preorder, dominates, commonDominator };
}

function immediateDominators(edges: Edges, root: number): Int32Array {
  const order: number[] = [];
  const searchParent = new Int32Array(edges.length);
  /** The place in `order` of each node's semi-dominator; at first, the node's own. */
  const semi = new Int32Array(edges.length).fill(NO_BLOCK);
  searchDepthFirst(edges, [root], {
    enter(node, parent) {
      semi[node] = order.push(node) - 1;
      searchParent[node] = parent;
    },
  });

  const incoming = reverseEdges(edges);
  const forest = new SearchForest(semi);
  const waiting = edges.map((): number[] => []);
  const dominator = new Int32Array(edges.length).fill(NO_BLOCK);
  const belowRoot = order.slice(1);
  for (const node of belowRoot.toReversed()) {
    for (const from of incoming[node]) {
      if (semi[from] !== NO_BLOCK) semi[node] = Math.min(semi[node], semi[forest.leastAbove(from)]);
    }
    const semiDominator = order[semi[node]];
    waiting[semiDominator] = withItem(waiting[semiDominator], node);
    const parent = searchParent[node];
    forest.link(node, parent);
    for (const each of waiting[parent]) {
      const least = forest.leastAbove(each);
      dominator[each] = semi[least] < semi[each] ? least : parent;
    }
    waiting[parent] = [];
  }
  for (const node of belowRoot) {
    if (dominator[node] !== order[semi[node]]) dominator[node] = dominator[dominator[node]];
  }
  return dominator;
}

/** The part of the search tree that has been handled so far. */
class SearchForest {
  private readonly ancestor: Int32Array;
  private readonly least: Int32Array;

  constructor(private readonly semi: Int32Array) {
    this.ancestor = new Int32Array(semi.length).fill(NO_BLOCK);
    this.least = semi.map((_, node) => node);
  }

  link(node: number, parent: number): void {
    this.ancestor[node] = parent;
  }

  /** The node with the earliest semi-dominator on the way from `node` up to just below its root. */
  leastAbove(node: number): number {
    const { ancestor, least, semi } = this;
    if (ancestor[node] === NO_BLOCK) return node;
    if (ancestor[ancestor[node]] === NO_BLOCK) return least[node];
    const path: number[] = [];
    for (let each = node; ancestor[ancestor[each]] !== NO_BLOCK; each = ancestor[each]) path.push(each);
    for (const each of path.reverse()) {
      const above = ancestor[each];
      if (semi[least[above]] < semi[least[each]]) least[each] = least[above];
      ancestor[each] = ancestor[above];
    }
    return least[node];
  }
}
