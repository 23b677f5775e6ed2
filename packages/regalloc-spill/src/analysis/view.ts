/** The narrow, read-only view of a function that spilling and assignment both work from. */
import type { MachineFunction } from "@wavesmith/mir-core";
import { LivenessSolver, type Subranges } from "@wavesmith/mir-core/internal";
import { cutValues, type ValueSubranges } from "./subranges.ts";
import { analyzeDivergence, noDivergence, type Divergence } from "./divergence.ts";
import { EventKind, Events } from "./events.ts";
import { graphOf, type Graph } from "./graph.ts";
import { AccessFlag, Scan, type Selection } from "./scan.ts";
import { SlotIndexes } from "./slot-indexes.ts";

export interface View extends Graph {
  readonly fn: MachineFunction;
  readonly divergence: Divergence;
  readonly indexes: SlotIndexes;
  readonly subranges: ValueSubranges;
  readonly events: Events;
  /** For each block, the subranges that are live into it, in rising order. */
  readonly liveIn: readonly (readonly number[])[];
}

export function viewOf(fn: MachineFunction, selection: Selection): View {
  const { lanes, isWholeWave, isCached } = selection;
  const graph = graphOf(fn);
  const scan = new Scan(fn, graph.blockOrder, selection);
  const divergence = lanes ? analyzeDivergence(fn, graph.cfg, lanes, scan.records) : noDivergence(graph.cfg);
  const indexes = new SlotIndexes(fn, graph, divergence, scan.records);
  const subranges = cutValues(fn, scan, indexes.records, selection);

  let events = new Events(scan, indexes, subranges);
  if (isWholeWave === true || !divergence.isRegular) {
    // No edge shows the lanes that skip a second write, so the first value must stay where it is.
    const writes = countWrites(events, subranges);
    const merges = (subrange: number): boolean =>
      writes[subrange] > 1 && !isCached?.(subranges.registerOf(subrange), subranges.offset(subrange));
    events = new Events(scan, indexes, subranges, merges);
  }
  const { cfg, loops, blockOrder, weights } = graph;
  const liveIn = liveSubranges(graph, indexes, subranges, events);
  return { cfg, loops, blockOrder, weights, fn, divergence, indexes, subranges, events, liveIn };
}

/**
 * Whether a read is there only to keep the old value in lanes that a write skips. If the subrange is in
 * memory it is safe already, since the store after the write skips the same lanes.
 */
export function keepsStoppedLanes({ divergence, events }: View, read: number): boolean {
  return !divergence.isRegular && events.has(read, AccessFlag.Merging);
}

/** For each subrange, how many operands define it: those of `IMPLICIT_DEF` count, and whole-wave reloads do not. */
export function countWrites(events: Events, subranges: Subranges): Int32Array {
  const writes = new Int32Array(subranges.count);
  for (let event = 0; event < events.count; event++) {
    const kind = events.kinds[event];
    const isImplicitDef = kind === EventKind.Undefine && events.has(event, AccessFlag.Weightless);
    const isWrite = kind === EventKind.Write && !events.has(event, AccessFlag.Replacing);
    if (isWrite || isImplicitDef) writes[events.subranges[event]]++;
  }
  return writes;
}

function liveSubranges(
  { cfg, blockOrder }: Graph,
  indexes: SlotIndexes,
  subranges: Subranges,
  events: Events,
): number[][] {
  const solver = new LivenessSolver(cfg, subranges.count);
  for (const block of solver.hasEdges ? blockOrder : []) {
    const end = events.first[indexes.exit[block] + 1];
    for (let event = events.first[indexes.entry[block]]; event < end; event++) {
      const kind = events.kinds[event];
      if (kind === EventKind.Read) solver.read(block, events.subranges[event]);
      else if (kind === EventKind.Write) solver.write(block, events.subranges[event]);
      else if (kind === EventKind.Undefine) solver.undefine(block, events.subranges[event]);
    }
  }
  return solver.solve();
}
