/**
 * Numbers the instructions that matter to a run, through the blocks in reverse postorder.
 *
 * Spill code goes only between two slot indexes. So instructions that it may not separate, such as a
 * bundle or a whole-wave stretch, share one *compound* index, and the rest of the allocator treats them
 * as one instruction. A block's entry index stands for its prologue and its exit index for its
 * terminators; either may be empty. Instructions that do not matter to the run, debug ones among them,
 * trail the index before them.
 *
 * Each index has two positions: its instruction reads at the first and writes at the second.
 */
import { firstTerminator, isInsideBundle, type Instruction, type MachineFunction } from "@wavesmith/mir-core";
import type { Divergence } from "./divergence.ts";
import type { Graph } from "./graph.ts";
import type { InstructionRecord } from "./scan.ts";

export const readPosition = (slotIndex: number): number => 2 * slotIndex;
export const writePosition = (slotIndex: number): number => 2 * slotIndex + 1;
export const slotIndexAt = (position: number): number => position >> 1;

/** Stands for the first instruction of a slot index that has had none. */
const EMPTY = Symbol("empty");

export class SlotIndexes {
  /** For each block, its entry index and its exit index. */
  readonly entry: Int32Array;
  readonly exit: Int32Array;
  /** In an irregular function, the slot indexes after which registers may be stale in some lanes. */
  readonly maskChanges = new Set<number>();
  /** In order. Those of one index start at `firstRecord(slotIndex)`. */
  readonly records: InstructionRecord[] = [];
  private readonly firstRecords: number[] = [];
  private readonly blocks: number[] = [];
  private readonly starts: number[] = [];
  /** For each slot index, its one instruction; `undefined` if it is compound. */
  private readonly soles: (Instruction | typeof EMPTY | undefined)[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly graph: Graph,
    private readonly divergence: Divergence,
    records: readonly (readonly InstructionRecord[])[],
  ) {
    this.entry = new Int32Array(fn.blocks.length);
    this.exit = new Int32Array(fn.blocks.length);
    for (const block of graph.blockOrder) this.addBlock(block, records[block]);
    this.firstRecords.push(this.records.length);
  }

  get count(): number {
    return this.starts.length;
  }

  blockOf(slotIndex: number): number {
    return this.blocks[slotIndex];
  }

  /** How often its code is taken to run. */
  weightOf(slotIndex: number): number {
    return this.graph.weights[this.blocks[slotIndex]];
  }

  /** How many slot indexes are taken to run in all. */
  totalWeight(): number {
    return this.blocks.reduce((sum, block) => sum + this.graph.weights[block], 0);
  }

  isExit(slotIndex: number): boolean {
    return this.exit[this.blocks[slotIndex]] === slotIndex;
  }

  /** Where its first instruction stands in the block. */
  start(slotIndex: number): number {
    return this.starts[slotIndex];
  }

  firstRecord(slotIndex: number): number {
    return this.firstRecords[slotIndex];
  }

  /** Whether it stands for several instructions, whose order is not followed. */
  isCompound(slotIndex: number): boolean {
    return this.soles[slotIndex] === undefined;
  }

  /** Its instruction, if it has just one. */
  soleInstruction(slotIndex: number): Instruction | undefined {
    const sole = this.soles[slotIndex];
    return sole === EMPTY ? undefined : sole;
  }

  private addBlock(block: number, records: readonly InstructionRecord[]): void {
    const { instructions } = this.fn.blocks[block];
    const terminators = firstTerminator(this.fn.target, this.fn.blocks[block]);
    const prologueLength = this.divergence.prologueLength[block];
    let inWholeWave = false;
    let start = -1;

    this.entry[block] = this.addSlotIndex(block, 0);
    for (const record of records) {
      if (!record.isDebug) {
        let head = Math.min(record.index, terminators);
        while (head > 0 && isInsideBundle(instructions[head])) head--;
        const continues = head < terminators && (inWholeWave || head < prologueLength);
        if (head > start && !continues) this.addSlotIndex(block, (start = head));

        const slotIndex = this.count - 1;
        const isAlone = this.soles[slotIndex] === EMPTY && !isInsideBundle(record.instruction);
        this.soles[slotIndex] = isAlone ? record.instruction : undefined;
        if (record.change === "opens-whole-wave") inWholeWave = true;
        else if (inWholeWave) inWholeWave = record.change !== "closes-whole-wave";
        else if (record.change && !this.divergence.isRegular) this.maskChanges.add(slotIndex);
      } else if (record.index > terminators && start < terminators)
        this.addSlotIndex(block, (start = terminators));
      this.records.push(record);
    }
    if (start < terminators) this.addSlotIndex(block, terminators);
    this.exit[block] = this.count - 1;
  }

  private addSlotIndex(block: number, start: number): number {
    this.blocks.push(block);
    this.firstRecords.push(this.records.length);
    this.soles.push(EMPTY);
    return this.starts.push(start) - 1;
  }
}
