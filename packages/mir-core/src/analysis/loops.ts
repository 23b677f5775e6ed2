/**
 * The loop forest, by Havlak's method with Ramalingam's repair, in near-linear time.
 *
 * A header is the target of a back edge of a depth-first search. Its loop is every block below it
 * in the search that reaches such an edge without leaving that subtree. Headers are taken innermost
 * first, and each finished loop collapses into its header. Any other edge comes into view only at
 * the common ancestor of its ends, so a side entrance to an irreducible loop is looked at once.
 */
import { NO_BLOCK, searchDepthFirst, withItem } from "@wavesmith/llvm-ir/internal";
import type { ControlFlow } from "./control-flow.ts";

/** A cycle of blocks, with the cycles nested in it. */
export interface Loop {
  /** Its place in `LoopForest.loops`. */
  readonly index: number;
  /** The way in. An irreducible loop has others too. */
  readonly header: number;
  readonly parent: Loop | undefined;
  /** 1 for an outermost loop. */
  readonly depth: number;
  /** The header first. Includes the blocks of inner loops. */
  readonly blocks: Readonly<Int32Array>;
  /** In constant time. */
  contains(block: number): boolean;
}

/** All the loops of a function, over block indices. Unreachable blocks are in none. */
export interface LoopForest {
  /** Each loop comes before those inside it. */
  readonly loops: readonly Loop[];
  /** How many loops each block is in. */
  readonly depth: Readonly<Int32Array>;
  readonly innermost: readonly (Loop | undefined)[];
}

/** Passes that change no edge share one graph, and so its loops. */
const known = new WeakMap<ControlFlow, LoopForest>();

/** Finds every cycle, reducible or not. */
export function findLoops(cfg: ControlFlow): LoopForest {
  let forest = known.get(cfg);
  if (!forest) known.set(cfg, (forest = searchLoops(cfg)));
  return forest;
}

function searchLoops(cfg: ControlFlow): LoopForest {
  if (isAcyclic(cfg))
    return {
      loops: [],
      depth: new Int32Array(cfg.blockCount),
      innermost: cfg.successors.map(() => undefined),
    };
  const { preorder, latches, edgesBelow } = classifyEdges(cfg);
  const collapsed = new DisjointSets(cfg.blockCount);
  const incoming = cfg.successors.map((): number[] => []);
  const members = cfg.successors.map((): number[] => []);
  for (const header of preorder.toReversed()) {
    for (const [from, to] of edgesBelow[header]) incoming[collapsed.find(to)].push(from);
    const pending = [...latches[header]];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      const member = collapsed.find(block);
      if (member === header) continue;
      collapsed.mergeInto(member, header);
      members[header].push(member);
      for (const from of incoming[member]) pending.push(from);
    }
  }
  const isHeader = (block: number): boolean => latches[block].length > 0;
  return buildForest(members, preorder.filter(isHeader), isHeader);
}

function isAcyclic({ blockCount, successors, reversePostorder }: ControlFlow): boolean {
  const isPassed = new Uint8Array(blockCount);
  for (const block of reversePostorder) {
    isPassed[block] = 1;
    for (const successor of successors[block]) if (isPassed[successor]) return false;
  }
  return true;
}

interface ClassifiedEdges {
  readonly preorder: number[];
  /** For each block, the sources of the back edges to it. */
  readonly latches: number[][];
  /** For each block, the other edges whose ends have it as their nearest common ancestor. */
  readonly edgesBelow: [from: number, to: number][][];
}

function classifyEdges({ blockCount, successors }: ControlFlow): ClassifiedEdges {
  const edges: ClassifiedEdges = {
    preorder: [],
    latches: successors.map(() => []),
    edgesBelow: successors.map(() => []),
  };
  // A block that the search has left joins its parent, so `find` gives its nearest open ancestor.
  const open = new DisjointSets(blockCount);
  searchDepthFirst(successors, blockCount > 0 ? [0] : [], {
    enter: (block) => edges.preorder.push(block),
    revisit(from, to) {
      const ancestor = open.find(to);
      if (ancestor === to) edges.latches[to].push(from);
      else edges.edgesBelow[ancestor].push([from, to]);
    },
    leave(block, parent) {
      if (parent === NO_BLOCK) return;
      edges.edgesBelow[parent] = withItem(edges.edgesBelow[parent], [parent, block]);
      open.mergeInto(block, parent);
    },
  });
  return edges;
}

/** Lays the blocks out so that each loop is one run of them, which keeps deep nests small. */
function buildForest(
  members: number[][],
  headers: number[],
  isHeader: (block: number) => boolean,
): LoopForest {
  const layout = new Int32Array(members.length);
  const place = new Int32Array(members.length).fill(NO_BLOCK);
  const end = new Int32Array(members.length);
  const enclosing = new Int32Array(members.length);
  let placed = 0;
  searchDepthFirst(members, headers, {
    enter(block, header) {
      enclosing[block] = header;
      place[block] = placed;
      layout[placed++] = block;
    },
    leave: (block) => (end[block] = placed),
  });

  const loops: Loop[] = [];
  const depth = new Int32Array(members.length);
  const innermost = members.map((): Loop | undefined => undefined);
  for (const block of layout.subarray(0, placed)) {
    let loop = enclosing[block] === NO_BLOCK ? undefined : innermost[enclosing[block]];
    if (isHeader(block)) {
      loop = {
        index: loops.length,
        header: block,
        parent: loop,
        depth: (loop?.depth ?? 0) + 1,
        blocks: layout.subarray(place[block], end[block]),
        contains: (other) => place[block] <= place[other] && place[other] < end[block],
      };
      loops.push(loop);
    }
    innermost[block] = loop;
    depth[block] = loop?.depth ?? 0;
  }
  return { loops, depth, innermost };
}

class DisjointSets {
  private readonly above: Int32Array;

  constructor(size: number) {
    this.above = new Int32Array(size).map((_, index) => index);
  }

  find(member: number): number {
    const { above } = this;
    let each = member;
    while (above[each] !== each) {
      above[each] = above[above[each]];
      each = above[each];
    }
    return each;
  }

  mergeInto(representative: number, other: number): void {
    this.above[representative] = other;
  }
}
