/**
 * Splits a web that fits in no one register. This always succeeds if each instruction's own operands
 * fit in the pool.
 *
 * Each use, an instruction that reads or writes the web, gets a register of its own. Between two uses each
 * subrange has a split interval, which lies in free registers inside a block, and in memory between
 * blocks or where no register is free. A use may evict whole webs, which are split in turn, and split
 * intervals, which then go to memory. A use yields only to others of the same instruction, so the process ends.
 */
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { readPosition, writePosition } from "../analysis/slot-indexes.ts";
import { keepsStoppedLanes } from "../analysis/view.ts";
import type { Web } from "../analysis/webs.ts";
import {
  MEMORY_COST,
  shapeOf,
  UNPLACED,
  type Assignment,
  type SplitInterval,
  type UsePoint,
} from "./assignment.ts";
import { FIXED, type Stretch } from "./register-file.ts";
import { crossesMaskChange, departure, findSplitSegments } from "./split-intervals.ts";

export function split(assignment: Assignment, web: Web): void {
  const uses = cutAtUses(assignment, web);
  assignment.usesOfWeb.set(web, uses);
  for (const use of uses) {
    const arriving = use.intervals.filter(({ to }) => to === use);
    const base = cheapestFreeBase(assignment, use, arriving) ?? evictFor(assignment, use);
    const neighbours = assignment.usesAt.get(use.slotIndex) ?? [];
    assignment.usesAt.set(use.slotIndex, [...neighbours, use]);
    if (base === undefined) repack(assignment, [...neighbours, use]);
    else occupy(assignment, use, base);
    if (assignment.stuckAt !== undefined) return;

    for (const interval of arriving) {
      interval.segments =
        interval.from && findSplitSegments(assignment, interval.subrange, interval.from, use);
      assignment.file.take(interval.segments?.filter(({ start, end }) => start < end) ?? [], 0, interval);
    }
  }
}

function cutAtUses(assignment: Assignment, web: Web): UsePoint[] {
  const { view } = assignment.problem;
  const { indexes, events } = view;
  const uses: UsePoint[] = [];
  const visited = new Map<number, UsePoint>();

  for (let first = 0; first < web.accesses.length;) {
    const slotIndex = events.accessIndexes[web.accesses[first]];
    const accesses: number[] = [];
    while (events.accessIndexes[web.accesses[first]] === slotIndex) accesses.push(web.accesses[first++]);
    const previous = uses.at(-1);
    if (previous && indexes.blockOf(previous.slotIndex) !== indexes.blockOf(slotIndex)) visited.clear();

    const { reads, writes, claim } = effectsAt(assignment, web, slotIndex);
    const shape = shapeOf(view, assignment.pool, accesses);
    const use: UsePoint = {
      kind: "use",
      web,
      slotIndex,
      accesses,
      shape,
      claim,
      intervals: [],
      base: UNPLACED,
    };
    for (const subrange of reads) {
      const from = visited.get(subrange);
      const interval: SplitInterval = {
        kind: "split-interval",
        subrange,
        from,
        to: use,
        segments: undefined,
      };
      use.intervals.push(interval);
      from?.intervals.push(interval);
    }
    for (const subrange of [...reads, ...writes]) visited.set(subrange, use);
    uses.push(use);
  }
  return uses;
}

interface Effects {
  readonly reads: Set<number>;
  readonly writes: Set<number>;
  readonly claim: Stretch[];
}

/** The subranges of a web whose values an instruction takes in or passes on, and the places that it needs. */
export function effectsAt({ problem: { view, webs } }: Assignment, web: Web, slotIndex: number): Effects {
  const { events, subranges } = view;
  const effects: Effects = { reads: new Set(), writes: new Set(), claim: [] };
  for (let event = events.first[slotIndex]; event < events.first[slotIndex + 1]; event++) {
    if (webs.ofAccess[events.accesses[event]] !== web) continue;
    const subrange = events.subranges[event];
    const kind = events.kinds[event];
    const offset = subranges.offset(subrange);
    const width = subranges.width(subrange);
    if (kind === EventKind.Read && !keepsStoppedLanes(view, event)) {
      if (webs.carriesValue[event]) effects.reads.add(subrange);
      else if (!events.hasEarlyWrite(slotIndex)) continue;
      effects.claim.push({ offset, width, start: readPosition(slotIndex), end: writePosition(slotIndex) });
    } else if (kind === EventKind.Write) {
      const start = events.has(event, AccessFlag.Early) ? readPosition(slotIndex) : writePosition(slotIndex);
      if (webs.carriesValue[event]) effects.writes.add(subrange);
      effects.claim.push({ offset, width, start, end: readPosition(slotIndex + 1) });
    }
  }
  return effects;
}

/** The free base that is cheapest to reach, and of those the one that stays free longest. */
function cheapestFreeBase(
  assignment: Assignment,
  use: UsePoint,
  arriving: readonly SplitInterval[],
): number | undefined {
  const candidates = assignment.table.of(use.shape);
  const intervals = arriving.filter(({ from }) => from && !crossesMaskChange(assignment, from, use));
  const current = intervals.at(0)?.from?.base;
  const fits = (base: number): boolean => assignment.file.fits(use.claim, base);
  if (
    current !== undefined &&
    candidates.allows(current) &&
    fits(current) &&
    arrivalCost(assignment, intervals, current) === 0
  ) {
    return current;
  }

  const horizon = readPosition(assignment.usesOfWeb.get(use.web)?.at(-1)?.slotIndex ?? use.slotIndex);
  const { offset, end } = use.shape;
  let best: number | undefined;
  let bestCost = Infinity;
  let bestUntil = 0;
  for (const base of candidates.bases) {
    if (!fits(base) || !candidates.allows(base)) continue;
    const cost = arrivalCost(assignment, intervals, base);
    const until = Math.min(
      assignment.file.freeUntil(base + offset, end - offset, readPosition(use.slotIndex + 1)),
      horizon,
    );
    if (cost < bestCost || (cost === bestCost && until > bestUntil)) {
      best = base;
      bestCost = cost;
      bestUntil = until;
    }
  }
  return best;
}

function arrivalCost(
  { file, problem }: Assignment,
  intervals: readonly SplitInterval[],
  base: number,
): number {
  const { subranges } = problem.view;
  let cost = 0;
  for (const { subrange, from, to } of intervals) {
    const offset = subranges.offset(subrange);
    const width = subranges.width(subrange);
    const goal = readPosition(to.slotIndex);
    const isFreeFrom = (start: number): boolean => file.freeUntil(base + offset, width, start) >= goal;
    if (from?.base === base && isFreeFrom(departure(from, offset))) continue;
    cost += isFreeFrom(goal - 1) ? 1 : MEMORY_COST;
  }
  return cost;
}

/** Clears the base whose holders are cheapest to turn out. */
function evictFor(assignment: Assignment, use: UsePoint): number | undefined {
  let best: number | undefined;
  let bestCost = Infinity;
  for (const base of assignment.table.of(use.shape).all()) {
    const cost = evictionCost(assignment, use.claim, base);
    if (cost < bestCost) {
      best = base;
      bestCost = cost;
    }
  }
  if (best !== undefined) clear(assignment, use.claim, best);
  return best;
}

/** The price of turning out whatever stands in a claim's way; infinite if something cannot go. */
export function evictionCost(assignment: Assignment, claim: readonly Stretch[], base: number): number {
  const { view } = assignment.problem;
  let cost = 0;
  for (const rival of assignment.file.rivals(claim, base)) {
    if (rival === FIXED || rival.kind === "use") return Infinity;
    cost +=
      rival.kind === "web"
        ? assignment.splitCost(rival)
        : MEMORY_COST * view.indexes.weightOf(rival.to.slotIndex);
  }
  return cost;
}

export function clear(assignment: Assignment, claim: readonly Stretch[], base: number): void {
  for (const rival of assignment.file.rivals(claim, base))
    if (rival !== FIXED && rival.kind !== "use") assignment.evict(rival);
}

/** The last resort: the uses at one instruction are packed afresh, the widest first, whatever it costs others. */
function repack(assignment: Assignment, uses: UsePoint[]): void {
  for (const use of uses) {
    if (use.base === UNPLACED) continue;
    assignment.file.release(use.claim, use.base, use);
    for (const interval of use.intervals) assignment.evict(interval);
  }
  const widthOf = ({ shape }: UsePoint): number => shape.end - shape.offset;
  for (const use of uses.toSorted((a, b) => widthOf(b) - widthOf(a))) {
    const base = assignment.table
      .of(use.shape)
      .all()
      .find((each) => evictionCost(assignment, use.claim, each) < Infinity);
    if (base === undefined) {
      assignment.stuckAt = use.slotIndex;
      return;
    }
    clear(assignment, use.claim, base);
    occupy(assignment, use, base);
  }
}

function occupy(assignment: Assignment, use: UsePoint, base: number): void {
  assignment.file.take(use.claim, base, use);
  use.base = base;
}
