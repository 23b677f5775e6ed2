/**
 * Where the stores go. A subrange that is never reloaded needs none. Any other is stored either after
 * each of its writes or wherever it is evicted dirty, whichever runs less often. Stores that no
 * reload reads are dropped later, when the slots are placed.
 */
import { EventKind } from "../analysis/events.ts";
import { pairStores } from "./pairs.ts";
import type { SpillFacts, SpillPlan, Transfer } from "./plan.ts";
import { withoutRepeats } from "./transfers.ts";

export function placeStores(facts: SpillFacts, plan: SpillPlan, reloads: readonly Transfer[]): Transfer[] {
  const { view, remats } = facts;
  const { indexes, subranges, events, divergence } = view;
  const isReloaded = new Uint8Array(subranges.count);
  for (const { subrange } of reloads) if (!remats[subrange]) isReloaded[subrange] = 1;

  const afterWrites: Transfer[] = [];
  for (let event = 0; event < events.count; event++) {
    const subrange = events.subranges[event];
    const access = events.accesses[event];
    if (events.kinds[event] !== EventKind.Write || !isReloaded[subrange]) continue;
    afterWrites.push({ slotIndex: events.accessIndexes[access] + 1, subrange, access });
  }
  if (!divergence.isRegular) return afterWrites;

  const atEvictions = withoutRepeats(plan.evictions.filter(({ subrange }) => isReloaded[subrange]));
  const savedAtWrites = new Float64Array(subranges.count);
  for (const { slotIndex, subrange } of atEvictions) savedAtWrites[subrange] += indexes.weightOf(slotIndex);
  for (const { slotIndex, subrange } of afterWrites) savedAtWrites[subrange] -= indexes.weightOf(slotIndex);
  const storesAtWrites = ({ subrange }: Transfer): boolean =>
    savedAtWrites[subrange] >= 0 || plan.storedAtWrites.has(subrange);
  return pairStores(facts, afterWrites.filter(storesAtWrites), plan.evictions).concat(
    atEvictions.filter((each) => !storesAtWrites(each)),
  );
}
