/**
 * Instructions whose best code depends on which values are uniform, which is known only once the whole body is there.
 *
 * Each is translated as one stand-in node, which is divergent just when its result is. At the end, one analysis of
 * uniformity serves them all, and each block is built again with their code in the stand-ins' places.
 */
import type { Location } from "@wavesmith/diagnostics";
import type { DominatorTree } from "@wavesmith/mir-core";
import { layOut } from "../../flow/layout.ts";
import { differsIn, findDivergence } from "../../flow/uniformity.ts";
import { simplifyBlocks } from "../../graph/blocks.ts";
import type { Builder } from "../../graph/builder.ts";
import { negated } from "../../graph/match.ts";
import { allNodesOf, arrivesInVgpr, replace, resolve, type Block, type Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import { promoteVariables } from "../../graph/variables.ts";

/** What is known where a stand-in is. */
export interface Site {
  readonly inputs: readonly Node[];
  /** For each input. */
  readonly isUniform: readonly boolean[];
  readonly isUsed: boolean;
  /** A guess, from the branches that lead here. */
  readonly hasOneLane: boolean;
}

export interface Deferred {
  readonly location: Location;
  readonly expand: (site: Site) => Node;
}

/** How far up the dominator tree, and how far into an expression, the guesses look. */
const MAX_GUARDS = 16;
const MAX_DEPTH = 5;
/** A test of fewer bits of a lane's number than this leaves many lanes. */
const FEWEST_LANE_BITS = 4;

/** Whether a value comes from a lane's number by arithmetic alone. It is then as good as certain to be divergent. */
export function comesFromLane(node: Node, depth = MAX_DEPTH): boolean {
  const { op, machine, effect, inputs } = node;
  if (op === "liveIn") return arrivesInVgpr(node);
  if (effect !== "none" || depth === 0) return false;
  return machine ? machine.divergence === "always" : inputs.some((each) => comesFromLane(each, depth - 1));
}

export function expandDeferred(
  build: Builder,
  deferred: ReadonlyMap<Node, Deferred>,
  enter: (location: Location) => void,
): void {
  if (deferred.size === 0) return;
  const sites = findSites(build, deferred);
  for (const block of new Set(Array.from(sites.keys(), (node) => node.block))) {
    if (!block) continue;
    const { nodes, exit, successors } = block;
    block.nodes = [];
    build.block = block;
    for (const node of nodes) {
      const site = sites.get(node);
      const work = deferred.get(node);
      if (site && work) {
        build.origin = node.origin;
        enter(work.location);
        replace(node, work.expand({ ...site, inputs: node.inputs.map(resolve) }));
      } else {
        node.block = build.block;
        build.block.nodes.push(node);
      }
    }
    const last = build.block;
    last.exit = exit;
    last.successors = successors;
    if (exit) exit.block = last;
    for (const { predecessors } of successors) predecessors[predecessors.indexOf(block)] = last;
  }
}

/** Leaves no node marked as divergent, as the passes to come may make it uniform. */
function findSites(build: Builder, deferred: ReadonlyMap<Node, Deferred>): Map<Node, Site> {
  const { graph } = build;
  promoteVariables(graph);
  simplifyBlocks(graph);
  const loops = layOut(build);
  findDivergence(graph, loops);
  const tree = graph.flow().tree;
  const sites = new Map<Node, Site>();
  for (const block of graph.blocks) {
    for (const node of block.nodes) {
      if (!deferred.has(node)) continue;
      sites.set(node, {
        inputs: node.inputs,
        isUniform: node.inputs.map((input) => !differsIn(block, input, loops)),
        isUsed: node.uses > 0,
        hasOneLane: isBehindLaneTest(graph.blocks, tree, block),
      });
    }
  }
  for (const node of graph.blocks.flatMap(allNodesOf)) node.divergent = false;
  return sites;
}

function isBehindLaneTest(blocks: readonly Block[], { parent }: DominatorTree, start: Block): boolean {
  let block = start;
  for (let left = MAX_GUARDS; left > 0 && block.index > 0; left--) {
    const [{ exit, successors }] = block.predecessors;
    const isArm = block.predecessors.length === 1 && exit?.op === "branch";
    if (isArm && picksOneLane(exit.inputs[0], successors[0] === block, MAX_DEPTH)) return true;
    block = blocks[parent[block.index]];
  }
  return false;
}

/** As in `if (threadIdx.x % 64 == 0)`. */
function picksOneLane(condition: Node, holds: boolean, depth: number): boolean {
  const { op, type, inputs } = condition;
  if (depth === 0) return false;
  const opposite = negated(condition);
  if (opposite) return picksOneLane(opposite, !holds, depth - 1);
  if (type === "bool")
    return op === (holds ? "and" : "or") && inputs.some((each) => picksOneLane(each, holds, depth - 1));
  if (op !== (holds ? "eq" : "ne")) return false;
  const [lane, ...others] = inputs.filter(({ divergent }) => divergent);
  if (inputs.every(({ divergent }) => !divergent) || others.length > 0) return false;
  const lowBits = 2 ** FEWEST_LANE_BITS - 1;
  return lane.bits >= DWORD && (lane.zeros & lowBits) === 0 && isLaneNumber(lane, MAX_DEPTH);
}

/** A shift to the right makes the number of a wave or of a row, which many lanes share. */
function isLaneNumber(node: Node, depth: number): boolean {
  if (node.op === "liveIn" || node.machine) return comesFromLane(node);
  if (depth === 0 || !["and", "or", "add", "pack"].includes(node.op)) return false;
  return node.inputs.some((each) => isLaneNumber(each, depth - 1));
}
