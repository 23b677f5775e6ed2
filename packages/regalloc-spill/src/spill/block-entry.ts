/**
 * Which atoms are in registers when a block begins. Any answer is right, since `reconcile` mends
 * the edges; these answers keep the mending cheap and out of loops.
 */
import type { Loop } from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import { excess } from "../analysis/pressure.ts";
import { readPosition, writePosition } from "../analysis/steps.ts";
import type { Arrival, SpillFacts } from "./plan.ts";
import { isInRegister, Residence, type Snapshot } from "./residency.ts";

/** `arrivals` are those of the predecessors that have been walked. */
export function entrySnapshot(facts: SpillFacts, block: number, arrivals: readonly Arrival[]): Snapshot {
  const { view, pressure } = facts;
  const snapshot = view.liveIn[block].map((_, index) => meet(arrivals, index));
  if (view.divergence.sealed.has(block) && arrivals.length < view.cfg.predecessors[block].length) {
    // No reload may go in this block, so it must not expect what a later predecessor may lack.
    keepNearest(facts, block, snapshot, [...snapshot.keys()], 0);
    return snapshot;
  }
  const loop = view.loops.innermost[block];
  if (loop?.header === block) prepareForLoop(facts, loop, snapshot);

  const entry = view.steps.entry[block];
  const room = Math.min(pressure.supply[readPosition(entry)], pressure.supply[writePosition(entry)]);
  keepNearest(facts, block, snapshot, [...snapshot.keys()], room);
  return snapshot;
}

/** An atom stays in a register only if it arrives in one on every edge that brings a value. */
function meet(arrivals: readonly Arrival[], index: number): Residence {
  let met: Residence = Residence.Absent;
  for (const { snapshot } of arrivals) {
    const residence = snapshot[index];
    if (residence === Residence.Spilled) return residence;
    if (residence === Residence.Dirty || met === Residence.Absent) met = residence;
  }
  return met === Residence.Absent ? Residence.Dirty : met;
}

/** What the loop reads comes into registers ahead of it; the rest keeps only the room left over. */
function prepareForLoop(facts: SpillFacts, loop: Loop, snapshot: Snapshot): void {
  const { atoms, liveIn } = facts.view;
  const { read, written, shortage } = summarize(facts, loop);
  const passing: number[] = [];
  let passingWidth = 0;
  liveIn[loop.header].forEach((atom, index) => {
    if (read.has(atom) || written.has(atom)) return;
    passing.push(index);
    passingWidth += atoms.width(atom);
  });
  keepNearest(facts, loop.header, snapshot, passing, passingWidth - shortage);

  const spillsInside = shortage > passingWidth;
  liveIn[loop.header].forEach((atom, index) => {
    if (read.has(atom) && snapshot[index] === Residence.Spilled) snapshot[index] = Residence.Clean;
    if (snapshot[index] === Residence.Spilled) return;
    // An invariant that may lose its register is stored ahead of the loop. If it never does, the store is dropped.
    if (written.has(atom)) snapshot[index] = Residence.Dirty;
    else if (spillsInside && !facts.unspillable.has(atom)) snapshot[index] = Residence.Clean;
  });
}

interface LoopSummary {
  readonly read: Set<number>;
  readonly written: Set<number>;
  /** The most units that it would be short of if nothing were spilled. */
  readonly shortage: number;
}

function summarize(
  { view: { steps, events }, pressure, crossesBlocks }: SpillFacts,
  loop: Loop,
): LoopSummary {
  const read = new Set<number>();
  const written = new Set<number>();
  let shortage = -Infinity;
  for (const block of loop.blocks) {
    const first = steps.entry[block];
    const end = steps.exit[block] + 1;
    shortage = Math.max(shortage, excess(pressure, readPosition(first), readPosition(end)));
    for (let event = events.first[first]; event < events.first[end]; event++) {
      const atom = events.atoms[event];
      if (!crossesBlocks[atom]) continue;
      if (events.kinds[event] === EventKind.Read) read.add(atom);
      else if (events.kinds[event] === EventKind.Write) written.add(atom);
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
  const { view, nextUses, recipes, unspillable } = facts;
  const liveIn = view.liveIn[block];
  const distances = nextUses.onEntry[block];
  const residents = among.filter((index) => isInRegister(snapshot[index]));
  let load = residents.reduce((sum, index) => sum + view.atoms.width(liveIn[index]), 0);
  if (load <= room) return;

  const appeal = (index: number): number =>
    evictionAppeal(distances[index], snapshot[index], recipes[liveIn[index]] !== undefined);
  for (const index of residents.sort((a, b) => appeal(b) - appeal(a))) {
    if (load <= room) return;
    if (unspillable.has(liveIn[index])) continue;
    snapshot[index] = Residence.Spilled;
    load -= view.atoms.width(liveIn[index]);
  }
}

/** How many times cheaper than a store and a reload it is to compute a value again, or only to reload it. */
const RECIPE_BARGAIN = 8;
const CLEAN_BARGAIN = 2;

/** The time for which an eviction frees a register, for each unit of its cost. */
export function evictionAppeal(distance: number, residence: Residence, hasRecipe: boolean): number {
  return distance * (hasRecipe ? RECIPE_BARGAIN : residence === Residence.Clean ? CLEAN_BARGAIN : 1);
}
