/**
 * Works out the timeline of each atom that a copy names.
 *
 * A copy passes its source's value on, and any other write makes a new one. A value keeps its number
 * in another block only if all its atom's writes are in one block that dominates that one. So two
 * atoms that hold the same number at one time hold the result of the same run of one instruction.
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
import type { Atoms } from "../atoms.ts";
import { isScalarClass, type Registers } from "../code.ts";
import type { Liveness } from "../liveness.ts";
import { append, extendLast, NO_VALUE, type Timeline } from "./timeline.ts";

/** How far time moves with each instruction. Debug instructions take none. */
export const TURN = 2;

const NOWHERE = -1;

export class Values {
  /** By atom. */
  readonly timelines: (Timeline | undefined)[];
  /** By block: the time at which its first instruction reads. */
  readonly startTimes: Int32Array;
  /** By value: the instruction that made it, if one did. A result's atoms have consecutive numbers. */
  readonly makers: (Instruction | undefined)[] = [];
  /** The value that each debug operand speaks of. */
  readonly observed = new Map<VirtualOperand, number>();

  private readonly atoms: Atoms;
  private readonly tree: DominatorTree;
  // By atom: its last write's value, its value now, and the block that `now` is for.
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
    const { atoms, cfg } = liveness;
    const perAtom = (): Int32Array => new Int32Array(atoms.count).fill(NOWHERE);
    this.atoms = atoms;
    this.tree = dominators(cfg);
    this.timelines = new Array<Timeline | undefined>(atoms.count).fill(undefined);
    for (let register = 0; register < isFollowed.length; register++) {
      if (!isFollowed[register]) continue;
      for (let atom = atoms.firstOf(register); atom < atoms.endOf(register); atom++)
        this.timelines[atom] = [];
    }
    this.startTimes = new Int32Array(cfg.blockCount);
    this.written = perAtom();
    this.current = perAtom();
    this.currentIn = perAtom();
    for (const block of cfg.reversePostorder) this.walk(block);
  }

  /** In units. */
  get atomWidth(): number {
    return this.atoms.width;
  }

  private walk(block: number): void {
    const { cfg, liveIn, homes } = this.liveness;
    this.block = block;
    for (const atom of liveIn[block]) {
      if (!this.timelines[atom]) continue;
      const home = homes[atom];
      const isKnown = home >= 0 && home !== block && this.tree.dominates(home, block);
      this.hold(atom, this.time, isKnown ? this.written[atom] : this.newValue(undefined));
    }
    this.startTimes[block] = this.time += TURN;
    let number = this.liveness.accesses.numberOf(block, 0);
    for (const each of this.fn.blocks[block].instructions) this.step(each, number++);
    this.time += TURN;
    for (const successor of cfg.successors[block])
      for (const atom of liveIn[successor]) this.keep(atom, this.time);
  }

  private step(instruction: Instruction, number: number): void {
    const { timelines, time } = this;
    const { accesses } = this.liveness;
    if (!accesses.isPlain(number) && isDebug(instruction)) {
      this.observe(instruction);
      return;
    }
    const { atoms } = accesses;
    let at = accesses.firstRead(number);
    for (const end = accesses.firstWrite(number); at < end; at++)
      if (timelines[atoms[at]]) this.keep(atoms[at], time + 1);
    const end = accesses.end(number);
    while (at < end && !timelines[atoms[at]]) at++;
    if (at < end) {
      for (const operand of instruction.operands)
        if (operand.kind === "virtual" && isDef(operand)) this.write(instruction, operand);
    }
    this.time += TURN;
  }

  private write(instruction: Instruction, result: VirtualOperand): void {
    const { atoms } = this;
    const first = atoms.first(result);
    if (!this.timelines[first]) return;
    const source = this.copiedAtom(instruction, result);
    const start = result.flags & RegisterFlag.EarlyClobber ? this.time : this.time + 1;
    for (let atom = first, end = atoms.end(result); atom < end; atom++) {
      if (instruction.opcode === "IMPLICIT_DEF") {
        this.currentIn[atom] = NOWHERE;
        continue;
      }
      const copied = source === NOWHERE ? NO_VALUE : this.valueOf(source + atom - first);
      this.written[atom] = copied === NO_VALUE ? this.newValue(instruction) : copied;
      this.hold(atom, start, this.written[atom]);
    }
  }

  /**
   * The first atom of a copy's source. A scalar that is copied to a vector makes a new value: lanes that
   * have left a loop keep theirs while the scalar moves on.
   */
  private copiedAtom({ opcode, operands }: Instruction, result: VirtualOperand): number {
    if (opcode !== "COPY") return NOWHERE;
    const source = operands[1];
    if (source.kind !== "virtual" || source.register === result.register) return NOWHERE;
    const { registers } = this;
    const target = amdgpu(this.fn);
    const isAlike =
      registers.widthOf(source) === registers.widthOf(result) &&
      isScalarClass(target, registers.classOf(source.register)) ===
        isScalarClass(target, registers.classOf(result.register));
    return isAlike ? this.atoms.first(source) : NOWHERE;
  }

  private observe({ operands }: Instruction): void {
    for (const operand of operands)
      if (operand.kind === "virtual") this.observed.set(operand, this.valueOf(this.atoms.first(operand)));
  }

  private valueOf(atom: number): number {
    return this.currentIn[atom] === this.block ? this.current[atom] : NO_VALUE;
  }

  private newValue(maker: Instruction | undefined): number {
    return this.makers.push(maker) - 1;
  }

  private hold(atom: number, start: number, value: number): void {
    const timeline = this.timelines[atom];
    if (timeline?.length === 0) this.timelines[atom] = [start, this.time + TURN, value];
    else if (timeline) append(timeline, start, this.time + TURN, value);
    this.current[atom] = value;
    this.currentIn[atom] = this.block;
  }

  private keep(atom: number, until: number): void {
    const timeline = this.timelines[atom];
    if (timeline && this.currentIn[atom] === this.block) extendLast(timeline, until);
  }
}
