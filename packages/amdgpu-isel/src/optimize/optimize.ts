import { dominators, findLoops } from "@wavesmith/mir-core";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { simplifyBlocks } from "./blocks.ts";
import { markUnclobberedLoads } from "./clobbers.ts";
import { removeFreezes } from "./freeze.ts";
import { hoistInvariants, sinkToUses } from "./motion.ts";
import { numberValues } from "./numbering.ts";
import { joinTuplePhis } from "./tuple-phis.ts";

/** Improves a graph whose control flow is still that of one lane. */
export function optimize(graph: Graph): void {
  simplifyBlocks(graph);
  removeDeadNodes(graph);
  removeFreezes(graph);
  joinTuplePhis(graph);
  numberValues(graph, dominators(graph.controlFlow()));
  simplifyBlocks(graph);
  removeDeadNodes(graph);

  const cfg = graph.controlFlow();
  const loops = findLoops(cfg);
  hoistInvariants(graph, dominators(cfg), loops);
  sinkToUses(graph, cfg, loops);
  markUnclobberedLoads(graph);
}
