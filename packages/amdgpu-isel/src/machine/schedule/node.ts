/** A region as a graph: its instructions, what must come before what, and the values that take registers. */
import type { Cost } from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";
import { withItem } from "@wavesmith/mir-core/internal";

export const Bank = { Vector: 0, Scalar: 1, Accumulator: 2 } as const;
export type Bank = (typeof Bank)[keyof typeof Bank];

/** Registers in use, in units. */
export interface Pressure {
  readonly vector: number;
  readonly scalar: number;
}

export class Node {
  /** The nodes that must come before it, for any reason. */
  before: Node[] = [];
  after: Node[] = [];
  /** Without repeats. */
  reads: Value[] = [];
  writes: Value[] = [];

  // Scratch state for the algorithm at hand.
  /** How many of its neighbours on one side are yet to be placed. */
  waiting = 0;
  mark = 0;
  /** Its place in the base order. */
  place = 0;
  isPlaced = false;
  /** The cycle from which its inputs are ready. */
  readyAt = 0;
  /** The last place at which it was found to need too many registers. */
  blockedAt = -1;

  constructor(
    readonly instruction: Instruction,
    /** Its place in the block as that was given. */
    readonly index: number,
    readonly cost: Cost,
    /** Whether it asks a memory for something that is awaited later. */
    readonly isLoad: boolean,
  ) {}

  /** Makes it ready to be scheduled from a base order in which it has this place. */
  startOver(place: number): void {
    this.place = place;
    this.waiting = this.before.length;
    this.isPlaced = false;
    this.readyAt = 0;
    this.blockedAt = -1;
  }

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
    readonly bank: number,
    /** The units that it takes. */
    readonly width: number,
  ) {}

  get vector(): number {
    return this.bank === Bank.Vector ? this.width : 0;
  }

  get scalar(): number {
    return this.bank === Bank.Scalar ? this.width : 0;
  }

  get isUsed(): boolean {
    return this.escapes || this.readers.length > 0;
  }
}
