/**
 * The function as one line of steps.
 *
 * A step is a run of instructions that no spill code may come between: usually one instruction,
 * but also a bundle or a whole-wave stretch. Each block opens with an entry step (its prologue) and
 * closes with an exit step (its terminators); either may be empty. Debug instructions ride along at
 * the end of a step, so they shift nothing. Blocks stand in reverse postorder.
 *
 * A step has two positions: it reads at the first and writes at the second.
 */
import {
  firstTerminator,
  isDebug,
  isInsideBundle,
  type ControlFlow,
  type Instruction,
  type LoopForest,
  type MachineFunction,
} from "@wavesmith/mir-core";
import type { LaneModel } from "../contract.ts";
import type { Divergence } from "./divergence.ts";

/** How many times a loop is taken to run. */
const LOOP_WEIGHT = 8;
/** Deeper loops weigh no more, which keeps sums of weights exact. */
const MAX_WEIGHED_DEPTH = 8;

export const readPosition = (step: number): number => 2 * step;
export const writePosition = (step: number): number => 2 * step + 1;
export const stepAt = (position: number): number => position >> 1;

export class Steps {
  /** Every block, reachable or not, in the order of their steps. */
  readonly blockOrder: readonly number[];
  /** For each block, its entry step and its exit step. */
  readonly entry: Int32Array;
  readonly exit: Int32Array;
  /** In an irregular function, the steps after which registers may be stale in some lanes. */
  readonly maskChanges = new Set<number>();
  private readonly blocks: number[] = [];
  private readonly starts: number[] = [];
  private readonly weights: readonly number[];

  constructor(
    private readonly fn: MachineFunction,
    cfg: ControlFlow,
    loops: LoopForest,
    private readonly divergence: Divergence,
    private readonly lanes: LaneModel | undefined,
  ) {
    this.blockOrder = [...new Set([...cfg.reversePostorder, ...fn.blocks.keys()])];
    this.entry = new Int32Array(cfg.blockCount);
    this.exit = new Int32Array(cfg.blockCount);
    this.weights = Array.from(loops.depth, (depth) => LOOP_WEIGHT ** Math.min(depth, MAX_WEIGHED_DEPTH));
    for (const block of this.blockOrder) this.addBlock(block);
  }

  get count(): number {
    return this.starts.length;
  }

  blockOf(step: number): number {
    return this.blocks[step];
  }

  /** How often the step is taken to run. */
  weightOf(step: number): number {
    return this.weights[this.blocks[step]];
  }

  isExit(step: number): boolean {
    return this.exit[this.blocks[step]] === step;
  }

  /** The index in its block of the step's first instruction. */
  start(step: number): number {
    return this.starts[step];
  }

  /** One past the index of its last. */
  end(step: number): number {
    return this.isExit(step) ? this.blockInstructions(step).length : this.starts[step + 1];
  }

  blockInstructions(step: number): readonly Instruction[] {
    return this.fn.blocks[this.blocks[step]].instructions;
  }

  /** The step's one instruction, debug ones aside; `undefined` if it has none or several. */
  soleInstruction(step: number): Instruction | undefined {
    const instructions = this.blockInstructions(step);
    let sole: Instruction | undefined;
    for (let index = this.start(step), end = this.end(step); index < end; index++) {
      if (isDebug(instructions[index])) continue;
      if (sole) return undefined;
      sole = instructions[index];
    }
    return sole;
  }

  private addBlock(block: number): void {
    const { instructions } = this.fn.blocks[block];
    const terminators = firstTerminator(this.fn.target, this.fn.blocks[block]);
    const prologueLength = this.divergence.prologueLength[block];
    let inWholeWave = false;

    this.entry[block] = this.addStep(block, 0);
    for (let index = 0; index < instructions.length; index++) {
      const each = instructions[index];
      if (isDebug(each)) continue;
      const continuesStep =
        inWholeWave || index < prologueLength || index > terminators || isInsideBundle(each);
      if (index === terminators || !continuesStep) this.addStep(block, index);

      const change = this.lanes?.maskChange(each);
      if (change === "opens-whole-wave") inWholeWave = true;
      else if (inWholeWave) inWholeWave = change !== "closes-whole-wave";
      else if (change !== undefined && !this.divergence.isRegular) this.maskChanges.add(this.count - 1);
    }
    if (terminators === instructions.length) this.addStep(block, terminators);
    this.exit[block] = this.count - 1;
  }

  private addStep(block: number, start: number): number {
    this.blocks.push(block);
    return this.starts.push(start) - 1;
  }
}
