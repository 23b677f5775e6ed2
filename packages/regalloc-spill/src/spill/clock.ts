/**
 * When each instruction would start if nothing were spilled: instructions issue in order, and each waits for the
 * results that it reads. Only differences within one block mean anything.
 */
import { EventKind } from "../analysis/events.ts";
import type { View } from "../analysis/view.ts";
import type { SpillTiming } from "../contract.ts";

export interface Clock {
  /** The cycles that a reload takes. */
  readonly reloadLatency: number;
  /** For each slot index, the cycle at which the instruction before it lets it issue. */
  readonly reached: Readonly<Float64Array>;
  /** For each slot index, the cycle at which its results can be read. */
  readonly finished: Readonly<Float64Array>;
}

export function clockOf({ indexes, events, subranges }: View, timing: SpillTiming): Clock {
  const reached = new Float64Array(indexes.count + 1);
  const finished = new Float64Array(indexes.count);
  const ready = new Float64Array(subranges.count);
  for (let slotIndex = 0; slotIndex < indexes.count; slotIndex++) {
    const instruction = indexes.soleInstruction(slotIndex);
    const { busy, latency } = instruction ? timing.costOf(instruction) : { busy: 0, latency: 0 };
    let start = reached[slotIndex];
    for (let event = events.first[slotIndex]; event < events.first[slotIndex + 1]; event++) {
      const subrange = events.subranges[event];
      if (events.kinds[event] === EventKind.Read) start = Math.max(start, ready[subrange]);
      else if (events.kinds[event] === EventKind.Write) ready[subrange] = start + latency;
    }
    finished[slotIndex] = start + latency;
    reached[slotIndex + 1] = start + busy;
  }
  return { reloadLatency: timing.reloadLatency, reached, finished };
}
