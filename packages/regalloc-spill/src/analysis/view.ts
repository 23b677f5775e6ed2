/** The narrow, read-only view of a function that spilling and assignment both work from. */
import {
  controlFlow,
  findLoops,
  PartLiveness,
  type ControlFlow,
  type Instruction,
  type LoopForest,
  type MachineFunction,
} from "@wavesmith/mir-core";
import type { AllocationRequest } from "../contract.ts";
import { Atoms } from "./atoms.ts";
import { analyzeDivergence, noDivergence, type Divergence } from "./divergence.ts";
import { AccessFlag, EventKind, Events } from "./events.ts";
import { Steps } from "./steps.ts";

export interface View {
  readonly fn: MachineFunction;
  readonly cfg: ControlFlow;
  readonly loops: LoopForest;
  readonly divergence: Divergence;
  readonly steps: Steps;
  readonly atoms: Atoms;
  readonly events: Events;
  /** For each block, the atoms that are live into it, in rising order. */
  readonly liveIn: readonly (readonly number[])[];
}

export type Selection = Pick<AllocationRequest, "pool" | "selects" | "lanes" | "isWholeWave">;

export function viewOf(fn: MachineFunction, { pool, selects, lanes, isWholeWave }: Selection): View {
  const cfg = controlFlow(fn);
  const loops = findLoops(cfg);
  const touchesValue = ({ operands }: Instruction): boolean =>
    operands.some((operand) => operand.kind === "virtual" && selects(operand.register));
  const divergence = lanes ? analyzeDivergence(fn, cfg, lanes, touchesValue) : noDivergence(cfg);
  const steps = new Steps(fn, cfg, loops, divergence, lanes);
  const atoms = new Atoms(fn, steps.blockOrder, pool, selects);

  let events = new Events(fn, steps, atoms);
  if (isWholeWave === true || !divergence.isRegular) {
    // No edge shows the lanes that skip a second write, so the first value must stay where it is.
    const writes = countWrites(events, atoms);
    events = new Events(fn, steps, atoms, (atom) => writes[atom] > 1);
  }
  return { fn, cfg, loops, divergence, steps, atoms, events, liveIn: liveAtoms(cfg, steps, atoms, events) };
}

/** For each atom, how many operands define it, those of `IMPLICIT_DEF` included. */
export function countWrites(events: Events, atoms: Atoms): Int32Array {
  const writes = new Int32Array(atoms.count);
  for (let event = 0; event < events.count; event++) {
    const kind = events.kind(event);
    const isImplicitDef = kind === EventKind.Undefine && events.has(event, AccessFlag.Weightless);
    if (kind === EventKind.Write || isImplicitDef) writes[events.atom(event)]++;
  }
  return writes;
}

function liveAtoms(cfg: ControlFlow, steps: Steps, atoms: Atoms, events: Events): number[][] {
  const liveness = new PartLiveness(cfg, atoms.count);
  for (const block of steps.blockOrder) {
    const end = events.first(steps.exit[block] + 1);
    for (let event = events.first(steps.entry[block]); event < end; event++) {
      const kind = events.kind(event);
      if (kind === EventKind.Read) liveness.read(block, events.atom(event));
      else if (kind === EventKind.Write) liveness.write(block, events.atom(event));
      else if (kind === EventKind.Undefine) liveness.undefine(block, events.atom(event));
    }
  }
  return liveness.solve();
}
