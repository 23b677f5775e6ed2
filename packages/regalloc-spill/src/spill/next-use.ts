/**
 * How many instructions lie between the start of a block and the next read of each of its live-ins: the
 * shortest path, where leaving a loop counts as a long way. So inside a loop, whatever the loop does
 * not use is further off than anything that it does.
 */
import { EventKind } from "../analysis/events.ts";
import type { View } from "../analysis/view.ts";

export const NEVER = 2 ** 30;
const FURTHEST = 2 ** 29;
export const LOOP_EXIT_DISTANCE = 2 ** 20;

export class NextUses {
  /** For each block, the distances of its live-ins, in their order. */
  readonly onEntry: Int32Array[];
  /** For each event, the slot index of the next read of its subrange. */
  readonly afterEvent: Int32Array;
  private readonly nextRead: Int32Array;

  constructor(private readonly view: View) {
    this.onEntry = view.liveIn.map(({ length }) => new Int32Array(length).fill(FURTHEST));
    this.afterEvent = new Int32Array(view.events.count);
    this.nextRead = new Int32Array(view.subranges.count).fill(NEVER);
    // A Set's iterator also visits what is added on the way.
    const pending = new Set(view.blockOrder.toReversed());
    for (const block of pending) {
      pending.delete(block);
      if (this.measure(block))
        for (const predecessor of view.cfg.predecessors[block]) pending.add(predecessor);
    }
  }

  /** Walks a block backwards, and says whether any live-in came closer. */
  private measure(block: number): boolean {
    const { cfg, indexes, events, liveIn } = this.view;
    const { nextRead, afterEvent } = this;
    for (const successor of cfg.successors[block]) this.arriveAt(block, successor);
    for (let slotIndex = indexes.exit[block]; slotIndex >= indexes.entry[block]; slotIndex--) {
      for (
        let event = events.first[slotIndex + 1] - 1, first = events.first[slotIndex];
        event >= first;
        event--
      ) {
        const subrange = events.subranges[event];
        const kind = events.kinds[event];
        afterEvent[event] = nextRead[subrange];
        if (kind === EventKind.Read) nextRead[subrange] = slotIndex;
        else if (kind === EventKind.Write || kind === EventKind.Undefine) nextRead[subrange] = NEVER;
      }
    }

    let cameCloser = false;
    const distances = this.onEntry[block];
    liveIn[block].forEach((subrange, index) => {
      const distance = nextRead[subrange] - indexes.entry[block];
      if (distance >= distances[index]) return;
      distances[index] = distance;
      cameCloser = true;
    });
    this.forget(block);
    return cameCloser;
  }

  private arriveAt(block: number, successor: number): void {
    const { indexes, loops, liveIn } = this.view;
    const leavesLoop = loops.innermost[block]?.contains(successor) === false;
    const start = indexes.exit[block] + 1 + (leavesLoop ? LOOP_EXIT_DISTANCE : 0);
    const distances = this.onEntry[successor];
    liveIn[successor].forEach((subrange, index) => {
      this.nextRead[subrange] = Math.min(this.nextRead[subrange], start + distances[index]);
    });
  }

  private forget(block: number): void {
    const { cfg, indexes, events, liveIn } = this.view;
    for (const successor of cfg.successors[block])
      for (const subrange of liveIn[successor]) this.nextRead[subrange] = NEVER;
    const end = events.first[indexes.exit[block] + 1];
    for (let event = events.first[indexes.entry[block]]; event < end; event++)
      this.nextRead[events.subranges[event]] = NEVER;
  }
}
