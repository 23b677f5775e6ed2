/** The narrow, read-only view of a function that spilling and assignment both work from. */
import { PartLiveness, type MachineFunction } from "@wavesmith/mir-core";
import { Atoms } from "./atoms.ts";
import { analyzeDivergence, noDivergence, type Divergence } from "./divergence.ts";
import { EventKind, Events } from "./events.ts";
import { graphOf, type Graph } from "./graph.ts";
import { AccessFlag, Scan, type Selection } from "./scan.ts";
import { Steps } from "./steps.ts";

export interface View extends Graph {
  readonly fn: MachineFunction;
  readonly divergence: Divergence;
  readonly steps: Steps;
  readonly atoms: Atoms;
  readonly events: Events;
  /** For each block, the atoms that are live into it, in rising order. */
  readonly liveIn: readonly (readonly number[])[];
}

export function viewOf(fn: MachineFunction, selection: Selection): View {
  const { lanes, isWholeWave, isCached } = selection;
  const graph = graphOf(fn);
  const scan = new Scan(fn, graph.blockOrder, selection);
  const divergence = lanes ? analyzeDivergence(fn, graph.cfg, lanes, scan.notes) : noDivergence(graph.cfg);
  const steps = new Steps(fn, graph, divergence, scan.notes);
  const atoms = new Atoms(fn, scan, steps.notes, selection);

  let events = new Events(scan, steps, atoms);
  if (isWholeWave === true || !divergence.isRegular) {
    // No edge shows the lanes that skip a second write, so the first value must stay where it is.
    const writes = countWrites(events, atoms);
    const merges = (atom: number): boolean =>
      writes[atom] > 1 && !isCached?.(atoms.value(atom).register, atoms.offset(atom));
    events = new Events(scan, steps, atoms, merges);
  }
  return { ...graph, fn, divergence, steps, atoms, events, liveIn: liveAtoms(graph, steps, atoms, events) };
}

/**
 * Whether a read is there only to keep the old value in lanes that a write skips. If the atom is in
 * memory it is safe already, since the store after the write skips the same lanes.
 */
export function keepsStoppedLanes({ divergence, events }: View, read: number): boolean {
  return !divergence.isRegular && events.has(read, AccessFlag.Merging);
}

/** For each atom, how many operands define it: those of `IMPLICIT_DEF` count, and whole-wave reloads do not. */
export function countWrites(events: Events, atoms: Atoms): Int32Array {
  const writes = new Int32Array(atoms.count);
  for (let event = 0; event < events.count; event++) {
    const kind = events.kinds[event];
    const isImplicitDef = kind === EventKind.Undefine && events.has(event, AccessFlag.Weightless);
    const isWrite = kind === EventKind.Write && !events.has(event, AccessFlag.Replacing);
    if (isWrite || isImplicitDef) writes[events.atoms[event]]++;
  }
  return writes;
}

function liveAtoms({ cfg, blockOrder }: Graph, steps: Steps, atoms: Atoms, events: Events): number[][] {
  if (cfg.blockCount === 1 && cfg.successors[0].length === 0) return [[]];
  const liveness = new PartLiveness(cfg, atoms.count);
  for (const block of blockOrder) {
    const end = events.first[steps.exit[block] + 1];
    for (let event = events.first[steps.entry[block]]; event < end; event++) {
      const kind = events.kinds[event];
      if (kind === EventKind.Read) liveness.read(block, events.atoms[event]);
      else if (kind === EventKind.Write) liveness.write(block, events.atoms[event]);
      else if (kind === EventKind.Undefine) liveness.undefine(block, events.atoms[event]);
    }
  }
  return liveness.solve();
}
