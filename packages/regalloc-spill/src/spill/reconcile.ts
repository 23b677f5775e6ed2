/**
 * Makes every edge deliver what its target expects. Edges are never split, because code on a skip
 * edge would run in no lane: stores and reloads go before the predecessor's terminators, or the
 * reload goes after the target's prologue.
 */
import { readPosition } from "../analysis/slot-indexes.ts";
import { NO_ACCESS, type Arrival, type SpillFacts, type SpillPlan } from "./plan.ts";
import { isInMemory, isInRegister, Residence, type Snapshot } from "./residency.ts";

export interface Boundaries {
  readonly entries: readonly Snapshot[];
  readonly arrivals: readonly (readonly Arrival[])[];
}

export function reconcile(facts: SpillFacts, { entries, arrivals }: Boundaries, plan: SpillPlan): void {
  const { blockOrder, indexes, liveIn, divergence, subranges } = facts.view;
  const exits = new ExitRoom(facts, { entries, arrivals });

  for (const block of blockOrder) {
    liveIn[block].forEach((subrange, index) => {
      let expected = entries[block][index];
      const lacking = isInRegister(expected) ? sources(arrivals[block], index, Residence.Spilled) : [];
      if (lacking.length === 1 && exits.claim(lacking[0], subranges.width(subrange))) {
        plan.reloads.push({ slotIndex: indexes.exit[lacking[0]], subrange, access: NO_ACCESS });
      } else if (lacking.length > 0) {
        plan.reloads.push({ slotIndex: indexes.entry[block] + 1, subrange, access: NO_ACCESS });
        expected = Residence.Spilled;
      }
      if (!isInMemory(expected) || facts.remats[subrange]) return;
      for (const from of sources(arrivals[block], index, Residence.Dirty)) {
        if (divergence.sealed.has(from)) plan.storedAtWrites.add(subrange);
        else plan.evictions.push({ slotIndex: indexes.exit[from], subrange, access: NO_ACCESS });
      }
    });
  }
}

function sources(arrivals: readonly Arrival[], index: number, residence: Residence): number[] {
  const found: number[] = [];
  for (const { from, snapshot } of arrivals) if (snapshot[index] === residence) found.push(from);
  return found;
}

/** How many units are free for reloads at the end of each block. Worked out only where it is asked. */
class ExitRoom {
  private readonly room = new Map<number, number>();

  constructor(
    private readonly facts: SpillFacts,
    private readonly boundaries: Boundaries,
  ) {}

  claim(block: number, width: number): boolean {
    const room = this.room.get(block) ?? this.measure(block);
    this.room.set(block, room < width ? room : room - width);
    return room >= width;
  }

  private measure(block: number): number {
    const { cfg, indexes, events, subranges, liveIn, divergence } = this.facts.view;
    const { entries, arrivals } = this.boundaries;
    if (divergence.sealed.has(block)) return 0;
    const exit = indexes.exit[block];
    const held = new Set<number>();
    for (let event = events.first[exit]; event < events.first[exit + 1]; event++)
      held.add(events.subranges[event]);
    for (const successor of cfg.successors[block]) {
      const arrival = arrivals[successor].find(({ from }) => from === block);
      arrival?.snapshot.forEach((residence, index) => {
        if (isInRegister(residence) && isInRegister(entries[successor][index]))
          held.add(liveIn[successor][index]);
      });
    }
    let room = this.facts.curve.limit[readPosition(exit)];
    for (const subrange of held) room -= subranges.width(subrange);
    return room;
  }
}
