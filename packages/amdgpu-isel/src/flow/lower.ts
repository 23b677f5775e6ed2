/** From a graph that says what each lane does to one that says what the wave does. */
import { Builder } from "../graph/builder.ts";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { findChoices, lowerBranches, orientBranches } from "./branches.ts";
import { demoteIdleValues } from "./demotion.ts";
import { makeTailCalls, unifyExits } from "./exits.ts";
import { keepFailingLanes, separateFailures } from "./failures.ts";
import { lowerBooleanPhi, takeBooleanPhis } from "./lane-masks.ts";
import { layOut, Loops } from "./layout.ts";
import type { Plan } from "./regions.ts";
import { repairUses } from "./repair.ts";
import { reroute } from "./reroute.ts";
import { removeShortBranches } from "./speculation.ts";
import { findDivergence } from "./uniformity.ts";
import { addWaterfalls } from "./waterfalls.ts";
import { WaveCode } from "./wave-code.ts";

interface Analysis {
  readonly loops: Loops;
  readonly plan: Plan;
}

/**
 * Afterwards each node says whether it is divergent, and every `branch` is uniform. Lanes are switched off by
 * SI_IF and SI_LOOP and on by SI_END_CF, in such a way that each lane's run is still a path of the graph.
 * The blocks are in their final order, each loop has a preheader, and no node is dead.
 */
export function lowerControlFlow(graph: Graph): void {
  const build = new Builder(graph, graph.blocks[0]);
  separateFailures(build);
  let analysis = analyze(build);
  if (demoteIdleValues(build, analysis.loops)) analysis = analyze(build);
  if (addWaterfalls(build, analysis.loops)) analysis = analyze(build);
  if (removeShortBranches(build, analysis.loops)) analysis = analyze(build);
  if (analysis.plan.mayEndMasked) {
    unifyExits(build);
    analysis = analyze(build);
  }
  if (analysis.plan.plannedBlocks.some(({ ends }) => ends)) carryOut(build, analysis);
  const { nodeCount } = graph;
  keepFailingLanes(build);
  makeTailCalls(build);
  if (graph.nodeCount > nodeCount || graph.fn.frame.hasTailCall) removeDeadNodes(graph);
}

function analyze(build: Builder): Analysis {
  const { graph } = build;
  const isStraight = graph.blocks.length === 1;
  if (isStraight) removeDeadNodes(graph);
  const loops = isStraight ? new Loops([]) : layOut(build);
  return { loops, plan: findDivergence(graph, loops) };
}

function carryOut(build: Builder, { loops, plan }: Analysis): void {
  const { graph } = build;
  const { plannedBlocks } = plan;
  orientBranches(plannedBlocks);
  const choices = findChoices(plannedBlocks);
  const booleanPhis = takeBooleanPhis(graph.blocks, plan, loops);
  reroute(build, plannedBlocks);
  loops.number(graph.blocks);
  const code = new WaveCode(build, loops, graph.flow().tree);
  lowerBranches(code, plannedBlocks, choices);
  for (const phi of booleanPhis) lowerBooleanPhi(code, phi);
  repairUses(code);
  code.finish();
  skipEmptyLatches(graph, loops);
}

/** A latch that was added only to be the one way back is not needed once a flow block has taken that job. */
function skipEmptyLatches(graph: Graph, loops: Loops): void {
  const skipped = new Set(
    loops.all.flatMap((loop) => {
      const { header, latch } = loop;
      const [from] = latch.predecessors;
      const isEmpty = latch.phis.length + latch.nodes.length === 0 && latch.exit?.op === "jump";
      if (
        !isEmpty ||
        latch.predecessors.length > 1 ||
        loops.of(from) !== loop ||
        from.index + 1 !== latch.index
      )
        return [];
      from.successors[from.successors.indexOf(latch)] = header;
      header.predecessors[header.predecessors.indexOf(latch)] = from;
      return [latch];
    }),
  );
  if (skipped.size > 0) graph.setBlocks(graph.blocks.filter((block) => !skipped.has(block)));
}
