/** New counters of loops, and the registers that each loop has left for them. */
import { registerBudget } from "@wavesmith/amdgpu-machine";
import type { DominatorTree, Loop, LoopForest } from "@wavesmith/mir-core";
import type { Builder } from "../../graph/builder.ts";
import type { Block, Node } from "../../graph/node.ts";
import { integerType } from "../../graph/operations.ts";
import type { LikelyBanks } from "../likely-banks.ts";

/** The share of the VGPRs that new values may tie up throughout one loop. */
const CARRIED_SHARE = 1 / 16;
const CARRIED_SGPRS = 12;

/** A loop with one way in and one way back. */
export interface SimpleLoop {
  readonly entry: Block;
  readonly header: Block;
  readonly latch: Block;
  readonly isInvariant: (node: Node) => boolean;
  /** In dwords. */
  vectorRoom: number;
  scalarRoom: number;
}

export class Counters {
  private readonly loops = new Map<Loop, SimpleLoop | undefined>();
  private open: { phi: Node; step: Node; loop: SimpleLoop }[] = [];

  constructor(
    private readonly build: Builder,
    private readonly banks: LikelyBanks,
    private readonly tree: DominatorTree,
    private readonly forest: LoopForest,
  ) {}

  /** The innermost loop of a block, if it is simple. */
  loopAt({ index }: Block): SimpleLoop | undefined {
    const loop = this.forest.innermost[index];
    if (loop && !this.loops.has(loop)) this.loops.set(loop, this.describe(loop));
    const simple = loop && this.loops.get(loop);
    return simple && this.tree.dominates(simple.header.index, index) ? simple : undefined;
  }

  /** `start` and `step` must be made before the loop. It is not complete until `close`. */
  add(loop: SimpleLoop, start: Node, step: Node): Node {
    const phi = this.build.phi(loop.header, start.bits);
    phi.inputs = loop.header.predecessors.map((from) => (from === loop.latch ? step : start));
    this.banks.note(phi);
    this.open.push({ phi, step, loop });
    return phi;
  }

  /** Steps come last in the latch, so that a counter and its next value can share registers. */
  close(): void {
    const { build } = this;
    for (const { phi, step, loop } of this.open) {
      build.origin = phi.origin;
      build.block = loop.latch;
      const next = build.op("add", integerType(phi.bits), [phi, step]);
      phi.inputs[loop.header.predecessors.indexOf(loop.latch)] = next;
    }
    this.open = [];
  }

  private describe(loop: Loop): SimpleLoop | undefined {
    const { tree } = this;
    const { blocks, fn } = this.build.graph;
    const header = blocks[loop.header];
    const latch = header.predecessors.find(({ index }) => tree.dominates(header.index, index));
    const entry = header.predecessors.find(({ index }) => !tree.dominates(header.index, index));
    if (!latch || !entry || header.predecessors.length !== 2) return undefined;
    return {
      entry,
      header,
      latch,
      isInvariant: ({ block }) => !block || tree.dominates(block.index, entry.index),
      vectorRoom: registerBudget(fn).vgprs * CARRIED_SHARE,
      scalarRoom: CARRIED_SGPRS,
    };
  }
}
