/**
 * Dominators, by Lengauer and Tarjan's method with path compression. They are worked out below one
 * extra node that leads to every root, so a graph may have many.
 */
import { withItem } from "./lists.ts";
import { NO_BLOCK, reverseEdges, searchDepthFirst, type Edges } from "./search.ts";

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

/** Blocks that no root reaches are left out. */
export function dominatorTree(edges: Edges, roots: readonly number[]): DominatorTree {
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
