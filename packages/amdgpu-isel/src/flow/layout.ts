/**
 * Puts the blocks in the order in which the wave will pass them. Every edge but a loop's back edge goes
 * forwards, and each loop is one run of blocks from its header to its latch. What a block dominates
 * follows it directly, except that what comes after a loop waits for the loop's end. Doomed blocks come last.
 */
import type { DominatorTree, LoopForest } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { replace, type Block } from "../graph/node.ts";
import { onlyValueOf } from "../graph/variables.ts";
import { forgetPredecessors } from "../graph/edges.ts";
import { exitsOf } from "./exits.ts";
import { checkBefore, doomedBlocks } from "./failures.ts";
import { normalizeLoops } from "./loops.ts";

export interface Loop {
  readonly preheader: Block;
  readonly header: Block;
  readonly latch: Block;
  readonly parent: Loop | undefined;
  /** Whether lanes may leave it in different rounds. */
  isDivergent: boolean;
}

export function contains({ header, latch }: Loop, { index }: Block): boolean {
  return header.index <= index && index <= latch.index;
}

/** The loops of a graph that is laid out. */
export class Loops {
  private innermost: (Loop | undefined)[] = [];

  /** `all` is in the order of the headers. */
  constructor(readonly all: readonly Loop[]) {}

  /** Must be called whenever blocks have been added or taken away. */
  number(blocks: readonly Block[]): void {
    let next = 0;
    let open: Loop | undefined;
    this.innermost = blocks.map((block) => {
      if (this.all.at(next)?.header === block) open = this.all[next++];
      const own = open;
      if (open?.latch === block) open = open.parent;
      return own;
    });
  }

  of({ index }: Block): Loop | undefined {
    return this.innermost[index];
  }

  /** The outermost divergent loop that one block is in and the other is not. */
  leftDivergently(from: Block, to: Block): Loop | undefined {
    let left: Loop | undefined;
    // The lanes on a failing edge are all in the same round.
    const reader = checkBefore(to) ?? to;
    for (let loop = this.of(from); loop && !contains(loop, reader); loop = loop.parent) {
      if (loop.isDivergent) left = loop;
    }
    return left;
  }
}

/** Also leaves no unreachable block, no dead node and no phi of a single value. */
export function layOut(build: Builder): Loops {
  const { graph } = build;
  removeUnreachableBlocks(graph);
  normalizeLoops(build);
  const { cfg, tree, forest } = graph.flow();
  for (const index of cfg.reversePostorder) {
    for (const phi of graph.blocks[index].phis) {
      const only = phi.replacement ? undefined : onlyValueOf(phi, tree);
      if (only) replace(phi, only);
    }
  }
  const order = orderBlocks(graph, tree, forest);
  const headers = order.filter(({ index }) => forest.innermost[index]?.header === index);
  graph.setBlocks(order);
  removeDeadNodes(graph);
  const loops = new Loops(describeLoops(headers));
  loops.number(order);
  return loops;
}

function removeUnreachableBlocks(graph: Graph): void {
  const { cfg } = graph.flow();
  if (cfg.reversePostorder.length === graph.blocks.length) return;
  const isReached = new Uint8Array(graph.blocks.length);
  for (const index of cfg.reversePostorder) isReached[index] = 1;
  const blocks = graph.blocks.filter(({ index }) => isReached[index]);
  for (const block of blocks) forgetPredecessors(block, ({ index }) => !isReached[index]);
  graph.setBlocks(blocks);
}

/** Whether a block is an arm that only does its own work and returns. */
function returnsEarly({ predecessors, successors, exit }: Block): boolean {
  const end = exit?.op === "jump" ? successors[0].exit : exit;
  const opcode = end?.machine?.opcode;
  return predecessors.length === 1 && (opcode === "S_ENDPGM" || opcode === "SI_RETURN");
}

/**
 * The two ways of a branch keep their order, but an early return goes before further branches. A chain of checks
 * then has regions one after another, where they would be nested and each hold its mask and values to the end.
 */
function comesFirst(a: Block, b: Block): boolean {
  if (a.successors.length > 1 && returnsEarly(b)) return false;
  return (b.successors.length > 1 && returnsEarly(a)) || a.index < b.index;
}

function postorder(blocks: readonly Block[]): Block[] {
  const finished: Block[] = [];
  const tried = new Uint8Array(blocks.length);
  const isEntered = new Uint8Array(blocks.length);
  const path = [blocks[0]];
  for (let block = path.at(-1); block; block = path.at(-1)) {
    const { index, successors } = block;
    if (tried[index] === successors.length) {
      finished.push(block);
      path.pop();
      continue;
    }
    const last = successors.length - 1;
    const way = tried[index]++;
    const next = successors[comesFirst(successors[0], successors[last]) ? last - way : way];
    if (!isEntered[next.index]) path.push(next);
    isEntered[next.index] = 1;
  }
  return finished;
}

function orderBlocks(graph: Graph, { parent }: DominatorTree, { innermost }: LoopForest): Block[] {
  const { blocks } = graph;
  const followers = blocks.map((): Block[] => []);
  for (const block of postorder(blocks)) {
    if (block.index === 0) continue;
    let leader = parent[block.index];
    for (let loop = innermost[leader]; loop && !loop.contains(block.index); loop = loop.parent)
      leader = parent[loop.header];
    followers[leader].push(block);
  }
  const doomed = doomedBlocks(graph);
  const exits = exitsOf(graph, doomed);
  const last = exits.length === 1 ? exits[0] : undefined;
  const order: Block[] = [];
  const pending = [blocks[0]];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (block !== last) order.push(block);
    for (const follower of followers[block.index]) pending.push(follower);
  }
  if (last) order.push(last);
  return doomed.size === 0 ? order : order.sort((a, b) => Number(doomed.has(a)) - Number(doomed.has(b)));
}

function describeLoops(headers: readonly Block[]): Loop[] {
  let parent: Loop | undefined;
  return headers.map((header) => {
    while (parent && !contains(parent, header)) parent = parent.parent;
    const [preheader, latch] = header.predecessors.toSorted((a, b) => a.index - b.index);
    return (parent = { preheader, header, latch, parent, isDivergent: false });
  });
}
