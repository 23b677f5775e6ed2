/** A region as a graph: its instructions, what must come before what, and the values that take registers. */
import type { Instruction } from "@wavesmith/mir-core";
import { withItem } from "@wavesmith/mir-core/internal";

/** What an instruction's result waits for. */
export const Unit = { Alu: 0, ScalarMemory: 1, Lds: 2, VectorMemory: 3 } as const;
export type Unit = (typeof Unit)[keyof typeof Unit];

export class Node {
  /** The nodes that must come before it, for any reason. */
  before: Node[] = [];
  after: Node[] = [];
  /** Without repeats. */
  reads: Value[] = [];
  writes: Value[] = [];
  /** Whether it reads or writes memory, or orders what does. */
  touchesMemory = false;

  // Scratch state for the algorithm at hand.
  /** How many of its neighbours on one side are yet to be placed. */
  waiting = 0;
  mark = 0;
  /** The cycle from which its inputs are ready. */
  readyAt = 0;
  /** What running it adds to the live units, in the order at hand. */
  vectorGrowth = 0;
  scalarGrowth = 0;
  /** The live units after it, in the order at hand. */
  vectorAfter = 0;
  scalarAfter = 0;

  constructor(
    readonly instruction: Instruction,
    /** Its place in the region as that was given. */
    readonly index: number,
    readonly unit: Unit,
  ) {}

  follow(earlier: Node): void {
    if (earlier === this || earlier.after.at(-1) === this) return;
    earlier.after = withItem(earlier.after, this);
    this.before = withItem(this.before, earlier);
  }
}

/** What one subrange holds from one write to the next. */
export class Value {
  readers: Node[] = [];
  /** Whether it is live after the region. */
  escapes = false;

  // Scratch state for the algorithm at hand.
  unplacedReaders = 0;
  lastReader: Node | undefined = undefined;

  constructor(
    readonly id: number,
    /** `undefined` if it comes from before the region. */
    readonly writer: Node | undefined,
    /** The units that it takes. */
    readonly vector: number,
    readonly scalar: number,
  ) {}

  get isUsed(): boolean {
    return this.escapes || this.readers.length > 0;
  }
}
