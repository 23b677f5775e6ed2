/**
 * Chooses what to spill, after Belady, and Braun and Hack.
 *
 * Invariant: at every position the atoms in registers fit in what the pool has left. Blocks are
 * walked in reverse postorder. An atom that a step reads is reloaded just before it, and room is
 * made by evicting the atom whose absence is longest for what it costs.
 */
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { readPosition, writePosition } from "../analysis/steps.ts";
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
  /** For each atom, the step of its next read. */
  private readonly nextRead: Int32Array;
  /** For each atom, the position at which it must be in a register. */
  private readonly neededAt: Int32Array;

  constructor(private readonly facts: SpillFacts) {
    const { atoms } = facts.view;
    this.residency = new Residency(atoms);
    this.nextRead = new Int32Array(atoms.count);
    this.neededAt = new Int32Array(atoms.count).fill(NONE);
  }

  block(block: number, snapshot: Snapshot): void {
    const { cfg, steps, liveIn, divergence } = this.facts.view;
    const entry = steps.entry[block];
    const exit = steps.exit[block];
    this.residency.restore(liveIn[block], snapshot);
    liveIn[block].forEach((atom, index) => {
      this.nextRead[atom] = entry + this.facts.nextUses.onEntry[block][index];
    });

    let isStale = cfg.predecessors[block].some((each) => steps.maskChanges.has(steps.exit[each]));
    for (let step = entry; step <= exit; step++) {
      const takesCode = step > entry && !(divergence.isRegular && divergence.sealed.has(block));
      if (isStale && takesCode) {
        for (const atom of this.residency.residents) this.plan.stale.push({ step, atom, access: NO_ACCESS });
        isStale = false;
      }
      const earlyWidth = this.read(step);
      if (takesCode) this.makeRoom(step, readPosition(step), earlyWidth);
      this.release(step, EventKind.Read);
      this.write(step);
      if (takesCode) this.makeRoom(step, writePosition(step), 0);
      this.release(step, EventKind.Write);
      isStale ||= steps.maskChanges.has(step);
    }
  }

  /** Brings in what the step reads. Gives the width that its early writes need besides. */
  private read(step: number): number {
    const { events, atoms } = this.facts.view;
    const { residency } = this;
    let earlyWidth = 0;
    for (let event = events.first[step], end = events.first[step + 1]; event < end; event++) {
      const atom = events.atoms[event];
      const kind = events.kinds[event];
      if (kind === EventKind.Read && keepsStoppedLanes(this.facts.view, event)) {
        if (events.has(event, AccessFlag.Early)) this.need(event, readPosition(step));
        else this.nextRead[atom] = this.facts.nextUses.afterEvent[event];
      } else if (kind === EventKind.Read) {
        if (residency.of(atom) === Residence.Spilled) this.reload(step, atom, events.accesses[event]);
        this.need(event, readPosition(step));
      } else if (kind === EventKind.Write && events.has(event, AccessFlag.Early)) {
        if (!isInRegister(residency.of(atom))) earlyWidth += atoms.width(atom);
      }
    }
    return earlyWidth;
  }

  private reload(step: number, atom: number, access: number): void {
    const { view, pressure } = this.facts;
    const partner = view.divergence.isRegular ? partnerOf(this.facts, atom) : undefined;
    const joins =
      partner !== undefined &&
      this.residency.of(partner) === Residence.Spilled &&
      this.nextRead[partner] <= Math.min(step + PAIRING_WINDOW, view.steps.exit[view.steps.blockOf(step)]) &&
      pressure.supply[readPosition(step)] > ROOMY * view.atoms.width(atom);
    for (const each of joins ? [atom, partner] : [atom]) {
      this.plan.reloads.push({ step, atom: each, access });
      this.residency.set(each, Residence.Clean);
    }
  }

  private write(step: number): void {
    const { view, recipes, pressure } = this.facts;
    const { events, atoms } = view;
    const { residency } = this;
    for (let event = events.first[step], end = events.first[step + 1]; event < end; event++) {
      const atom = events.atoms[event];
      const kind = events.kinds[event];
      if (kind === EventKind.Undefine) residency.set(atom, Residence.Absent);
      if (kind !== EventKind.Write) continue;
      this.need(event, writePosition(step));
      if (!recipes[atom]) residency.set(atom, Residence.Dirty);
      else if (residency.load + atoms.width(atom) <= pressure.supply[writePosition(step)]) {
        residency.set(atom, Residence.Clean);
      } else {
        this.plan.deferredWrites.add(events.accesses[event]);
        residency.set(atom, Residence.Spilled);
      }
    }
  }

  private need(event: number, position: number): void {
    const atom = this.facts.view.events.atoms[event];
    this.neededAt[atom] = position;
    this.nextRead[atom] = this.facts.nextUses.afterEvent[event];
  }

  /** Frees the registers of the atoms that the step reads or writes for the last time. */
  private release(step: number, kind: EventKind): void {
    const { events } = this.facts.view;
    for (let event = events.first[step], end = events.first[step + 1]; event < end; event++) {
      const atom = events.atoms[event];
      if (events.kinds[event] === kind && this.nextRead[atom] >= NEVER)
        this.residency.set(atom, Residence.Absent);
    }
  }

  /** If the step's own operands do not fit, this gives up: assignment will say what is short. */
  private makeRoom(step: number, position: number, extraWidth: number): void {
    const { residency } = this;
    while (residency.load + extraWidth > this.facts.pressure.supply[position]) {
      const atom = this.victim(step, position);
      if (atom === NONE) return;
      if (residency.of(atom) === Residence.Dirty) this.plan.evictions.push({ step, atom, access: NO_ACCESS });
      residency.set(atom, Residence.Spilled);
    }
  }

  private victim(step: number, position: number): number {
    const { recipes, unspillable } = this.facts;
    let best = NONE;
    let bestAppeal = -1;
    for (const atom of this.residency.residents) {
      const appeal = evictionAppeal(
        this.nextRead[atom] - step,
        this.residency.of(atom),
        recipes[atom] !== undefined,
      );
      if (appeal <= bestAppeal || this.neededAt[atom] === position || unspillable.has(atom)) continue;
      best = atom;
      bestAppeal = appeal;
    }
    return best;
  }
}
