/**
 * Which values may differ between the active lanes. It starts at VGPR inputs, at memory that each lane has
 * for itself and at operations that say so, and passes to whatever uses such a value. Control flow adds two
 * more cases: a phi where lanes meet that came different ways, and a value from a loop that lanes leave in
 * different rounds. The plan of regions knows both, and depends in turn on which branches are divergent, so
 * one sweep over the blocks makes the plan and marks the values together.
 */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { Graph } from "../graph/graph.ts";
import { arrivesInVgpr, type Block, type Node } from "../graph/node.ts";
import type { Loops } from "./layout.ts";
import { RegionPlanner, type Plan } from "./regions.ts";

/** A value takes one sweep to pass each back edge. After this much work, all that loops carry counts as divergent. */
const SWEEP_BUDGET = 2_000_000;
const FEWEST_SWEEPS = 8;

export function findDivergence(graph: Graph, loops: Loops): Plan {
  for (const node of graph.placeless.values()) node.divergent = arrivesInVgpr(node);
  for (let left = Math.max(FEWEST_SWEEPS, SWEEP_BUDGET / graph.nodeCount); ; left--) {
    const planner = new RegionPlanner(graph, loops);
    for (const block of graph.blocks) {
      planner.enter(block);
      markBlock(block, loops);
      planner.leave(block);
    }
    let hasChanged = false;
    for (const { header } of loops.all) {
      for (const phi of header.phis) {
        if (phi.divergent || (left > 0 && !hasDivergentInput(phi, header, loops))) continue;
        hasChanged = phi.divergent = true;
      }
    }
    if (!hasChanged) return planner;
  }
}

function markBlock(block: Block, loops: Loops): void {
  for (const phi of block.phis) phi.divergent ||= hasDivergentInput(phi, block, loops);
  const { nodes } = block;
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node.divergent || node.machine?.divergence === "never") continue;
    node.divergent = isSource(node) || hasDivergentInput(node, block, loops);
  }
  if (block.exit) block.exit.divergent ||= hasDivergentInput(block.exit, block, loops);
}

function isSource({ op, access, machine }: Node): boolean {
  switch (op) {
    case "load":
      // A flat address may be a private one.
      return access?.addressSpace === AddressSpace.Private || access?.addressSpace === AddressSpace.Flat;
    case "machine":
      return machine?.divergence === "always";
    default:
      return op === "atomic" || op === "perLane" || op === "activeLanes";
  }
}

/** Whether a value may differ between the lanes that are active in a block. */
export function differsIn(block: Block, value: Node, loops: Loops): boolean {
  if (value.divergent) return true;
  return (
    value.block !== block &&
    value.block !== undefined &&
    loops.leftDivergently(value.block, block) !== undefined
  );
}

function hasDivergentInput({ inputs }: Node, block: Block, loops: Loops): boolean {
  for (let place = 0; place < inputs.length; place++) if (differsIn(block, inputs[place], loops)) return true;
  return false;
}
