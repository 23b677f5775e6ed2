/** The passes over a function's graph, between its translation from IR and the choice of instructions. */
import { dominators, findLoops } from "@wavesmith/mir-core";
import { lowerControlFlow } from "./flow/lower.ts";
import { removeDeadNodes } from "./graph/dead-nodes.ts";
import type { Graph } from "./graph/graph.ts";
import { promoteVariables } from "./graph/variables.ts";
import { simplifyBlocks } from "./optimize/blocks.ts";
import { markUnclobberedLoads } from "./optimize/clobbers.ts";
import { removeFreezes } from "./optimize/freeze.ts";
import { hoistInvariants, sinkToUses } from "./optimize/motion.ts";
import { numberValues } from "./optimize/numbering.ts";
import { joinTuplePhis } from "./optimize/tuple-phis.ts";

/** Unlike a pass over MIR, it changes its function in place, and a run cannot stop after it. */
export interface GraphPass {
  readonly name: string;
  readonly run: (graph: Graph) => void;
}

/** In order. Until the last, control flow is that of one lane. */
export const graphPasses: readonly GraphPass[] = [
  { name: "promote-variables", run: promoteVariables },
  { name: "simplify-blocks", run: tidy },
  { name: "remove-freezes", run: removeFreezes },
  { name: "join-tuple-phis", run: joinTuplePhis },
  { name: "number-values", run: numberAlongDominators },
  { name: "simplify-blocks", run: tidy },
  { name: "move-code", run: moveCode },
  { name: "mark-unclobbered-loads", run: markUnclobberedLoads },
  { name: "structure-control-flow", run: lowerControlFlow },
];

function tidy(graph: Graph): void {
  simplifyBlocks(graph);
  removeDeadNodes(graph);
}

function numberAlongDominators(graph: Graph): void {
  numberValues(graph, dominators(graph.controlFlow()));
}

function moveCode(graph: Graph): void {
  const cfg = graph.controlFlow();
  const loops = findLoops(cfg);
  hoistInvariants(graph, dominators(cfg), loops);
  sinkToUses(graph, cfg, loops);
}
