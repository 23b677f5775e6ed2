/**
 * Who holds which register when. A claim is a set of intervals at offsets from a base: the unit at
 * which its value would start. A claim on the upper part of a tuple may have a base outside the bank.
 */
import type { FixedIntervals, Interval } from "../analysis/fixed.ts";
import type { RegisterBank } from "@wavesmith/register-info";
import { FOREVER, Timeline } from "./timeline.ts";

export interface Stretch extends Interval {
  readonly offset: number;
  readonly width: number;
}

/** The owner of what physical operands and calls take. */
export const FIXED = Symbol("fixed");

export class RegisterFile<Owner> {
  /** By unit, counted from the bank's start. Only a cell's first unit has one. */
  private readonly timelines: (Timeline<Owner | typeof FIXED> | undefined)[];
  private readonly firstUnit: number;
  /** For each cell, one interval in which it is known to be held: the last that was taken or stood in the way. */
  private readonly heldFrom: number[];
  private readonly heldUntil: number[];

  constructor(
    bank: RegisterBank,
    private readonly cellWidth: number,
    fixed: FixedIntervals,
  ) {
    this.firstUnit = bank.firstUnit;
    this.timelines = new Array<undefined>(bank.unitCount).fill(undefined);
    this.heldFrom = new Array<number>(bank.unitCount).fill(0);
    this.heldUntil = this.heldFrom.slice();
    for (const [unit, intervals] of fixed) {
      const timeline = (this.timelines[unit - bank.firstUnit] = new Timeline());
      for (const interval of intervals) timeline.take(interval, FIXED);
    }
  }

  fits(claim: readonly Stretch[], base: number): boolean {
    const origin = base - this.firstUnit;
    for (let index = 0; index < claim.length; index++) {
      const { offset, width, start, end } = claim[index];
      for (let cell = origin + offset; cell < origin + offset + width; cell += this.cellWidth) {
        const timeline = this.timelines[cell];
        if (!timeline || timeline.freeUntil(start) >= end) continue;
        this.heldFrom[cell] = timeline.freeUntil(start);
        this.heldUntil[cell] = timeline.heldUntil(start);
        return false;
      }
    }
    return true;
  }

  /** The index of the first base from `from` on at which a claim fits, or the number of bases. */
  firstFit(claim: readonly Stretch[], bases: readonly number[], from: number): number {
    if (claim.length === 0) return from;
    const { offset, start, end } = claim[0];
    const { heldFrom, heldUntil, firstUnit } = this;
    let index = from;
    for (; index < bases.length; index++) {
      const cell = bases[index] + offset - firstUnit;
      const isHeld = heldUntil[cell] > start && heldFrom[cell] < end;
      if (!isHeld && this.fits(claim, bases[index])) break;
    }
    return index;
  }

  /** The position at which any of these units is next taken. */
  freeUntil(unit: number, width: number, position: number): number {
    let until = FOREVER;
    for (let cell = unit; cell < unit + width && until > position; cell += this.cellWidth) {
      until = Math.min(until, this.timeline(cell).freeUntil(position));
    }
    return until;
  }

  /** Those who stand in a claim's way. */
  rivals(claim: readonly Stretch[], base: number): Set<Owner | typeof FIXED> {
    const rivals = new Set<Owner | typeof FIXED>();
    this.forEachCell(claim, base, (timeline, stretch) => {
      timeline.collectOwners(stretch, rivals);
    });
    return rivals;
  }

  isHeldBy(owner: Owner, unit: number, width: number, position: number): boolean {
    const first = unit - ((unit - this.firstUnit) % this.cellWidth);
    for (let cell = first; cell < unit + width; cell += this.cellWidth) {
      if (this.timeline(cell).ownerAt(position) !== owner) return false;
    }
    return true;
  }

  take(claim: readonly Stretch[], base: number, owner: Owner): void {
    for (let index = 0; index < claim.length; index++) {
      const stretch = claim[index];
      const first = base + stretch.offset;
      for (let cell = first; cell < first + stretch.width; cell += this.cellWidth) {
        this.timeline(cell).take(stretch, owner);
        this.heldFrom[cell - this.firstUnit] = stretch.start;
        this.heldUntil[cell - this.firstUnit] = stretch.end;
      }
    }
  }

  release(claim: readonly Stretch[], base: number, owner: Owner): void {
    this.heldUntil.fill(0);
    this.forEachCell(claim, base, (timeline, stretch) => {
      timeline.release(stretch, owner);
    });
  }

  private forEachCell(
    claim: readonly Stretch[],
    base: number,
    visit: (timeline: Timeline<Owner | typeof FIXED>, stretch: Stretch) => void,
  ): void {
    for (const stretch of claim) {
      const first = base + stretch.offset;
      for (let cell = first; cell < first + stretch.width; cell += this.cellWidth)
        visit(this.timeline(cell), stretch);
    }
  }

  private timeline(unit: number): Timeline<Owner | typeof FIXED> {
    return (this.timelines[unit - this.firstUnit] ??= new Timeline());
  }
}
