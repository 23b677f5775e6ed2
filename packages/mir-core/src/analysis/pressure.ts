/**
 * Register pressure: the total width of the subranges that are live at one point, in register units.
 * A `LiveSet` follows it along a walk through the code, and a `PressureSum` gives it for every position at once.
 */
import type { Subranges } from "./subranges.ts";

/** The subranges that are in registers at one point of a walk, and their pressure on each bank. */
export class LiveSet {
  /** In no order. */
  readonly members: number[] = [];
  /** By subrange: one more than its index in `members`, or 0 if it is not there. */
  private readonly ranks: Int32Array;
  private readonly pressures: Int32Array;

  /** `banks` gives a small number to each subrange. By default all are in bank 0. */
  constructor(
    private readonly subranges: Subranges,
    private readonly banks: Readonly<Uint8Array> = new Uint8Array(subranges.count),
    bankCount = 1,
  ) {
    this.ranks = new Int32Array(subranges.count);
    this.pressures = new Int32Array(bankCount);
  }

  pressure(bank = 0): number {
    return this.pressures[bank];
  }

  has(subrange: number): boolean {
    return this.ranks[subrange] !== 0;
  }

  add(subrange: number): void {
    if (this.has(subrange)) return;
    this.ranks[subrange] = this.members.push(subrange);
    this.pressures[this.banks[subrange]] += this.subranges.width(subrange);
  }

  delete(subrange: number): void {
    if (!this.has(subrange)) return;
    const { members, ranks } = this;
    const last = members[members.length - 1];
    members[ranks[subrange] - 1] = last;
    ranks[last] = ranks[subrange];
    ranks[subrange] = 0;
    members.pop();
    this.pressures[this.banks[subrange]] -= this.subranges.width(subrange);
  }

  clear(): void {
    const { members, ranks } = this;
    for (let at = 0; at < members.length; at++) ranks[members[at]] = 0;
    members.length = 0;
    this.pressures.fill(0);
  }
}

/** Adds up widths over intervals of positions, in constant time for each. */
export class PressureSum {
  private readonly changes: Int32Array;

  constructor(positionCount: number, base = 0) {
    this.changes = new Int32Array(positionCount + 1);
    this.changes[0] = base;
  }

  /** From `start` to just before `end`. */
  add(start: number, end: number, width: number): void {
    this.changes[start] += width;
    this.changes[end] -= width;
  }

  /** The sum at each position, and one entry more that closes the last. Nothing may be added afterwards. */
  finish(): Int32Array {
    const { changes } = this;
    for (let position = 1; position < changes.length; position++) changes[position] += changes[position - 1];
    return changes;
  }
}

/** The pressure at each position, and the most that the registers can hold there. */
export interface PressureCurve {
  readonly pressure: Readonly<Int32Array>;
  readonly limit: Readonly<Int32Array>;
}

/** The most by which the pressure passes the limit between two positions. It is negative if there is room. */
export function excess({ pressure, limit }: PressureCurve, start = 0, end: number = pressure.length): number {
  let most = start < end ? pressure[start] - limit[start] : -Infinity;
  for (let position = start; position < end; position++) {
    const over = pressure[position] - limit[position];
    if (over > most) most = over;
  }
  return most;
}
