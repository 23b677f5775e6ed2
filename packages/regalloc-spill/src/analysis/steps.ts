/**
 * The function as one line of steps.
 *
 * A step is what no spill code may come into: usually one noted instruction, but also a bundle or a
 * whole-wave stretch. Each block opens with an entry step (its prologue) and closes with an exit
 * step (its terminators); either may be empty. Instructions that do not matter to the run, debug
 * ones among them, trail the step before them. Blocks stand in reverse postorder.
 *
 * A step has two positions: it reads at the first and writes at the second.
 */
import { firstTerminator, isInsideBundle, type Instruction, type MachineFunction } from "@wavesmith/mir-core";
import type { Divergence } from "./divergence.ts";
import type { Graph } from "./graph.ts";
import type { Note } from "./scan.ts";

export const readPosition = (step: number): number => 2 * step;
export const writePosition = (step: number): number => 2 * step + 1;
export const stepAt = (position: number): number => position >> 1;

/** Stands for the first instruction of a step that has had none. */
const EMPTY = Symbol("empty");

export class Steps {
  /** For each block, its entry step and its exit step. */
  readonly entry: Int32Array;
  readonly exit: Int32Array;
  /** In an irregular function, the steps after which registers may be stale in some lanes. */
  readonly maskChanges = new Set<number>();
  /** Those of all the steps, in order. A step's run from `firstNote(step)` to just before the next step's. */
  readonly notes: Note[] = [];
  private readonly firstNotes: number[] = [];
  private readonly blocks: number[] = [];
  private readonly starts: number[] = [];
  /** For each step, its one instruction; `undefined` if it is compound. */
  private readonly soles: (Instruction | typeof EMPTY | undefined)[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly graph: Graph,
    private readonly divergence: Divergence,
    notes: readonly (readonly Note[])[],
  ) {
    this.entry = new Int32Array(fn.blocks.length);
    this.exit = new Int32Array(fn.blocks.length);
    for (const block of graph.blockOrder) this.addBlock(block, notes[block]);
    this.firstNotes.push(this.notes.length);
  }

  get count(): number {
    return this.starts.length;
  }

  blockOf(step: number): number {
    return this.blocks[step];
  }

  /** How often the step is taken to run. */
  weightOf(step: number): number {
    return this.graph.weights[this.blocks[step]];
  }

  isExit(step: number): boolean {
    return this.exit[this.blocks[step]] === step;
  }

  /** The index in its block of the step's first instruction. */
  start(step: number): number {
    return this.starts[step];
  }

  firstNote(step: number): number {
    return this.firstNotes[step];
  }

  /** Whether the step is several instructions, whose order is not followed. */
  isCompound(step: number): boolean {
    return this.soles[step] === undefined;
  }

  /** The step's instruction, if it has just one. */
  soleInstruction(step: number): Instruction | undefined {
    const sole = this.soles[step];
    return sole === EMPTY ? undefined : sole;
  }

  private addBlock(block: number, notes: readonly Note[]): void {
    const { instructions } = this.fn.blocks[block];
    const terminators = firstTerminator(this.fn.target, this.fn.blocks[block]);
    const prologueLength = this.divergence.prologueLength[block];
    let inWholeWave = false;
    let start = -1;

    this.entry[block] = this.addStep(block, 0);
    for (const note of notes) {
      if (!note.isDebug) {
        let head = Math.min(note.index, terminators);
        while (head > 0 && isInsideBundle(instructions[head])) head--;
        const continues = head < terminators && (inWholeWave || head < prologueLength);
        if (head > start && !continues) this.addStep(block, (start = head));

        const step = this.count - 1;
        const isAlone = this.soles[step] === EMPTY && !isInsideBundle(note.instruction);
        this.soles[step] = isAlone ? note.instruction : undefined;
        if (note.change === "opens-whole-wave") inWholeWave = true;
        else if (inWholeWave) inWholeWave = note.change !== "closes-whole-wave";
        else if (note.change && !this.divergence.isRegular) this.maskChanges.add(step);
      } else if (note.index > terminators && start < terminators) this.addStep(block, (start = terminators));
      this.notes.push(note);
    }
    if (start < terminators) this.addStep(block, terminators);
    this.exit[block] = this.count - 1;
  }

  private addStep(block: number, start: number): number {
    this.blocks.push(block);
    this.firstNotes.push(this.notes.length);
    this.soles.push(EMPTY);
    return this.starts.push(start) - 1;
  }
}
