/**
 * Rewrites every block against what may be in flight when control enters it.
 *
 * Invariant: each block was last rewritten against a state that covers the exit of every predecessor.
 * Blocks are swept in reverse postorder, and one is rewritten again, from its original, only if the
 * exit of a predecessor has changed. The state at the target of a back edge only grows, so the sweeps
 * end. If they go on for too long, those blocks assume the worst, which keeps the time linear.
 */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  mapBlocks,
  withInstructions,
  type Block,
  type ControlFlow,
  type Instruction,
} from "@wavesmith/mir-core";
import type { ReadonlyRegisterSet } from "@wavesmith/register-info";

/** Real code settles in a few more sweeps than its loops are deep. */
const MAX_SWEEPS = 16;

/** The state in which anything may be in flight. A block that starts in it must first let everything finish. */
export const ANYTHING = Symbol("anything");
export type Anything = typeof ANYTHING;

export interface Rewritten<State> {
  readonly instructions: readonly Instruction[];
  readonly exit: State;
}

/** No method may change a state that it is given. */
export interface BlockRewriter<State> {
  readonly entry: State;
  rewrite(block: Block, state: State | Anything, index: number): Rewritten<State>;
  /** A state that covers both: `known` itself if it already does. */
  join(known: State, arriving: State): State | Anything;
}

/** Whether a set has every unit of another. */
export function covers({ words }: ReadonlyRegisterSet, other: ReadonlyRegisterSet): boolean {
  for (let index = 0; index < words.length; index++) if (other.words[index] & ~words[index]) return false;
  return true;
}

/** The function with other instructions in its blocks, which branch as before. */
export function rewriteEach(
  fn: AmdgpuFunction,
  rewrite: (block: Block, index: number) => readonly Instruction[],
): AmdgpuFunction {
  return mapBlocks(fn, (block, index) => withInstructions(block, rewrite(block, index)));
}

export function rewriteAlongFlow<State>(fn: AmdgpuFunction, rewriter: BlockRewriter<State>): AmdgpuFunction {
  const results = new Sweeps(fn, rewriter).run();
  return rewriteEach(fn, (block, index) => results[index]?.instructions ?? block.instructions);
}

function unreachedFirst({ successors, reversePostorder }: ControlFlow): number[] {
  const reached = new Set(reversePostorder);
  return [...successors.keys()].filter((block) => !reached.has(block)).concat(reversePostorder);
}

class Sweeps<State> {
  private readonly graph: ControlFlow;
  private readonly order: readonly number[];
  private readonly isLoopTarget: Uint8Array;
  private readonly isStale: Uint8Array;
  private readonly loopStates: (State | Anything | undefined)[];
  private readonly results: (Rewritten<State> | undefined)[];

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly rewriter: BlockRewriter<State>,
  ) {
    const { blockCount, reversePostorder, predecessors } = (this.graph = controlFlow(fn));
    this.order = reversePostorder.length === blockCount ? reversePostorder : unreachedFirst(this.graph);
    this.isLoopTarget = new Uint8Array(blockCount);
    const isPassed = new Uint8Array(blockCount);
    for (const block of this.order) {
      if (predecessors[block].some((each) => !isPassed[each])) this.isLoopTarget[block] = 1;
      isPassed[block] = 1;
    }
    this.isStale = new Uint8Array(blockCount).fill(1);
    this.loopStates = fn.blocks.map(() => undefined);
    this.results = fn.blocks.map(() => undefined);
  }

  run(): readonly (Rewritten<State> | undefined)[] {
    for (let sweep = 0; this.isStale.includes(1); sweep++) {
      if (sweep === MAX_SWEEPS) this.assumeTheWorst();
      for (const block of this.order) if (this.isStale[block]) this.visit(block);
    }
    return this.results;
  }

  private assumeTheWorst(): void {
    for (const block of this.order) {
      if (!this.isLoopTarget[block]) continue;
      this.loopStates[block] = ANYTHING;
      this.rewrite(block, ANYTHING);
    }
  }

  private visit(block: number): void {
    this.isStale[block] = 0;
    const before = this.loopStates[block];
    const state = this.arriving(block, before);
    if (state === before) return;
    if (this.isLoopTarget[block]) this.loopStates[block] = state;
    this.rewrite(block, state);
  }

  private arriving(block: number, before: State | Anything | undefined): State | Anything {
    let state = before ?? (block === 0 ? this.rewriter.entry : undefined);
    for (const predecessor of this.graph.predecessors[block]) {
      if (state === ANYTHING) break;
      const exit = this.results[predecessor]?.exit;
      if (exit !== undefined) state = state === undefined ? exit : this.rewriter.join(state, exit);
    }
    return state ?? this.rewriter.entry;
  }

  private rewrite(block: number, state: State | Anything): void {
    const old = this.results[block];
    const result = this.rewriter.rewrite(this.fn.blocks[block], state, block);
    this.results[block] = result;
    if (old && this.absorbs(old.exit, result.exit) && this.absorbs(result.exit, old.exit)) return;
    for (const successor of this.graph.successors[block]) this.isStale[successor] = 1;
  }

  private absorbs(a: State, b: State): boolean {
    return this.rewriter.join(a, b) === a;
  }
}
