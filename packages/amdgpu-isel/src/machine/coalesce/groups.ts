/**
 * Groups of registers that are to become one. Each has a leader that is as wide as the group, and
 * every member sits at some offset in it. The timelines of the leader's subranges stand for the group's.
 */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { VirtualOperand } from "@wavesmith/mir-core";
import type { Subranges } from "@wavesmith/mir-core/internal";
import type { Registers } from "../code.ts";
import { joinedClass } from "./classes.ts";
import { clash, NO_VALUE, unite, valueAt, type Timeline } from "./timeline.ts";

const NO_FLAGS: readonly string[] = [];
/** A clash between timelines longer than this is remembered, as finding it again would take long. */
const LONG_TIMELINE = 100;

export class Groups {
  private readonly parents: Int32Array;
  /** Where each register sits in its parent, in units. */
  private readonly offsets: Int32Array;
  /** Joins that failed. Groups only grow, so they would fail again. */
  private readonly refused = new Set<string>();

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly registers: Registers,
    private readonly subranges: Subranges,
    private readonly timelines: (Timeline | undefined)[],
  ) {
    this.parents = new Int32Array(registers.all.length).map((_, register) => register);
    this.offsets = new Int32Array(registers.all.length);
  }

  leaderOf(register: number): number {
    const { parents, offsets } = this;
    if (parents[register] === register) return register;
    let leader = register;
    let offset = 0;
    for (; parents[leader] !== leader; leader = parents[leader]) offset += offsets[leader];
    for (let member = register; member !== leader;) {
      const parent = parents[member];
      const own = offsets[member];
      parents[member] = leader;
      offsets[member] = offset;
      offset -= own;
      member = parent;
    }
    return leader;
  }

  isLeader(register: number): boolean {
    return this.parents[register] === register;
  }

  /** Where an operand starts in its group, in units. */
  offsetOf({ register, part }: VirtualOperand): number {
    this.leaderOf(register);
    return this.offsets[register] + (part?.offset ?? 0);
  }

  widthAround({ register }: VirtualOperand): number {
    return this.registers.classOf(this.leaderOf(register)).width;
  }

  /** What a group holds at a time, `offset` units in. */
  valueAt(leader: number, offset: number, time: number): number {
    const timeline = this.timelines[this.subranges.at(leader, offset)];
    return timeline ? valueAt(timeline, time) : NO_VALUE;
  }

  /** Makes two operands name the same place, if one's group fits into the other's and their values allow. */
  join(a: VirtualOperand, b: VirtualOperand): void {
    const first = this.leaderOf(a.register);
    const second = this.leaderOf(b.register);
    if (first === second) return;
    const shift = this.offsetOf(a) - this.offsetOf(b);
    const excess = this.widthAround(a) - this.widthAround(b);
    if (excess > 0 || (excess === 0 && first < second)) this.takeIn(first, second, shift);
    else this.takeIn(second, first, -shift);
  }

  private takeIn(outer: number, inner: number, offset: number): void {
    const { subranges, registers, timelines } = this;
    const outerClass = registers.classOf(outer);
    const innerClass = registers.classOf(inner);
    if (offset < 0 || offset + innerClass.width > outerClass.width) return;
    const joined = joinedClass(this.target, outerClass, innerClass, offset);
    if (!joined || this.clashes(outer, inner, offset)) return;

    const distance = subranges.at(outer, offset) - subranges.firstOf(inner);
    for (let subrange = subranges.firstOf(inner); subrange < subranges.endOf(inner); subrange++) {
      timelines[subrange + distance] = unite(timelines[subrange + distance] ?? [], timelines[subrange] ?? []);
      timelines[subrange] = undefined;
    }
    this.parents[inner] = outer;
    this.offsets[inner] = offset;
    if (joined !== outerClass) registers.all[outer] = { class: joined, flags: NO_FLAGS };
  }

  private clashes(outer: number, inner: number, offset: number): boolean {
    const { subranges, timelines } = this;
    const distance = subranges.at(outer, offset) - subranges.firstOf(inner);
    for (let subrange = subranges.firstOf(inner); subrange < subranges.endOf(inner); subrange++) {
      const own = timelines[subrange] ?? [];
      const other = timelines[subrange + distance] ?? [];
      const key = Math.min(own.length, other.length) > LONG_TIMELINE ? `${subrange} ${distance}` : undefined;
      if (key !== undefined && this.refused.has(key)) return true;
      if (!clash(own, other)) continue;
      if (key !== undefined) this.refused.add(key);
      return true;
    }
    return false;
  }
}
