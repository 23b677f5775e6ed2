/**
 * Proves that an allocated function does what its original does, by running both on symbols.
 *
 * THE LATTICE
 *
 * A *location* is a piece of a register, of a virtual register or of the frame, or one lane of
 * one of those. Each location of the allocated function holds one symbolic value. Each location
 * of the original holds the set of values that would do in its place: usually one, all of them
 * where the original is undefined, and none where the value has been lost. A state says less than
 * another if it equates fewer locations and has smaller sets, and where paths meet, the join keeps
 * what holds on both (domain/join.ts). Each step down is for good, so loops settle.
 *
 * Scalars hold for the whole wave. Everything else is stated for one arbitrary lane, by cases:
 * the lanes fall into *groups*, each with contents of its own and with what it knows of its own
 * bit in each mask. No mask is ever known as a whole.
 *
 * THE RULES
 *
 * 1. A copy, a spill or a reload moves values. Spill code is followed by its address, which must
 *    be a constant offset into the frame, clear of the program's own objects.
 * 2. A pure instruction's result is named by its operation and its inputs. So it may be moved,
 *    repeated or dropped, and a few laws (domain/algebra.ts) cover folded masks and addresses.
 * 3. Every other instruction is *opaque*, and must come in the same order in both functions. Each
 *    input must be one that the original accepts, in each active group and under the same mask.
 *    The two then get one new value for each output.
 * 4. A write reaches only the groups that are active. A write of the mask splits each group that
 *    it does not decide. Lanes that stop keep their group until a mask brings them back.
 * 5. A write to one lane reaches every group that may hold that lane, and sets a cell. A move
 *    carries cells along only in the lanes that it is known to cover. Any other write ends them.
 * 6. A call destroys what its callee's body was shown to change. The calling convention stands in
 *    only for a callee that is outside the module, unknown or recursive.
 * 7. A return owes the entry values of the callee-saved registers, and of every register in the
 *    lanes that were inactive on entry.
 * 8. Only the original can leave a value undefined: by saying so, or by never reading it again.
 *    With an original, the other function's `undef`, `dead`, `killed` and live-ins excuse nothing.
 *
 * Whatever these rules cannot follow ends the proof as undecided, and so does a failure in a group
 * that came back through a mask that could not be followed.
 */
import type { MachineFunction } from "@wavesmith/mir-core";
import { joinStates, MAX_VALUES } from "./domain/join.ts";
import { cloneState, type State } from "./domain/state.ts";
import { BlockWalker } from "./execute/block.ts";
import type { Clobbers, Surroundings } from "./execute/calls.ts";
import { enter } from "./execute/entry.ts";
import { Proof } from "./execute/proof.ts";
import { Findings, ProofStopped, undecided } from "./findings.ts";
import { blockOrder } from "./input/block-order.ts";
import { checkConstraints, requireSameBlocks } from "./input/constraints.ts";
import { LiveValues } from "./input/live-values.ts";
import type { FunctionCheck } from "./report.ts";
import type { FunctionModel } from "./target.ts";

/** Real loops settle in a handful of rounds for each loop around them. */
const MAX_ROUNDS = 500;

/** The verdict on a function, and what it changes if the proof got to the end. */
export interface Outcome {
  readonly check: FunctionCheck;
  readonly clobbers: Clobbers | undefined;
}

export function prove(
  allocated: MachineFunction,
  original: MachineFunction | undefined,
  model: FunctionModel,
  surroundings: Surroundings,
): Outcome {
  const findings = new Findings();
  try {
    checkConstraints(allocated, model, findings);
    if (model.unsupported !== undefined) undecided(allocated.line, model.unsupported);
    if (allocated.blocks.length === 0) undecided(allocated.line, "it has no body");
    if (original) requireSameBlocks(allocated, original);
    const proof = new Proof(allocated, original, model, findings);
    proof.layout.check(findings);
    const walker = new BlockWalker(proof, surroundings);
    new Search(proof, walker).run();
    return { check: findings.conclude(allocated.name, undefined), clobbers: walker.calls.clobbers };
  } catch (error) {
    if (!(error instanceof ProofStopped)) throw error;
    return { check: findings.conclude(allocated.name, error), clobbers: undefined };
  }
}

/** What has held at the head of a loop on every arrival so far. */
interface LoopHead {
  state: State;
  /** The first value that was made after the loop was first entered. */
  readonly firstValue: number;
  rounds: number;
}

/** Walks blocks until every path's state has been through them. Only loops' heads keep a state. */
class Search {
  readonly #order: readonly number[];
  /** Each block's place in the order. */
  readonly #rank: Int32Array;
  readonly #firstOrdinal: number[] = [1];
  /** By rank, the state that has yet to go through a block. */
  readonly #pending: (State | undefined)[];
  readonly #loopHeads = new Map<number, LoopHead>();
  readonly #live: LiveValues | undefined;

  constructor(
    private readonly proof: Proof,
    private readonly walker: BlockWalker,
  ) {
    const { allocated, original, cfg, locations } = proof;
    this.#order = blockOrder(cfg);
    this.#rank = new Int32Array(cfg.blockCount).fill(-1);
    this.#order.forEach((block, rank) => (this.#rank[block] = rank));
    this.#pending = this.#order.map(() => undefined);
    for (const [index, { instructions }] of allocated.blocks.entries()) {
      this.#firstOrdinal.push(this.#firstOrdinal[index] + instructions.length);
    }
    this.#live = original && new LiveValues(original, cfg, locations);
  }

  run(): void {
    const { proof } = this;
    if (proof.cfg.predecessors[0].length > 0) undecided(proof.allocated.line, "its entry block is in a loop");
    enter(proof);
    this.#pending[0] = proof.state;
    for (let rank = 0; rank < this.#order.length;) {
      const state = this.#pending[rank];
      this.#pending[rank] = undefined;
      rank = state ? this.#visit(this.#order[rank], state) : rank + 1;
      if (proof.table.count > MAX_VALUES / 2) undecided(proof.allocated.line, "it is too large to follow");
    }
  }

  /** Takes a state through a block and on to its successors. Gives the rank to go on from. */
  #visit(block: number, entering: State): number {
    const { proof } = this;
    const { cfg, model, allocated } = proof;
    proof.state = entering;
    this.walker.walk(block, this.#firstOrdinal[block]);
    this.#forgetInStoppedLanes(block);
    const idle =
      cfg.successors[block].length > 1 ? model.lanes?.idleSuccessor(allocated.blocks[block]) : undefined;
    let next = this.#rank[block] + 1;
    for (const successor of cfg.successors[block]) {
      const state = successor === cfg.successors[block].at(-1) ? proof.state : cloneState(proof.state);
      if (allocated.blocks[successor].id === idle)
        state.groups = state.groups.filter(({ isActive }) => !isActive);
      const isNeeded = cfg.predecessors[successor].length > 1 ? this.#live?.neededIn([successor]) : undefined;
      if (isNeeded)
        for (const store of [state, ...state.groups.filter(({ isActive }) => isActive)])
          store.original.retain(isNeeded);
      if (this.#arrive(successor, state)) next = Math.min(next, this.#rank[successor]);
    }
    return next;
  }

  /** Lanes that stopped in this block keep what is live at its end, however dead it looks later. */
  #forgetInStoppedLanes(block: number): void {
    const { state, cfg } = this.proof;
    const [first, end] = [this.#firstOrdinal[block], this.#firstOrdinal[block + 1]];
    const stopped = state.groups.filter(({ parkedAt }) => parkedAt >= first && parkedAt < end);
    const isNeeded = stopped.length > 0 ? this.#live?.neededIn(cfg.successors[block]) : undefined;
    if (isNeeded) for (const group of stopped) group.original.retain(isNeeded);
  }

  /** Gives whether the block must be walked for this state. */
  #arrive(block: number, state: State): boolean {
    const { table, cfg, allocated } = this.proof;
    const rank = this.#rank[block];
    if (!cfg.predecessors[block].some((from) => this.#rank[from] >= rank)) {
      const earlier = this.#pending[rank];
      this.#pending[rank] = earlier ? joinStates(table, earlier, state).result : state;
      return true;
    }
    const known = this.#loopHeads.get(block);
    const head = known ?? { state, firstValue: table.count, rounds: 0 };
    const { result, isWeaker } = joinStates(table, head.state, state, head.firstValue);
    if (known && !isWeaker) return false;
    if (++head.rounds > MAX_ROUNDS) undecided(allocated.blocks[block].line, "this loop does not settle");
    head.state = result;
    this.#loopHeads.set(block, head);
    this.#pending[rank] = cloneState(result);
    return true;
  }
}
