/** The state of one attempt at assignment: what has been placed where. */
import type { FixedIntervals } from "../analysis/fixed.ts";
import { readPosition, slotIndexAt } from "../analysis/slot-indexes.ts";
import type { View } from "../analysis/view.ts";
import type { Web, Webs } from "../analysis/webs.ts";
import type { RegisterPool } from "../contract.ts";
import { candidateTable, type Candidates, type CandidateTable, type Shape } from "./candidates.ts";
import type { Hint } from "./hints.ts";
import { RegisterFile, type Stretch } from "./register-file.ts";

/** What every attempt starts from. */
export interface Problem {
  readonly view: View;
  readonly webs: Webs;
  readonly fixed: FixedIntervals;
  readonly hints: readonly (readonly Hint[] | undefined)[];
  readonly canCopy: boolean;
  readonly packing: Packing;
}

/** The order in which webs choose their registers, and how they choose. */
export interface Packing {
  /** Whether a web takes the place that it fits best, rather than the first, which saves registers. */
  readonly isTight: boolean;
  /** Whether webs that cross blocks go before all others, rather than only before those of their own width. */
  readonly globalsFirst: boolean;
}

/** A use of a split web: all its reads and writes in one instruction. They get a register for that instruction alone. */
export interface UsePoint {
  readonly kind: "use";
  readonly web: Web;
  readonly slotIndex: number;
  readonly accesses: readonly number[];
  readonly shape: Shape;
  readonly claim: readonly Stretch[];
  /** Those that end here, and those that start here. */
  readonly intervals: SplitInterval[];
  base: number;
}

/** The part of a split interval that lies in one register. Its `offset` is the unit itself. */
export type SplitSegment = Stretch;

/** The life of one subrange of a split web, from one use to the next that reads it. */
export interface SplitInterval {
  readonly kind: "split-interval";
  readonly subrange: number;
  /** The last use in the block to touch the subrange. */
  readonly from: UsePoint | undefined;
  readonly to: UsePoint;
  /** From register to register, with a copy between each two; `undefined` for a way through memory. */
  segments: readonly SplitSegment[] | undefined;
}

export type Owner = Web | UsePoint | SplitInterval;

export const UNPLACED = -(2 ** 30);

export class Assignment {
  readonly file: RegisterFile<Owner>;
  readonly table: CandidateTable;
  /** For each web that is in one piece, its base. */
  readonly bases: Int32Array;
  readonly usesOfWeb = new Map<Web, UsePoint[]>();
  readonly usesAt = new Map<number, UsePoint[]>();
  /** Webs that were turned out, and are waiting for another place. */
  readonly evicted: Web[] = [];
  /** The slot index at which the attempt failed, if it did. */
  stuckAt: number | undefined;
  private readonly splitCosts = new Map<Web, number>();

  constructor(
    readonly problem: Problem,
    readonly pool: RegisterPool,
  ) {
    const { view, webs, fixed } = problem;
    this.file = new RegisterFile(pool.bank, view.subranges.cellWidth, fixed);
    this.table = candidateTable(view.fn.target.registers, pool);
    this.bases = new Int32Array(webs.all.length).fill(UNPLACED);
  }

  isWaiting(web: Web): boolean {
    return this.bases[web.index] === UNPLACED && !this.usesOfWeb.has(web);
  }

  /** The bases that a web may take in one piece. */
  candidates(web: Web): Candidates {
    const isWhole = web.end - web.offset === web.value.width;
    return isWhole
      ? this.table.ofWhole(web.value)
      : this.table.of(shapeOf(this.problem.view, this.pool, web.accesses));
  }

  splitCost(web: Web): number {
    let cost = this.splitCosts.get(web);
    if (cost === undefined) this.splitCosts.set(web, (cost = splitCost(this.problem.view, web)));
    return cost;
  }

  place(web: Web, base: number): void {
    this.file.take(web.segments, base, web);
    this.bases[web.index] = base;
  }

  /** A web goes back to waiting, and a split interval goes through memory instead. */
  evict(owner: Web | SplitInterval): void {
    if (owner.kind === "split-interval") {
      this.file.release(owner.segments ?? [], 0, owner);
      owner.segments = undefined;
    } else {
      this.file.release(owner.segments, this.bases[owner.index], owner);
      this.bases[owner.index] = UNPLACED;
      this.evicted.push(owner);
    }
  }
}

/** The stretch that some accesses of one value cover. */
export function shapeOf({ events, subranges }: View, pool: RegisterPool, accesses: readonly number[]): Shape {
  const value = events.value(accesses[0]);
  let offset = value.width;
  let end = 0;
  let alignment = pool.bank.registerWidth;
  for (const access of accesses) {
    const first = subranges.offset(events.firstSubrange[access]);
    const last = subranges.offset(events.endSubrange[access] - 1) + value.subrangeWidth;
    offset = Math.min(offset, first);
    end = Math.max(end, last);
    alignment = Math.max(alignment, pool.alignment(last - first));
  }
  return { value, offset, end, alignment };
}

/** Whether a web lives in more than one block, or around a loop. */
export function isGlobal({ indexes }: View, { segments }: Web): boolean {
  if (segments.length === 0) return false;
  const block = indexes.blockOf(slotIndexAt(segments[0].start));
  const start = readPosition(indexes.entry[block]);
  const end = readPosition(indexes.exit[block] + 1);
  for (let at = 0; at < segments.length; at++)
    if (segments[at].start <= start || segments[at].end >= end) return true;
  return false;
}

/** Whether a terminator writes it. Nothing can be put after one, so it cannot be split. */
export function isPinned({ indexes, events }: View, web: Web): boolean {
  return web.accesses.some(
    (access) => indexes.isExit(events.accessIndexes[access]) && events.isWrite(access),
  );
}

/** A store and a reload, beside one copy. */
export const MEMORY_COST = 5;

/** A rough price for splitting a web, in instructions run. */
function splitCost(view: View, web: Web): number {
  if (isPinned(view, web)) return Infinity;
  const subrangeCount = (web.end - web.offset) / web.value.subrangeWidth;
  if (isGlobal(view, web)) return MEMORY_COST * web.weight * subrangeCount;
  return view.indexes.weightOf(view.events.accessIndexes[web.accesses[0]]) * (1 + subrangeCount);
}
