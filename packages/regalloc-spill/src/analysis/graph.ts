import { printable, unsupported } from "@wavesmith/diagnostics";
import {
  controlFlow,
  findLoops,
  type ControlFlow,
  type LoopForest,
  type MachineFunction,
} from "@wavesmith/mir-core";
import { blockWeights } from "@wavesmith/mir-core/internal";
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

/** Allocation changes no edge, so all the runs over one function share its graph. */
const knownGraphs = new WeakMap<ControlFlow, Graph>();

export function graphOf(fn: MachineFunction): Graph {
  const { blocks } = fn;
  const cfg = controlFlow(fn);
  const known = knownGraphs.get(cfg);
  if (known) return known;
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
    weights: blockWeights(loops),
  };
  knownGraphs.set(cfg, graph);
  return graph;
}
