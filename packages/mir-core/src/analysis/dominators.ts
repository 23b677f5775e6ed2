/**
 * The dominators and post-dominators of a function's blocks. Post-dominators are found against the
 * edges, from every exit and from one block of each endless loop, so that every block is in the tree.
 */
import { dominatorTree, NO_BLOCK, searchDepthFirst, type DominatorTree } from "@wavesmith/llvm-ir/internal";
import type { ControlFlow } from "./control-flow.ts";

/** `a` dominates `b` if every path from the entry to `b` passes `a`. Unreachable blocks are left out. */
export function dominators(cfg: ControlFlow): DominatorTree {
  return dominatorTree(cfg.successors, cfg.blockCount > 0 ? [0] : []);
}

/** `a` post-dominates `b` if every path from `b` to an exit passes `a`. The tree may have many roots. */
export function postDominators(cfg: ControlFlow): DominatorTree {
  return dominatorTree(cfg.predecessors, exits(cfg));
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
