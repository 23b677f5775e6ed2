import { reverseEdges, reversePostorder, type Edges } from "@wavesmith/llvm-ir/internal";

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

/** As much of a function as its control flow depends on. */
interface Outline {
  readonly name: string;
  readonly blocks: readonly {
    readonly id: number;
    readonly successors: readonly { readonly block: number }[];
  }[];
}

/** Few passes change an edge, so a graph is kept for the next. It is found by its entry's successors. */
const known = new WeakMap<object, { readonly outline: Outline["blocks"]; readonly cfg: ControlFlow }>();

/** The control-flow graph that the blocks' successor lists describe. */
export function controlFlow({ name, blocks }: Outline): ControlFlow {
  const key = blocks.at(0)?.successors ?? blocks;
  const last = known.get(key);
  if (
    last?.outline.length === blocks.length &&
    last.outline.every(
      (each, index) => each.id === blocks[index].id && each.successors === blocks[index].successors,
    )
  )
    return last.cfg;
  const indices = new Map<number, number>();
  for (const [index, { id }] of blocks.entries()) indices.set(id, index);
  const indexOf = lookUpIn(indices, name);
  const cfg = controlFlowOf(
    Array.from(blocks, (each) => Array.from(each.successors, ({ block }) => indexOf(block))),
    indexOf,
  );
  known.set(key, { outline: blocks.map(({ id, successors }) => ({ id, successors })), cfg });
  return cfg;
}

function lookUpIn(indices: ReadonlyMap<number, number>, name: string): ControlFlow["indexOf"] {
  return (blockId) => {
    const index = indices.get(blockId);
    if (index === undefined) throw new Error(`${name} has no bb.${blockId}`);
    return index;
  };
}

function withoutRepeats(targets: readonly number[]): readonly number[] {
  return targets.length < 2 || (targets.length === 2 && targets[0] !== targets[1])
    ? targets
    : [...new Set(targets)];
}

/** The graph with these edges. By default a block's id is its index. */
export function controlFlowOf(edges: Edges, indexOf: ControlFlow["indexOf"] = (id) => id): ControlFlow {
  // Once it is optimized, `map` gives another kind of array, which every reader would be optimized for again.
  const successors = Array.from(edges, withoutRepeats);
  return {
    blockCount: successors.length,
    successors,
    predecessors: reverseEdges(successors),
    reversePostorder: reversePostorder(successors),
    indexOf,
  };
}
