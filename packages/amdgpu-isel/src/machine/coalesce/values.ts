/**
 * Works out the timeline of each subrange that a copy names.
 *
 * A copy passes its source's value on, and any other write makes a new one. A value keeps its number
 * in another block only if all its subrange's writes are in one block that dominates that one. So two
 * subranges that hold the same number at one time hold the result of the same run of one instruction.
 *
 * Time follows the blocks in reverse postorder. An instruction reads at an even time and writes at
 * the next, and each block's start and end take a turn of their own.
 */
import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  dominators,
  isDebug,
  isDef,
  RegisterFlag,
  type DominatorTree,
  type Instruction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import type { Liveness, Subranges } from "@wavesmith/mir-core/internal";
import { isScalarClass } from "../../mir.ts";
import type { Registers } from "../code.ts";
import { append, extendLast, NO_VALUE, type Timeline } from "./timeline.ts";

/** How far time moves with each instruction. Debug instructions take none. */
export const TURN = 2;

const NOWHERE = -1;

export class Values {
  /** By subrange. */
  readonly timelines: (Timeline | undefined)[];
  /** By block: the time at which its first instruction reads. */
  readonly startTimes: Int32Array;
  /** By value: the instruction that made it, if one did. A result's subranges have consecutive numbers. */
  readonly makers: (Instruction | undefined)[] = [];
  /** The value that each debug operand speaks of. */
  readonly observed = new Map<VirtualOperand, number>();

  private readonly subranges: Subranges;
  private readonly tree: DominatorTree;
  // By subrange: its last write's value, its value now, and the block that `now` is for.
  private readonly written: Int32Array;
  private readonly current: Int32Array;
  private readonly currentIn: Int32Array;
  private block = NOWHERE;
  private time = 0;

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly registers: Registers,
    private readonly liveness: Liveness,
    isFollowed: Readonly<Uint8Array>,
  ) {
    const { subranges, cfg } = liveness;
    const perSubrange = (): Int32Array => new Int32Array(subranges.count).fill(NOWHERE);
    this.subranges = subranges;
    this.tree = dominators(cfg);
    this.timelines = new Array<Timeline | undefined>(subranges.count).fill(undefined);
    for (let register = 0; register < isFollowed.length; register++) {
      if (!isFollowed[register]) continue;
      for (let subrange = subranges.firstOf(register); subrange < subranges.endOf(register); subrange++)
        this.timelines[subrange] = [];
    }
    this.startTimes = new Int32Array(cfg.blockCount);
    this.written = perSubrange();
    this.current = perSubrange();
    this.currentIn = perSubrange();
    for (const block of cfg.reversePostorder) this.walk(block);
  }

  /** In units. */
  get subrangeWidth(): number {
    return this.subranges.cellWidth;
  }

  private walk(block: number): void {
    const { cfg, liveIn, definingBlocks } = this.liveness;
    this.block = block;
    for (const subrange of liveIn[block]) {
      if (!this.timelines[subrange]) continue;
      const definingBlock = definingBlocks[subrange];
      const isKnown =
        definingBlock >= 0 && definingBlock !== block && this.tree.dominates(definingBlock, block);
      this.hold(subrange, this.time, isKnown ? this.written[subrange] : this.newValue(undefined));
    }
    this.startTimes[block] = this.time += TURN;
    let number = this.liveness.accesses.numberOf(block, 0);
    for (const each of this.fn.blocks[block].instructions) this.visit(each, number++);
    this.time += TURN;
    for (const successor of cfg.successors[block])
      for (const subrange of liveIn[successor]) this.keep(subrange, this.time);
  }

  private visit(instruction: Instruction, number: number): void {
    const { timelines, time } = this;
    const { accesses } = this.liveness;
    if (!accesses.isPlain(number) && isDebug(instruction)) {
      this.observe(instruction);
      return;
    }
    const { subranges } = accesses;
    let at = accesses.firstRead(number);
    for (const end = accesses.firstWrite(number); at < end; at++)
      if (timelines[subranges[at]]) this.keep(subranges[at], time + 1);
    const end = accesses.end(number);
    while (at < end && !timelines[subranges[at]]) at++;
    if (at < end) {
      for (const operand of instruction.operands)
        if (operand.kind === "virtual" && isDef(operand)) this.write(instruction, operand);
    }
    this.time += TURN;
  }

  private write(instruction: Instruction, result: VirtualOperand): void {
    const { subranges } = this;
    const first = subranges.first(result);
    if (!this.timelines[first]) return;
    const source = this.copiedSubrange(instruction, result);
    const start = result.flags & RegisterFlag.EarlyClobber ? this.time : this.time + 1;
    for (let subrange = first, end = subranges.end(result); subrange < end; subrange++) {
      if (instruction.opcode === "IMPLICIT_DEF") {
        this.currentIn[subrange] = NOWHERE;
        continue;
      }
      const copied = source === NOWHERE ? NO_VALUE : this.valueOf(source + subrange - first);
      this.written[subrange] = copied === NO_VALUE ? this.newValue(instruction) : copied;
      this.hold(subrange, start, this.written[subrange]);
    }
  }

  /**
   * The first subrange of a copy's source. A scalar that is copied to a vector makes a new value: lanes that
   * have left a loop keep theirs while the scalar moves on.
   */
  private copiedSubrange({ opcode, operands }: Instruction, result: VirtualOperand): number {
    if (opcode !== "COPY") return NOWHERE;
    const source = operands[1];
    if (source.kind !== "virtual" || source.register === result.register) return NOWHERE;
    const { registers } = this;
    const target = amdgpu(this.fn);
    const isAlike =
      registers.widthOf(source) === registers.widthOf(result) &&
      isScalarClass(target, registers.classOf(source.register)) ===
        isScalarClass(target, registers.classOf(result.register));
    return isAlike ? this.subranges.first(source) : NOWHERE;
  }

  private observe({ operands }: Instruction): void {
    for (const operand of operands)
      if (operand.kind === "virtual") this.observed.set(operand, this.valueOf(this.subranges.first(operand)));
  }

  private valueOf(subrange: number): number {
    return this.currentIn[subrange] === this.block ? this.current[subrange] : NO_VALUE;
  }

  private newValue(maker: Instruction | undefined): number {
    return this.makers.push(maker) - 1;
  }

  private hold(subrange: number, start: number, value: number): void {
    const timeline = this.timelines[subrange];
    if (timeline?.length === 0) this.timelines[subrange] = [start, this.time + TURN, value];
    else if (timeline) append(timeline, start, this.time + TURN, value);
    this.current[subrange] = value;
    this.currentIn[subrange] = this.block;
  }

  private keep(subrange: number, until: number): void {
    const timeline = this.timelines[subrange];
    if (timeline && this.currentIn[subrange] === this.block) extendLast(timeline, until);
  }
}
