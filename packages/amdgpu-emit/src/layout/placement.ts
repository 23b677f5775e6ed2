/**
 * Orders blocks so that few jumps are needed, least of all in loops.
 *
 * A block is placed only after all that lead to it other than by a back edge, and a loop is finished
 * before anything outside it goes on. Within those rules a block is followed by its likeliest successor.
 * Then each loop is rotated, if a block other than its last makes a better bottom.
 */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { controlFlow, findLoops, type ControlFlow, type Loop, type LoopForest } from "@wavesmith/mir-core";
import { LOOP_WEIGHT } from "@wavesmith/mir-core/internal";
import { CERTAIN, putTogether, takeApart, type FlowNode } from "./flow-graph.ts";

export function placeBlocks(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.blocks.length <= 1) return fn;
  const nodes = takeApart(fn);
  const cfg = controlFlow(fn);
  const forest = findLoops(cfg);
  const order = orderByLoops(nodes, cfg, forest);
  const rotator = new Rotator(order, nodes, forest);
  for (const loop of forest.loops.toReversed()) rotator.rotate(loop);
  const reachable = new Set(order);
  const ordered = order.map((block) => nodes[block]);
  return putTogether(fn, ordered.concat(nodes.filter((_, block) => !reachable.has(block))));
}

interface Region {
  /** `undefined` for the whole function. */
  readonly loop: Loop | undefined;
  /** The blocks that may be placed now. The last is next. */
  readonly ready: number[];
}

function orderByLoops(nodes: readonly FlowNode[], cfg: ControlFlow, { innermost }: LoopForest): number[] {
  const rank = new Int32Array(cfg.blockCount);
  cfg.reversePostorder.forEach((block, place) => (rank[block] = place));
  const awaited = new Int32Array(cfg.blockCount);
  for (const from of cfg.reversePostorder)
    for (const to of cfg.successors[from]) if (rank[to] > rank[from]) awaited[to]++;

  const order: number[] = [];
  const open: Region[] = [{ loop: undefined, ready: [0] }];
  while (open.length > 0) {
    const block = open[open.length - 1].ready.pop();
    if (block === undefined) {
      open.pop();
      continue;
    }
    order.push(block);
    const loop = innermost[block];
    if (loop?.header === block) open.push({ loop, ready: [] });
    for (const to of likeliestLast(nodes[block], cfg.successors[block], nodes)) {
      if (rank[to] <= rank[block] || --awaited[to] > 0) continue;
      open.findLast((region) => region.loop?.contains(to) ?? true)?.ready.push(to);
    }
  }
  return order;
}

/** The code that a branch on exec may skip follows it, so that the branch can be dropped if that code is short. */
function likeliestLast(
  { fork }: FlowNode,
  successors: readonly number[],
  nodes: readonly FlowNode[],
): readonly number[] {
  if (!fork || successors.length !== 2) return successors;
  const { branch, probability = CERTAIN / 2 } = fork;
  const isOnExec = branch.opcode.startsWith("S_CBRANCH_EXEC");
  const prefersTaken = isOnExec ? branch.opcode === "S_CBRANCH_EXECNZ" : probability > CERTAIN / 2;
  return (nodes[successors[1]] === fork.to) === prefersTaken ? successors : successors.toReversed();
}

class Rotator {
  /** Where each block is in `order`. */
  private readonly places: Int32Array;

  constructor(
    private readonly order: number[],
    private readonly nodes: readonly FlowNode[],
    private readonly forest: LoopForest,
  ) {
    this.places = new Int32Array(nodes.length);
    order.forEach((block, place) => (this.places[block] = place));
  }

  /** Inner loops must have had their turn. */
  rotate(loop: Loop): void {
    const { order, places } = this;
    const start = loop.blocks.reduce((least, block) => Math.min(least, places[block]), order.length);
    const end = start + loop.blocks.length;
    // A loop with several entries need not be in one piece.
    if (start === 0 || loop.blocks.some((block) => places[block] >= end)) return;
    const cut = this.bestCut(loop, start, end);
    if (cut === start) return;
    [...order.slice(cut, end), ...order.slice(start, cut)].forEach((block, offset) => {
      order[start + offset] = block;
      places[block] = start + offset;
    });
  }

  /** The place of the block that had best come first. */
  private bestCut(loop: Loop, start: number, end: number): number {
    const { order } = this;
    const cost = (from: number, to: number): number => this.jumpCost(order[from], order.at(to), loop);
    const closing = cost(end - 1, start) - cost(end - 1, end) - cost(start - 1, start);
    let best = { cut: start, change: 0 };
    for (let cut = start + 1; cut < end; cut++) {
      const change = closing + cost(start - 1, cut) + cost(cut - 1, end) - cost(cut - 1, cut);
      if (change < best.change && !this.shareInnerLoop(order[cut - 1], order[cut], loop))
        best = { cut, change };
    }
    return best.cut;
  }

  /** What a block pays for a jump if this one follows it, in turns of the loop. */
  private jumpCost(block: number, following: number | undefined, loop: Loop): number {
    const { next, fork } = this.nodes[block];
    const follower = following === undefined ? undefined : this.nodes[following];
    if (!next || next === follower || (fork && fork.to === follower)) return 0;
    return LOOP_WEIGHT ** Math.min(this.forest.depth[block] - loop.depth, 0);
  }

  private shareInnerLoop(a: number, b: number, outer: Loop): boolean {
    let loop = this.forest.innermost[a];
    while (loop && loop !== outer && !loop.contains(b)) loop = loop.parent;
    return loop !== outer;
  }
}
