/**
 * Chooses what to spill, after Belady, and Braun and Hack.
 *
 * Invariant: at every position the subranges in registers fit in what the pool has left. Blocks are
 * walked in reverse postorder. A subrange that an instruction reads is reloaded just before it, and room is
 * made by evicting the subrange whose absence is longest for what it costs.
 */
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { readPosition, writePosition } from "../analysis/slot-indexes.ts";
import { keepsStoppedLanes } from "../analysis/view.ts";
import { entrySnapshot, evictionAppeal } from "./block-entry.ts";
import { NEVER } from "./next-use.ts";
import { PAIRING_WINDOW, partnerOf } from "./pairs.ts";
import { NO_ACCESS, type Arrival, type SpillFacts, type SpillPlan } from "./plan.ts";
import { reconcile } from "./reconcile.ts";
import { isInRegister, Residence, Residency, type Snapshot } from "./residency.ts";

const NONE = -1;
/** With fewer registers than this, one that is filled early would soon be needed for something else. */
const ROOMY = 24;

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
  /** For each subrange, the slot index of its next read. */
  private readonly nextRead: Int32Array;
  /** For each subrange, the position at which it must be in a register. */
  private readonly neededAt: Int32Array;

  constructor(private readonly facts: SpillFacts) {
    const { subranges } = facts.view;
    this.residency = new Residency(subranges);
    this.nextRead = new Int32Array(subranges.count);
    this.neededAt = new Int32Array(subranges.count).fill(NONE);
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
      if (takesCode) this.makeRoom(slotIndex, readPosition(slotIndex), earlyWidth);
      this.release(slotIndex, EventKind.Read);
      this.write(slotIndex);
      if (takesCode) this.makeRoom(slotIndex, writePosition(slotIndex), 0);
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
        if (residency.of(subrange) === Residence.Spilled)
          this.reload(slotIndex, subrange, events.accesses[event]);
        this.need(event, readPosition(slotIndex));
      } else if (kind === EventKind.Write && events.has(event, AccessFlag.Early)) {
        if (!isInRegister(residency.of(subrange))) earlyWidth += subranges.width(subrange);
      }
    }
    return earlyWidth;
  }

  private reload(slotIndex: number, subrange: number, access: number): void {
    const { view, curve } = this.facts;
    const partner = view.divergence.isRegular ? partnerOf(this.facts, subrange) : undefined;
    const joins =
      partner !== undefined &&
      this.residency.of(partner) === Residence.Spilled &&
      this.nextRead[partner] <=
        Math.min(slotIndex + PAIRING_WINDOW, view.indexes.exit[view.indexes.blockOf(slotIndex)]) &&
      curve.limit[readPosition(slotIndex)] > ROOMY * view.subranges.width(subrange);
    for (const each of joins ? [subrange, partner] : [subrange]) {
      this.plan.reloads.push({ slotIndex, subrange: each, access });
      this.residency.set(each, Residence.Clean);
    }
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
    this.neededAt[subrange] = position;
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

  /** If the instruction's own operands do not fit, this gives up: assignment will say what is short. */
  private makeRoom(slotIndex: number, position: number, extraWidth: number): void {
    const { residency } = this;
    while (residency.residents.pressure() + extraWidth > this.facts.curve.limit[position]) {
      const subrange = this.victim(slotIndex, position);
      if (subrange === NONE) return;
      if (residency.of(subrange) === Residence.Dirty)
        this.plan.evictions.push({ slotIndex, subrange, access: NO_ACCESS });
      residency.set(subrange, Residence.Spilled);
    }
  }

  private victim(slotIndex: number, position: number): number {
    const { remats, unspillable } = this.facts;
    let best = NONE;
    let bestAppeal = -1;
    for (const subrange of this.residency.residents.members) {
      const appeal = evictionAppeal(
        this.nextRead[subrange] - slotIndex,
        this.residency.of(subrange),
        remats[subrange] !== undefined,
      );
      if (appeal <= bestAppeal || this.neededAt[subrange] === position || unspillable.has(subrange)) continue;
      best = subrange;
      bestAppeal = appeal;
    }
    return best;
  }
}
