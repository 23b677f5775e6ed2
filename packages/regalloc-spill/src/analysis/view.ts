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
  const { pool, lanes, isWholeWave } = selection;
  const graph = graphOf(fn);
  const scan = new Scan(fn, graph.blockOrder, selection);
  const divergence = lanes ? analyzeDivergence(fn, graph.cfg, lanes, scan.notes) : noDivergence(graph.cfg);
  const steps = new Steps(fn, graph, divergence, scan.notes);
  const atoms = new Atoms(fn, scan, steps.notes, pool);

  let events = new Events(scan, steps, atoms);
  if (isWholeWave === true || !divergence.isRegular) {
    // No edge shows the lanes that skip a second write, so the first value must stay where it is.
    const writes = countWrites(events, atoms);
    events = new Events(scan, steps, atoms, (atom) => writes[atom] > 1);
  }
  return { ...graph, fn, divergence, steps, atoms, events, liveIn: liveAtoms(graph, steps, atoms, events) };
}

/** For each atom, how many operands define it, those of `IMPLICIT_DEF` included. */
export function countWrites(events: Events, atoms: Atoms): Int32Array {
  const writes = new Int32Array(atoms.count);
  for (let event = 0; event < events.count; event++) {
    const kind = events.kinds[event];
    const isImplicitDef = kind === EventKind.Undefine && events.has(event, AccessFlag.Weightless);
    if (kind === EventKind.Write || isImplicitDef) writes[events.atoms[event]]++;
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
