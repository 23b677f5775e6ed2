/**
 * Chooses what to spill, after Belady, and Braun and Hack.
 *
 * Invariant: at every position the subranges in registers fit in what the pool has left. Blocks are
 * walked in reverse postorder. A subrange that an instruction reads is reloaded just before it, unless
 * `prefetch.ts` has brought it in already, and `evictor.ts` makes the room.
 */
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { readPosition, writePosition } from "../analysis/slot-indexes.ts";
import { keepsStoppedLanes } from "../analysis/view.ts";
import { entrySnapshot } from "./block-entry.ts";
import { Evictor } from "./evictor.ts";
import { NEVER } from "./next-use.ts";
import { NO_ACCESS, type Arrival, type SpillFacts, type SpillPlan } from "./plan.ts";
import { Prefetcher } from "./prefetch.ts";
import { reconcile } from "./reconcile.ts";
import { isInRegister, Residence, type Residency, type Snapshot } from "./residency.ts";

export function planSpills(facts: SpillFacts): SpillPlan {
  const { cfg, blockOrder, liveIn } = facts.view;
  const walk = new EvictionWalk(facts);
  const arrivals = liveIn.map((): Arrival[] => []);
  const entries = liveIn.map((): Snapshot => []);
  for (const block of blockOrder) {
    entries[block] = entrySnapshot(facts, block, arrivals[block]);
    walk.block(block, entries[block]);
    for (const successor of cfg.successors[block]) {
      arrivals[successor].push({ from: block, snapshot: walk.residency.snapshot(liveIn[successor]) });
    }
  }
  reconcile(facts, { entries, arrivals }, walk.plan);
  return walk.plan;
}

class EvictionWalk {
  readonly plan: SpillPlan = {
    reloads: [],
    evictions: [],
    storedAtWrites: new Set(),
    deferredWrites: new Set(),
    stale: [],
  };
  readonly residency: Residency;
  private readonly nextRead: Int32Array;
  private readonly evictor: Evictor;
  private readonly prefetcher: Prefetcher | undefined;

  constructor(private readonly facts: SpillFacts) {
    this.evictor = new Evictor(facts, this.plan.evictions);
    this.residency = this.evictor.residency;
    this.nextRead = this.evictor.nextRead;
    this.prefetcher = facts.clock && new Prefetcher(facts, facts.clock, this.evictor);
  }

  block(block: number, snapshot: Snapshot): void {
    const { cfg, indexes, liveIn, divergence } = this.facts.view;
    const entry = indexes.entry[block];
    const exit = indexes.exit[block];
    this.residency.restore(liveIn[block], snapshot);
    liveIn[block].forEach((subrange, index) => {
      this.nextRead[subrange] = entry + this.facts.nextUses.onEntry[block][index];
    });

    let isStale = cfg.predecessors[block].some((each) => indexes.maskChanges.has(indexes.exit[each]));
    for (let slotIndex = entry; slotIndex <= exit; slotIndex++) {
      const takesCode = slotIndex > entry && !(divergence.isRegular && divergence.sealed.has(block));
      if (isStale && takesCode) {
        for (const subrange of this.residency.residents.members)
          this.plan.stale.push({ slotIndex, subrange, access: NO_ACCESS });
        isStale = false;
      }
      const earlyWidth = this.read(slotIndex);
      if (takesCode) this.evictor.makeRoom(slotIndex, readPosition(slotIndex), earlyWidth);
      if (takesCode) this.prefetcher?.advance(slotIndex, earlyWidth);
      this.release(slotIndex, EventKind.Read);
      this.write(slotIndex);
      if (takesCode) this.evictor.makeRoom(slotIndex, writePosition(slotIndex), 0);
      this.release(slotIndex, EventKind.Write);
      isStale ||= indexes.maskChanges.has(slotIndex);
    }
  }

  /** Brings in what the instruction reads. Gives the width that its early writes need besides. */
  private read(slotIndex: number): number {
    const { events, subranges } = this.facts.view;
    const { residency } = this;
    let earlyWidth = 0;
    for (let event = events.first[slotIndex], end = events.first[slotIndex + 1]; event < end; event++) {
      const subrange = events.subranges[event];
      const kind = events.kinds[event];
      if (kind === EventKind.Read && keepsStoppedLanes(this.facts.view, event)) {
        if (events.has(event, AccessFlag.Early)) this.need(event, readPosition(slotIndex));
        else this.nextRead[subrange] = this.facts.nextUses.afterEvent[event];
      } else if (kind === EventKind.Read) {
        this.bringIn(slotIndex, subrange, events.accesses[event]);
        this.need(event, readPosition(slotIndex));
      } else if (kind === EventKind.Write && events.has(event, AccessFlag.Early)) {
        if (!isInRegister(residency.of(subrange))) earlyWidth += subranges.width(subrange);
      }
    }
    return earlyWidth;
  }

  private bringIn(reader: number, subrange: number, access: number): void {
    const { prefetched } = this.evictor;
    const slotIndex = this.residency.of(subrange) === Residence.Spilled ? reader : prefetched.get(subrange);
    if (slotIndex === undefined) return;
    prefetched.delete(subrange);
    this.plan.reloads.push({ slotIndex, subrange, access });
    this.residency.set(subrange, Residence.Clean);
  }

  private write(slotIndex: number): void {
    const { view, remats, curve } = this.facts;
    const { events, subranges } = view;
    const { residency } = this;
    for (let event = events.first[slotIndex], end = events.first[slotIndex + 1]; event < end; event++) {
      const subrange = events.subranges[event];
      const kind = events.kinds[event];
      if (kind === EventKind.Undefine) residency.set(subrange, Residence.Absent);
      if (kind !== EventKind.Write) continue;
      this.need(event, writePosition(slotIndex));
      this.evictor.readyAt[subrange] = this.facts.clock?.finished[slotIndex] ?? 0;
      if (!remats[subrange]) residency.set(subrange, Residence.Dirty);
      else if (
        residency.residents.pressure() + subranges.width(subrange) <=
        curve.limit[writePosition(slotIndex)]
      ) {
        residency.set(subrange, Residence.Clean);
      } else {
        this.plan.deferredWrites.add(events.accesses[event]);
        residency.set(subrange, Residence.Spilled);
      }
    }
  }

  private need(event: number, position: number): void {
    const subrange = this.facts.view.events.subranges[event];
    this.evictor.neededAt[subrange] = position;
    this.nextRead[subrange] = this.facts.nextUses.afterEvent[event];
  }

  /** Frees the registers of the subranges that the instruction reads or writes for the last time. */
  private release(slotIndex: number, kind: EventKind): void {
    const { events } = this.facts.view;
    for (let event = events.first[slotIndex], end = events.first[slotIndex + 1]; event < end; event++) {
      const subrange = events.subranges[event];
      if (events.kinds[event] === kind && this.nextRead[subrange] >= NEVER)
        this.residency.set(subrange, Residence.Absent);
    }
  }
}
