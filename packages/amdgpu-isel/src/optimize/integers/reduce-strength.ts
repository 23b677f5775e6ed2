/** The pass that moves integer arithmetic to the scalar unit and out of loops. */
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { IntegerBuilder } from "./integer-builder.ts";
import { reduceAddresses } from "./addresses.ts";
import { regroupSums } from "./sums.ts";

/** The graph must have no dead nodes, and has none afterwards. */
export function reduceStrength(graph: Graph): void {
  const { tree, forest } = graph.flow();
  const build = new IntegerBuilder(graph, tree, forest);
  // Addresses come first, as they need the promises that regrouping drops.
  if (reduceAddresses(build, tree, forest)) removeDeadNodes(graph);
  if (regroupSums(build, forest)) removeDeadNodes(graph);
}
