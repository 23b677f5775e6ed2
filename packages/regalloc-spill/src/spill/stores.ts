/**
 * Where the stores go. An atom that is never reloaded needs none. Any other is stored either after
 * each of its writes or wherever it is evicted dirty, whichever runs less often. Stores that no
 * reload reads are dropped later, when the slots are placed.
 */
import { EventKind } from "../analysis/events.ts";
import { pairStores } from "./pairs.ts";
import type { SpillFacts, SpillPlan, Transfer } from "./plan.ts";
import { withoutRepeats } from "./transfers.ts";

export function placeStores(facts: SpillFacts, plan: SpillPlan, reloads: readonly Transfer[]): Transfer[] {
  const { view, recipes } = facts;
  const { steps, atoms, events, divergence } = view;
  const isReloaded = new Uint8Array(atoms.count);
  for (const { atom } of reloads) if (!recipes[atom]) isReloaded[atom] = 1;

  const afterWrites: Transfer[] = [];
  for (let event = 0; event < events.count; event++) {
    const atom = events.atoms[event];
    const access = events.accesses[event];
    if (events.kinds[event] !== EventKind.Write || !isReloaded[atom]) continue;
    afterWrites.push({ step: events.accessSteps[access] + 1, atom, access });
  }
  if (!divergence.isRegular) return afterWrites;

  const atEvictions = withoutRepeats(plan.evictions.filter(({ atom }) => isReloaded[atom]));
  const savedAtWrites = new Float64Array(atoms.count);
  for (const { step, atom } of atEvictions) savedAtWrites[atom] += steps.weightOf(step);
  for (const { step, atom } of afterWrites) savedAtWrites[atom] -= steps.weightOf(step);
  const storesAtWrites = ({ atom }: Transfer): boolean =>
    savedAtWrites[atom] >= 0 || plan.storedAtWrites.has(atom);
  return pairStores(facts, afterWrites.filter(storesAtWrites), plan.evictions).concat(
    atEvictions.filter((each) => !storesAtWrites(each)),
  );
}
