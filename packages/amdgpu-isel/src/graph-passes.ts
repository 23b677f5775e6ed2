/** The passes over a function's graph, between its translation from IR and the choice of instructions. */
import { GRAPH_PASSES } from "@wavesmith/amdgpu-machine";
import { lowerControlFlow } from "./flow/lower.ts";
import { removeDeadNodes } from "./graph/dead-nodes.ts";
import type { Graph } from "./graph/graph.ts";
import { promoteVariables } from "./graph/variables.ts";
import { reduceStrength } from "./optimize/integers/reduce-strength.ts";
import { simplifyBlocks } from "./graph/blocks.ts";
import { shareByteMasks } from "./optimize/floats/byte-masks.ts";
import { markUnclobberedLoads } from "./optimize/memory/clobbers.ts";
import { contractProducts } from "./optimize/floats/contraction.ts";
import { expandDivisions } from "./optimize/floats/divisions.ts";
import { removeFreezes } from "./optimize/freeze.ts";
import { dropUnusedChannels } from "./optimize/memory/channels.ts";
import { hoistInvariantLoads } from "./optimize/motion/invariant-loads.ts";
import { mergeNarrowAccesses } from "./optimize/memory/merging.ts";
import { extendLoads, narrowLoads } from "./optimize/memory/narrowing.ts";
import { hoistLoads } from "./optimize/motion/early-loads.ts";
import { sinkLdsReads } from "./optimize/motion/late-reads.ts";
import { findSpans } from "./optimize/motion/spans.ts";
import { hoistInvariants, sinkToUses } from "./optimize/motion/arithmetic.ts";
import { numberValues } from "./optimize/numbering.ts";
import { pairFloats } from "./optimize/floats/pair-floats.ts";
import { pairHalves } from "./optimize/floats/pair-halves.ts";
import { joinTuplePhis } from "./optimize/tuple-phis.ts";
import { unpairFloats } from "./optimize/floats/unpair-floats.ts";
import { foldDppMoves } from "./optimize/dpp.ts";

/** Unlike a pass over MIR, it changes its function in place, and a run cannot stop after it. */
export interface GraphPass {
  readonly name: string;
  readonly run: (graph: Graph) => void;
}

const RUNS: Readonly<Record<(typeof GRAPH_PASSES)[number], GraphPass["run"]>> = {
  "promote-variables": promoteVariables,
  "simplify-blocks": tidy,
  "remove-freezes": removeFreezes,
  "narrow-loads": narrowLoads,
  "join-tuple-phis": joinTuplePhis,
  "number-values": numberAlongDominators,
  "reduce-strength": reduceStrength,
  "expand-divisions": expandDivisions,
  "unpair-floats": unpairFloats,
  "contract-products": contractProducts,
  "pair-floats": pairFloats,
  "pair-halves": pairHalves,
  "share-byte-masks": shareByteMasks,
  "merge-narrow-accesses": mergeAndExtendAccesses,
  "drop-unused-channels": dropUnusedChannels,
  "fold-dpp-moves": foldDppMoves,
  "move-code": moveCode,
  "move-loads": moveLoads,
  "hoist-invariant-loads": hoistInvariantLoads,
  "mark-unclobbered-loads": markUnclobberedLoads,
  "structure-control-flow": lowerControlFlow,
};

export const graphPasses: readonly GraphPass[] = GRAPH_PASSES.map((name) => ({ name, run: RUNS[name] }));

function tidy(graph: Graph): void {
  simplifyBlocks(graph);
  removeDeadNodes(graph);
}

function numberAlongDominators(graph: Graph): void {
  numberValues(graph, graph.flow().tree);
}

function mergeAndExtendAccesses(graph: Graph): void {
  if (mergeNarrowAccesses(graph)) {
    numberValues(graph, graph.flow().tree, false);
    tidy(graph);
  }
  extendLoads(graph);
}

function moveCode(graph: Graph): void {
  const { cfg, tree, forest } = graph.flow();
  hoistInvariants(graph, tree, forest);
  sinkToUses(graph, cfg, tree, forest);
}

function moveLoads(graph: Graph): void {
  if (graph.blocks.length === 1) return;
  const { cfg, tree } = graph.flow();
  const spans = findSpans(graph, cfg, tree);
  sinkLdsReads(graph, spans);
  hoistLoads(graph, spans, tree);
}
