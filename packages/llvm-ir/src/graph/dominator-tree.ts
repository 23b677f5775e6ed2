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
  const { order, dominator } = immediateDominators([...edges, roots], top);
  // The search finds each block after its dominator, so subtrees are measured backwards and placed forwards.
  const size = filled(top + 1, 0);
  for (let place = order.length - 1; place > 0; place--)
    size[dominator[order[place]]] += ++size[order[place]];
  const parent = new Int32Array(top).fill(NO_BLOCK);
  const children = edges.map((): number[] => []);
  const first = filled(top + 1, NO_BLOCK);
  const taken = filled(top + 1, 0);
  for (let block = 0; block < top; block++) {
    const above = dominator[block];
    if (above === NO_BLOCK) continue;
    first[block] = taken[above];
    taken[above] += size[block];
    if (above === top) continue;
    parent[block] = above;
    children[above] = withItem(children[above], block);
  }
  const preorder = order.slice(1);
  const end = filled(top, NO_BLOCK);
  for (let place = 1; place < order.length; place++) {
    const block = order[place];
    first[block] += first[dominator[block]] + 1;
    end[block] = first[block] + size[block];
    preorder[first[block]] = block;
  }

  const dominates = (a: number, b: number): boolean => a === b || (first[a] <= first[b] && first[b] < end[a]);
  const commonDominator = (a: number, b: number): number => {
    let common = a;
    while (common !== NO_BLOCK && !dominates(common, b)) common = parent[common];
    return common;
  };
  return { parent, children, preorder, dominates, commonDominator };
}

/** A long typed array takes far longer to make. */
function filled(length: number, value: number): number[] {
  return new Array<number>(length).fill(value);
}

/** Also gives the nodes in the order of the search. */
function immediateDominators(edges: Edges, root: number): { order: number[]; dominator: number[] } {
  const order: number[] = [];
  const searchParent = filled(edges.length, NO_BLOCK);
  /** The place in `order` of each node's semi-dominator; at first, the node's own. */
  const semi = filled(edges.length, NO_BLOCK);
  searchDepthFirst(edges, [root], {
    enter(node, parent) {
      semi[node] = order.push(node) - 1;
      searchParent[node] = parent;
    },
  });

  const incoming = reverseEdges(edges);
  const forest = new SearchForest(semi);
  // For each node, a linked list of those whose semi-dominator it is.
  const firstWaiting = filled(edges.length, NO_BLOCK);
  const nextWaiting = filled(edges.length, NO_BLOCK);
  const dominator = filled(edges.length, NO_BLOCK);
  for (let place = order.length - 1; place > 0; place--) {
    const node = order[place];
    for (const from of incoming[node]) {
      if (semi[from] !== NO_BLOCK) semi[node] = Math.min(semi[node], semi[forest.leastAbove(from)]);
    }
    const semiDominator = order[semi[node]];
    nextWaiting[node] = firstWaiting[semiDominator];
    firstWaiting[semiDominator] = node;
    const parent = searchParent[node];
    forest.link(node, parent);
    for (let each = firstWaiting[parent]; each !== NO_BLOCK; each = nextWaiting[each]) {
      const least = forest.leastAbove(each);
      dominator[each] = semi[least] < semi[each] ? least : parent;
    }
    firstWaiting[parent] = NO_BLOCK;
  }
  for (let place = 1; place < order.length; place++) {
    const node = order[place];
    if (dominator[node] !== order[semi[node]]) dominator[node] = dominator[dominator[node]];
  }
  return { order, dominator };
}

/** The part of the search tree that has been handled so far. */
class SearchForest {
  private readonly ancestor: number[];
  private readonly least: number[];
  private readonly path: number[] = [];

  constructor(private readonly semi: readonly number[]) {
    this.ancestor = filled(semi.length, NO_BLOCK);
    this.least = semi.map((_, node) => node);
  }

  link(node: number, parent: number): void {
    this.ancestor[node] = parent;
  }

  /** The node with the earliest semi-dominator on the way from `node` up to just below its root. */
  leastAbove(node: number): number {
    const { ancestor, least, semi, path } = this;
    if (ancestor[node] === NO_BLOCK) return node;
    if (ancestor[ancestor[node]] === NO_BLOCK) return least[node];
    for (let each = node; ancestor[ancestor[each]] !== NO_BLOCK; each = ancestor[each]) path.push(each);
    for (let each = path.pop(); each !== undefined; each = path.pop()) {
      const above = ancestor[each];
      if (semi[least[above]] < semi[least[each]]) least[each] = least[above];
      ancestor[each] = ancestor[above];
    }
    return least[node];
  }
}
