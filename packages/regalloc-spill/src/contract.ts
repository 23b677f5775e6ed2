/** What a target tells the allocator. Widths and offsets are in register units. */
import type { Block, Instruction, PhysicalOperand, StackObject, StackOperand } from "@wavesmith/mir-core";
import type { PhysicalRegister, RegisterBank } from "@wavesmith/register-info";

/** Registers of one bank that values may take. Reuse the object: what follows from it is cached. */
export interface RegisterPool {
  readonly bank: RegisterBank;
  /** Plain registers, the most preferred first. */
  readonly order: readonly PhysicalRegister[];
  /** The narrowest piece of a register that can hold a value of its own. */
  readonly granule: number;
  /** A register of this width starts at a multiple of the result, counted from the bank's start. */
  alignment(width: number): number;
}

/** How an instruction changes which lanes run. */
export type MaskChange =
  /** It only switches lanes off. */
  | "narrows"
  /** It only switches lanes back on. */
  | "widens"
  /** It may do either. */
  | "sets"
  /** It starts a stretch that runs in lanes that are switched off too. */
  | "opens-whole-wave"
  /** It ends that stretch, and puts the mask back as it was. */
  | "closes-whole-wave";

/** How a wave switches its lanes on and off. */
export interface LaneModel {
  /** The register that says which lanes are on. It lies outside the banks that hold per-lane values. */
  readonly mask: PhysicalRegister;
  /** Asked only of an instruction that writes the mask. */
  maskChange(instruction: Instruction): MaskChange | undefined;
  /** If the block ends in a branch on the mask, the id of the block that it goes to when no lane is on. */
  skipTarget(block: Block): number | undefined;
}

/** What the spiller needs to know to hide reloads behind other work. All in clock cycles. */
export interface SpillTiming {
  readonly reloadLatency: number;
  /** From the instruction's start until the next can start, and until its results can be read. */
  costOf(instruction: Instruction): { readonly busy: number; readonly latency: number };
}

/** For how many more instructions the hardware uses an instruction's registers. A write to one would wait. */
export interface Lingering {
  ofWrites(instruction: Instruction): number;
  ofReads(instruction: Instruction): number;
  /** Subsets of the pool, the smallest first. All registers of one cost no more than some do. */
  readonly rooms: Iterable<RegisterPool>;
}

/** One run of the allocator: some of a function's virtual registers, and one pool for them. */
export interface AllocationRequest {
  readonly pool: RegisterPool;
  /** Subsets of the pool that are worth a few copies to stay inside, the smallest first. */
  readonly goals?: Iterable<RegisterPool>;
  readonly lingering?: Lingering;
  /** Whether this run allocates the virtual register of this number. */
  selects(register: number): boolean;
  /** For values that each lane holds a copy of, and that are written only in the lanes that are on. */
  readonly lanes?: LaneModel;
  /**
   * For values that have lanes, but whose stopped lanes count too. A `COPY` does not move all of
   * one, and a second write may leave some of the first in place.
   */
  readonly isWholeWave?: boolean;
  /** Widths at which neighbouring parts of a tuple may share one store or load, the widest first. */
  readonly mergedSpillWidths: readonly number[];
  /** For values whose reloads are slow. Without it, each reload comes just before its reader. */
  readonly timing?: SpillTiming;
  /** How many units a spare bank has left. An excess that fits there is spilled without `timing` and merging. */
  readonly spareUnits?: () => number;
  /** Whether the instruction, which defines its first operand alone, gives the same value anywhere. */
  isRematerializable(instruction: Instruction): boolean;
  /** Whether the instruction is quick, and only computes its first operand from constants and virtual registers. */
  readonly isCheap?: (instruction: Instruction) => boolean;
}

/** A place in a stack object. */
export interface SlotAddress {
  readonly slot: StackOperand;
  readonly object: StackObject;
  readonly offsetBytes: number;
}

/** Where spilled values go, and the instructions that take them there. */
export interface SpillTiers {
  /** The pool that they were spilled from. */
  readonly source: RegisterPool;
  readonly lanes?: LaneModel;
  readonly isWholeWave?: boolean;
  /** Another bank, whose free registers are tried before memory. `COPY` must reach it both ways. */
  readonly spare?: RegisterPool;
  /** The `stack-id` of the stack objects. */
  readonly stackId: string;
  slotAlignment(bytes: number): number;
  store(value: PhysicalOperand, address: SlotAddress): Instruction;
  load(value: PhysicalOperand, address: SlotAddress): Instruction;
}
