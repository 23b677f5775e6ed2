/**
 * Issues a load before a branch that it would have followed anyway, so that its time overlaps that of the loads in
 * the branch's arms. The arithmetic for its address goes with it. Spans are taken from the last, so a load may pass
 * several.
 */
import { AddressSpace, registerBudget } from "@wavesmith/amdgpu-machine";
import type { DominatorTree } from "@wavesmith/mir-core";
import type { Graph } from "../../graph/graph.ts";
import { hasEffect, movesFreely, type Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import { holdsBack, plainLoad, type Span } from "./spans.ts";

/** The share of the VGPRs that loads may tie up throughout one span, and the most that they may. */
const SHARE = 1 / 8;
const MOST_DWORDS = 16;
/** The most nodes that go with one load. */
const LARGEST_GROUP = 24;
/** A load is compared with this many nodes that have effects, and taken to be held back by more. */
const MOST_OBSTACLES = 16;

export function hoistLoads({ fn }: Graph, spans: readonly Span[], tree: DominatorTree): void {
  const dwords = Math.min(registerBudget(fn).vgprs * SHARE, MOST_DWORDS);
  for (const span of spans.toReversed()) {
    const { first, between, last } = span;
    if (!last.nodes.some(isFarLoad) || ![first, ...between].some(({ nodes }) => nodes.some(isFarLoad)))
      continue;
    const obstacles = between.flatMap(({ nodes }) => nodes.filter(hasEffect));
    let room = dwords;
    for (const node of last.nodes) {
      if (hasEffect(node)) obstacles.push(node);
      if (obstacles.length > MOST_OBSTACLES || room <= 0) break;
      const group = isFarLoad(node) && node.bits <= room * DWORD && groupOf(node, span, obstacles, tree);
      if (!group) continue;
      room -= node.bits / DWORD;
      for (const each of group) each.block = first;
    }
    if (room === dwords) continue;
    first.nodes = first.nodes.concat(last.nodes.filter(({ block }) => block === first));
    last.nodes = last.nodes.filter(({ block }) => block !== first);
  }
}

function isFarLoad(node: Node): boolean {
  const space = plainLoad(node)?.addressSpace;
  if (space === AddressSpace.Constant) return node.inputs[0].op !== "liveIn";
  return space !== undefined && space !== AddressSpace.Local;
}

/** The load and what it needs of its own block, if all that can move. */
function groupOf(
  load: Node,
  { first, last }: Span,
  obstacles: readonly Node[],
  tree: DominatorTree,
): Set<Node> | undefined {
  const group = new Set([load]);
  for (const node of group) {
    const access = plainLoad(node);
    const canMove = access
      ? (node.machine?.results.length ?? 1) === 1 && !obstacles.some((each) => holdsBack(each, access))
      : node.op !== "phi" && movesFreely(node);
    if (!canMove || group.size > LARGEST_GROUP) return undefined;
    for (const input of node.inputs) {
      if (input.block === last) group.add(input);
      else if (input.block && !tree.dominates(input.block.index, first.index)) return undefined;
    }
  }
  return group;
}
