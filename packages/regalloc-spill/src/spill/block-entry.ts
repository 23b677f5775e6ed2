/**
 * Which subranges are in registers when a block begins. Any answer is right, since `reconcile` mends
 * the edges; these answers keep the mending cheap and out of loops.
 */
import type { Loop } from "@wavesmith/mir-core";
import { excess } from "@wavesmith/mir-core/internal";
import { EventKind } from "../analysis/events.ts";
import { readPosition, writePosition } from "../analysis/slot-indexes.ts";
import { LOOP_EXIT_DISTANCE } from "./next-use.ts";
import type { Arrival, SpillFacts } from "./plan.ts";
import { isInRegister, Residence, type Snapshot } from "./residency.ts";

/** `arrivals` are those of the predecessors that have been walked. */
export function entrySnapshot(facts: SpillFacts, block: number, arrivals: readonly Arrival[]): Snapshot {
  const { view, curve } = facts;
  const snapshot = view.liveIn[block].map((_, index) => meet(arrivals, index));
  if (view.divergence.sealed.has(block) && arrivals.length < view.cfg.predecessors[block].length) {
    // No reload may go in this block, so it must not expect what a later predecessor may lack.
    keepNearest(facts, block, snapshot, [...snapshot.keys()], 0);
    return snapshot;
  }
  const loop = view.loops.innermost[block];
  if (loop?.header === block) prepareForLoop(facts, loop, snapshot);
  else if (arrivals.length > 1) keepUnstored(facts, block, arrivals, snapshot);

  const entry = view.indexes.entry[block];
  const room = Math.min(curve.limit[readPosition(entry)], curve.limit[writePosition(entry)]);
  keepNearest(facts, block, snapshot, [...snapshot.keys()], room);
  return snapshot;
}

/** A subrange stays in a register only if it arrives in one on every edge that brings a value. */
function meet(arrivals: readonly Arrival[], index: number): Residence {
  let met: Residence = Residence.Absent;
  for (const { snapshot } of arrivals) {
    const residence = snapshot[index];
    if (residence === Residence.Spilled) return residence;
    if (residence === Residence.Dirty || met === Residence.Absent) met = residence;
  }
  return met === Residence.Absent ? Residence.Dirty : met;
}

/**
 * What only one edge brings in memory, and another has not stored, is reloaded on the first instead of being stored on
 * the second. The reload would have come anyway, if the value is read soon.
 */
function keepUnstored(
  { view, nextUses, remats }: SpillFacts,
  block: number,
  arrivals: readonly Arrival[],
  snapshot: Snapshot,
): void {
  const { cfg, divergence, liveIn } = view;
  if (!divergence.isRegular || divergence.sealed.has(block)) return;
  liveIn[block].forEach((subrange, index) => {
    if (
      snapshot[index] !== Residence.Spilled ||
      remats[subrange] ||
      nextUses.onEntry[block][index] >= LOOP_EXIT_DISTANCE
    )
      return;
    const lacking = arrivals.filter((each) => each.snapshot[index] === Residence.Spilled);
    const canReload =
      lacking.length === 1 &&
      cfg.successors[lacking[0].from].length === 1 &&
      !divergence.sealed.has(lacking[0].from);
    if (canReload && arrivals.some((each) => each.snapshot[index] === Residence.Dirty))
      snapshot[index] = Residence.Dirty;
  });
}

/** What the loop reads comes into registers ahead of it; the rest keeps only the room left over. */
function prepareForLoop(facts: SpillFacts, loop: Loop, snapshot: Snapshot): void {
  const { subranges, liveIn } = facts.view;
  const { read, written, shortage } = summarize(facts, loop);
  const passing: number[] = [];
  let passingWidth = 0;
  liveIn[loop.header].forEach((subrange, index) => {
    if (read.has(subrange) || written.has(subrange)) return;
    passing.push(index);
    passingWidth += subranges.width(subrange);
  });
  keepNearest(facts, loop.header, snapshot, passing, passingWidth - shortage);

  const spillsInside = shortage > passingWidth;
  liveIn[loop.header].forEach((subrange, index) => {
    if (read.has(subrange) && snapshot[index] === Residence.Spilled) snapshot[index] = Residence.Clean;
    if (snapshot[index] === Residence.Spilled) return;
    // An invariant that may lose its register is stored ahead of the loop. If it never does, the store is dropped.
    if (written.has(subrange)) snapshot[index] = Residence.Dirty;
    else if (spillsInside && !facts.unspillable.has(subrange)) snapshot[index] = Residence.Clean;
  });
}

interface LoopSummary {
  readonly read: Set<number>;
  readonly written: Set<number>;
  /** The most units that it would be short of if nothing were spilled. */
  readonly shortage: number;
}

function summarize({ view: { indexes, events }, curve, crossesBlocks }: SpillFacts, loop: Loop): LoopSummary {
  const read = new Set<number>();
  const written = new Set<number>();
  let shortage = -Infinity;
  for (const block of loop.blocks) {
    const first = indexes.entry[block];
    const end = indexes.exit[block] + 1;
    shortage = Math.max(shortage, excess(curve, readPosition(first), readPosition(end)));
    for (let event = events.first[first]; event < events.first[end]; event++) {
      const subrange = events.subranges[event];
      if (!crossesBlocks[subrange]) continue;
      if (events.kinds[event] === EventKind.Read) read.add(subrange);
      else if (events.kinds[event] === EventKind.Write) written.add(subrange);
    }
  }
  return { read, written, shortage };
}

/** Spills those of the given live-ins that are needed last, until the rest fit in `room`. */
function keepNearest(
  facts: SpillFacts,
  block: number,
  snapshot: Snapshot,
  among: number[],
  room: number,
): void {
  const { view, nextUses, remats, unspillable } = facts;
  const liveIn = view.liveIn[block];
  const distances = nextUses.onEntry[block];
  const residents = among.filter((index) => isInRegister(snapshot[index]));
  let load = residents.reduce((sum, index) => sum + view.subranges.width(liveIn[index]), 0);
  if (load <= room) return;

  const appeal = (index: number): number =>
    evictionAppeal(distances[index], snapshot[index], remats[liveIn[index]] !== undefined);
  for (const index of residents.sort((a, b) => appeal(b) - appeal(a))) {
    if (load <= room) return;
    if (unspillable.has(liveIn[index])) continue;
    snapshot[index] = Residence.Spilled;
    load -= view.subranges.width(liveIn[index]);
  }
}

/** How many times cheaper than a store and a reload it is to compute a value again, or only to reload it. */
const REMAT_BARGAIN = 8;
const CLEAN_BARGAIN = 2;

/** The time for which an eviction frees a register, for each unit of its cost. */
export function evictionAppeal(distance: number, residence: Residence, isRematerializable: boolean): number {
  return distance * (isRematerializable ? REMAT_BARGAIN : residence === Residence.Clean ? CLEAN_BARGAIN : 1);
}
