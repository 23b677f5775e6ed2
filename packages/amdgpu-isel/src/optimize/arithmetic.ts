/** The pass that moves integer arithmetic to the scalar unit and out of loops. */
import { dominators, findLoops } from "@wavesmith/mir-core";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { IntegerBuilder } from "./integer-builder.ts";
import { reduceAddresses } from "./strength.ts";
import { regroupSums } from "./sums.ts";

/** The graph must have no dead nodes, and has none afterwards. */
export function reduceStrength(graph: Graph): void {
  const cfg = graph.controlFlow();
  const [tree, forest] = [dominators(cfg), findLoops(cfg)];
  const build = new IntegerBuilder(graph, tree, forest);
  // Addresses come first, as they need the promises that regrouping drops.
  if (reduceAddresses(build, tree, forest)) removeDeadNodes(graph);
  if (regroupSums(build, forest)) removeDeadNodes(graph);
}
