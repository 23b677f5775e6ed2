/** Makes room in the pool by evicting the subranges whose absence is longest for what it costs. */
import { evictionAppeal } from "./block-entry.ts";
import { NO_ACCESS, type SpillFacts, type Transfer } from "./plan.ts";
import { isInRegister, Residence, Residency } from "./residency.ts";
import { neighboursOf } from "./transfers.ts";

export const NONE = -1;
/** A value that is still being loaded is this many times less attractive, since its store would wait for it. */
const IN_FLIGHT_PENALTY = 4;
/** The parts of a tuple that leave together take no more than one part in this many of the pool. */
const GROUP_SHARE = 8;

export class Evictor {
  readonly residency: Residency;
  /** For each subrange, the slot index of its next read. */
  readonly nextRead: Int32Array;
  /** For each subrange, the position at which it must be in a register. */
  readonly neededAt: Int32Array;
  /** For each subrange, the cycle at which its last write finishes. */
  readonly readyAt: Float64Array;
  /** The subranges that have been reloaded early and not read yet, each with the slot index of its reload. */
  readonly prefetched = new Map<number, number>();
  /** Every read before this slot index will find its subrange in a register. */
  ahead = 0;

  /** The stores go to `evictions`. */
  constructor(
    private readonly facts: SpillFacts,
    private readonly evictions: Transfer[],
  ) {
    const { subranges } = facts.view;
    this.residency = new Residency(subranges);
    this.nextRead = new Int32Array(subranges.count);
    this.neededAt = new Int32Array(subranges.count).fill(NONE);
    this.readyAt = new Float64Array(subranges.count);
  }

  /** The units of the pool that are free at a position; negative if there are too few. */
  room(position: number): number {
    return this.facts.curve.limit[position] - this.residency.residents.pressure();
  }

  /** If the instruction's own operands do not fit, this gives up: assignment will say what is short. */
  makeRoom(slotIndex: number, position: number, width: number): void {
    while (this.room(position) < width) {
      const victim = this.victim(slotIndex, position);
      if (victim === NONE) return;
      this.evict(victim, slotIndex, position);
    }
  }

  victim(slotIndex: number, position: number): number {
    const { remats } = this.facts;
    let best = NONE;
    let bestAppeal = -1;
    for (const subrange of this.residency.residents.members) {
      let appeal = evictionAppeal(
        this.nextRead[subrange] - slotIndex,
        this.residency.of(subrange),
        remats[subrange] !== undefined,
      );
      if (appeal > bestAppeal && this.isInFlight(subrange, slotIndex)) appeal /= IN_FLIGHT_PENALTY;
      if (appeal <= bestAppeal || !this.mayEvict(subrange, position)) continue;
      best = subrange;
      bestAppeal = appeal;
    }
    return best;
  }

  /** Takes along the neighbours that are needed about as late, so that a tuple moves as one and leaves one hole. */
  evict(victim: number, slotIndex: number, position: number): void {
    const { residency, nextRead, facts } = this;
    const soonest = (slotIndex + nextRead[victim]) / 2;
    const widest = facts.mergedWidths.at(0) ?? 0;
    const width = facts.curve.limit[position] >= GROUP_SHARE * 2 * widest ? 2 * widest : widest;
    for (const subrange of facts.clock ? neighboursOf(facts.view, victim, width) : [victim]) {
      const residence = residency.of(subrange);
      if (!isInRegister(residence) || nextRead[subrange] < soonest || !this.mayEvict(subrange, position)) {
        if (subrange !== victim) continue;
      }
      if (residence === Residence.Dirty) this.evictions.push({ slotIndex, subrange, access: NO_ACCESS });
      residency.set(subrange, Residence.Spilled);
      this.prefetched.delete(subrange);
      this.ahead = Math.min(this.ahead, nextRead[subrange]);
    }
  }

  /** Whether a store would have to wait long for the value. */
  isInFlight(subrange: number, slotIndex: number): boolean {
    const { clock } = this.facts;
    return clock !== undefined && this.readyAt[subrange] - clock.reached[slotIndex] > clock.reloadLatency / 4;
  }

  private mayEvict(subrange: number, position: number): boolean {
    return this.neededAt[subrange] !== position && !this.facts.unspillable.has(subrange);
  }
}
