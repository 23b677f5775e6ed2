/** Pairs of blocks that always run together, between which a load may move without being speculated. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { ControlFlow, DominatorTree } from "@wavesmith/mir-core";
import type { Graph } from "../../graph/graph.ts";
import { isOrdered, type Access, type Block, type Node } from "../../graph/node.ts";

/** Every way from `first` reaches `last` without a loop, and every way to `last` comes from `first`. */
export interface Span {
  readonly first: Block;
  readonly between: readonly Block[];
  readonly last: Block;
}

/** A larger span is not looked for, which keeps the search linear. */
const MOST_BLOCKS = 16;

/** In reverse postorder. A block is the first of at most one, and the last of at most one. */
export function findSpans({ blocks }: Graph, cfg: ControlFlow, tree: DominatorTree): Span[] {
  const rank = new Int32Array(blocks.length);
  cfg.reversePostorder.forEach((block, at) => (rank[block] = at));
  const goesForward = ({ index, successors }: Block): boolean =>
    successors.length > 0 && successors.every((each) => rank[each.index] > rank[index]);
  const isEnteredForward = ({ index, predecessors }: Block): boolean =>
    predecessors.every((each) => rank[each.index] < rank[index]);

  const spanFrom = (first: Block): Span | undefined => {
    const between: Block[] = [];
    /** The blocks that have been reached and not passed, the earliest last. */
    const frontier: Block[] = [];
    for (let block = first; goesForward(block) && between.length <= MOST_BLOCKS; between.push(block)) {
      for (const next of block.successors) {
        let place = frontier.length;
        while (place > 0 && rank[frontier[place - 1].index] < rank[next.index]) place--;
        if (place === 0 || frontier[place - 1] !== next) frontier.splice(place, 0, next);
      }
      block = frontier.pop() ?? block;
      if (!tree.dominates(first.index, block.index) || !isEnteredForward(block)) break;
      if (frontier.length === 0) return { first, between, last: block };
    }
    return undefined;
  };
  return cfg.reversePostorder.flatMap((index) => spanFrom(blocks[index]) ?? []);
}

/** What a node reads, if it is a load that is neither volatile nor atomic. */
export function plainLoad({ effect, access }: Node): Access | undefined {
  return effect === "pinned" && access && !isOrdered(access) ? access : undefined;
}

/** Whether a load must stay on its side of a node. Barriers, calls and hints hold back even one of constants. */
export function holdsBack({ effect, access }: Node, load: Access): boolean {
  if (effect === "none" || effect === "pinned") return false;
  if (!access || isOrdered(access)) return true;
  if (load.flags.includes("invariant")) return false;
  if (access.addressSpace === AddressSpace.Flat || load.addressSpace === AddressSpace.Flat) return true;
  return (access.addressSpace === AddressSpace.Local) === (load.addressSpace === AddressSpace.Local);
}
