/**
 * Starts reloads early, so that other work hides them.
 *
 * A window slides over the block, one reload's latency ahead of the walk, and what is read inside it comes in now.
 * Free registers are always used for that. Others are taken only from values that are needed much later, and only up
 * to a share of the pool, since each costs a reload of its own. A subrange that loses its register again before it is
 * read was never reloaded at all.
 */
import { readPosition } from "../analysis/slot-indexes.ts";
import type { Clock } from "./clock.ts";
import { NONE, type Evictor } from "./evictor.ts";
import type { SpillFacts } from "./plan.ts";
import { Residence } from "./residency.ts";
import { neighboursOf } from "./transfers.ts";

/** Early reloads evict nothing once they hold one part in this many of the pool. */
const SHARE = 12;
/** A victim must be needed this many times later than what takes its place. */
const LATER = 2;
/** A neighbour shares a reload if it is read within this many instructions. */
const NEAR = 48;

export class Prefetcher {
  constructor(
    private readonly facts: SpillFacts,
    private readonly clock: Clock,
    private readonly evictor: Evictor,
  ) {}

  /** Adds the reloads that cannot wait until after this instruction, which needs `reserved` units more. */
  advance(slotIndex: number, reserved: number): void {
    const { indexes, events } = this.facts.view;
    const { reached, reloadLatency } = this.clock;
    const { evictor } = this;
    const { residency, nextRead, prefetched } = evictor;
    const exit = indexes.exit[indexes.blockOf(slotIndex)];
    const horizon = reached[slotIndex + 1] + reloadLatency;
    for (
      evictor.ahead = Math.max(evictor.ahead, slotIndex);
      evictor.ahead <= exit && reached[evictor.ahead] <= horizon;
      evictor.ahead++
    ) {
      for (let event = events.first[evictor.ahead]; event < events.first[evictor.ahead + 1]; event++) {
        const subrange = events.subranges[event];
        if (!this.isInMemory(subrange) || nextRead[subrange] !== evictor.ahead) continue;
        const group = neighboursOf(this.facts.view, subrange, this.facts.mergedWidths.at(0) ?? 0).filter(
          (each) => this.isInMemory(each) && nextRead[each] <= Math.min(exit, evictor.ahead + NEAR),
        );
        if (!this.makeRoom(slotIndex, this.widthOf(group), reserved)) return;
        for (const each of group) {
          residency.set(each, Residence.Clean);
          prefetched.set(each, slotIndex);
        }
      }
    }
  }

  private isInMemory(subrange: number): boolean {
    return this.evictor.residency.of(subrange) === Residence.Spilled && !this.facts.remats[subrange];
  }

  private widthOf(subranges: Iterable<number>): number {
    let width = 0;
    for (const subrange of subranges) width += this.facts.view.subranges.width(subrange);
    return width;
  }

  private makeRoom(slotIndex: number, width: number, reserved: number): boolean {
    const { evictor } = this;
    const position = readPosition(slotIndex);
    while (evictor.room(position) < width + reserved) {
      if (this.widthOf(evictor.prefetched.keys()) + width > this.facts.curve.limit[position] / SHARE)
        return false;
      const victim = evictor.victim(slotIndex, position);
      if (victim === NONE || evictor.isInFlight(victim, slotIndex)) return false;
      if (evictor.nextRead[victim] - slotIndex <= LATER * (evictor.ahead - slotIndex)) return false;
      evictor.evict(victim, slotIndex, position);
    }
    return true;
  }
}
