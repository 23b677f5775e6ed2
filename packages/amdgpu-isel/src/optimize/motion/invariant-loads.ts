/**
 * Takes out of each innermost loop the loads that give the same value in every round.
 *
 * Only those of the header move, and only from a loop without calls, barriers or the like, so each would have run anyway.
 */
import type { Loop } from "@wavesmith/mir-core";
import type { Graph } from "../../graph/graph.ts";
import { hasEffect, type Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import { isPlainAccess, mayOverlap, memoriesOf, Memory, type PlainAccess } from "../memory/aliases.ts";

/** What is hoisted holds its registers throughout the loop. */
const MAX_HOISTED_BITS = 8 * DWORD;
const MAX_STORES = 16;
const BUFFER_LOAD = /^T?BUFFER_LOAD_/;

export function hoistInvariantLoads(graph: Graph): void {
  if (graph.blocks.length === 1) return;
  const { loops } = graph.flow().forest;
  const outer = new Set(loops.map(({ parent }) => parent));
  for (const loop of loops) if (!outer.has(loop)) hoistFrom(graph, loop);
}

function hoistFrom({ blocks }: Graph, loop: Loop): void {
  const header = blocks[loop.header];
  const candidates = header.nodes.filter(
    (node) => isLoad(node) && node.inputs.every(({ block }) => !block || !loop.contains(block.index)),
  );
  const ways = header.predecessors.filter(({ index }) => !loop.contains(index));
  if (candidates.length === 0 || ways.length !== 1 || ways[0].successors.length !== 1) return;
  const members = Array.from(loop.blocks, (index) => blocks[index]);
  const hasOneEntry = members.every(
    (block) => block === header || block.predecessors.every(({ index }) => loop.contains(index)),
  );
  const effects = members.flatMap(({ nodes }) => nodes.filter(hasEffect));
  if (!hasOneEntry || effects.length > MAX_STORES || !effects.every(isPlainAccess)) return;
  let room = MAX_HOISTED_BITS;
  for (const load of candidates) {
    if (load.bits > room || effects.some((store) => mayChange(store, load))) continue;
    room -= load.bits;
    load.block = ways[0];
    ways[0].nodes.push(load);
  }
  header.nodes = header.nodes.filter(({ block }) => block === header);
}

function isLoad({ op, effect, machine }: Node): boolean {
  return effect === "pinned" && (op === "load" || BUFFER_LOAD.test(machine?.opcode ?? ""));
}

function mayChange(store: PlainAccess, load: Node): boolean {
  return isPlainAccess(load) ? mayOverlap(store, load) : (memoriesOf(store.access) & Memory.Global) !== 0;
}
