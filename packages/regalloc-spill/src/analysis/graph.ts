import { printable, unsupported } from "@wavesmith/diagnostics";
import {
  controlFlow,
  findLoops,
  type ControlFlow,
  type LoopForest,
  type MachineFunction,
  type Successor,
} from "@wavesmith/mir-core";

/** How many times a loop is taken to run. */
const LOOP_WEIGHT = 8;
/** Deeper loops weigh no more, which keeps sums of weights exact. */
const MAX_WEIGHED_DEPTH = 8;
/** The spiller looks at a block once for each loop around it. */
const MAX_LOOP_DEPTH = 1000;

/** What follows from a function's edges alone. */
export interface Graph {
  readonly cfg: ControlFlow;
  readonly loops: LoopForest;
  /** Every block: those that can be reached in reverse postorder, then the rest. */
  readonly blockOrder: readonly number[];
  /** How often each block is taken to run. */
  readonly weights: readonly number[];
}

interface KnownGraph {
  readonly edges: readonly { readonly id: number; readonly successors: readonly Successor[] }[];
  readonly graph: Graph;
}

/** Allocation changes no edge, so all the runs over one function share its graph. */
const knownGraphs = new WeakMap<object, KnownGraph>();

export function graphOf(fn: MachineFunction): Graph {
  const { blocks } = fn;
  const known = knownGraphs.get(fn.ir);
  const isSame = (edges: KnownGraph["edges"][number], index: number): boolean =>
    edges.id === blocks[index].id && edges.successors === blocks[index].successors;
  if (known?.edges.length === blocks.length && known.edges.every(isSame)) return known.graph;

  const cfg = controlFlow(fn);
  const loops = findLoops(cfg);
  const tooDeep = loops.depth.findIndex((depth) => depth > MAX_LOOP_DEPTH);
  if (tooDeep >= 0) {
    throw unsupported({
      message: `loops in '${printable(fn.name)}' are nested more than ${MAX_LOOP_DEPTH} deep`,
      location: { line: blocks[tooDeep].line },
    });
  }
  const reached = cfg.reversePostorder;
  const graph = {
    cfg,
    loops,
    blockOrder: reached.length === blocks.length ? reached : [...new Set([...reached, ...blocks.keys()])],
    weights: Array.from(loops.depth, (depth) => LOOP_WEIGHT ** Math.min(depth, MAX_WEIGHED_DEPTH)),
  };
  knownGraphs.set(fn.ir, { edges: blocks.map(({ id, successors }) => ({ id, successors })), graph });
  return graph;
}
