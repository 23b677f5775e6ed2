/**
 * Where the stores go. A subrange that is never reloaded needs none. Any other is stored either after
 * each of its writes or wherever it is evicted dirty, whichever runs less often. Stores that no
 * reload reads are dropped later, when the slots are placed.
 */
import { EventKind } from "../analysis/events.ts";
import type { Clock } from "./clock.ts";
import { pairStores } from "./pairs.ts";
import { NO_ACCESS, type SpillFacts, type SpillPlan, type Transfer } from "./plan.ts";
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
  const { clock } = facts;
  const advanced = clock
    ? advanceStores(facts, clock, atEvictions)
    : { stores: atEvictions, remote: undefined };
  const storesAtWrites = ({ subrange }: Transfer): boolean =>
    savedAtWrites[subrange] > 0 ||
    (savedAtWrites[subrange] === 0 && advanced.remote?.has(subrange) !== false) ||
    plan.storedAtWrites.has(subrange);
  return pairStores(facts, afterWrites.filter(storesAtWrites), plan.evictions).concat(
    advanced.stores.filter((each) => !storesAtWrites(each)),
  );
}

interface Advanced {
  readonly stores: Transfer[];
  /** The subranges that are evicted in a block that has not used them. */
  readonly remote: ReadonlySet<number>;
}

/**
 * Moves each eviction's store up to the last use of its value, which frees the register sooner, but not so far that it
 * would wait for a result. The parts of a value that are evicted together stay together. `evictions` are in order.
 */
function advanceStores(
  { view: { indexes, events, subranges } }: SpillFacts,
  clock: Clock,
  evictions: readonly Transfer[],
): Advanced {
  const lastUse = new Int32Array(subranges.count).fill(-1);
  const readyAt = new Float64Array(subranges.count);
  const stores: Transfer[] = [];
  const remote = new Set<number>();
  for (let first = 0, event = 0; first < evictions.length;) {
    const { slotIndex, subrange } = evictions[first];
    for (; event < events.first[slotIndex]; event++) {
      const at = events.accessIndexes[events.accesses[event]];
      if (events.kinds[event] === EventKind.Write) readyAt[events.subranges[event]] = clock.finished[at];
      else if (events.kinds[event] !== EventKind.Read) continue;
      lastUse[events.subranges[event]] = at;
    }
    const group: number[] = [];
    while (
      evictions.at(first)?.slotIndex === slotIndex &&
      subranges.value(evictions[first].subrange) === subranges.value(subrange)
    )
      group.push(evictions[first++].subrange);

    const ready = Math.max(...group.map((each) => readyAt[each]));
    const isRemote = group.some((each) => lastUse[each] <= indexes.entry[indexes.blockOf(slotIndex)]);
    let place = isRemote ? slotIndex : Math.max(...group.map((each) => lastUse[each])) + 1;
    while (place < slotIndex && clock.reached[place] < ready) place++;
    for (const each of group) {
      stores.push({ slotIndex: place, subrange: each, access: NO_ACCESS });
      if (isRemote) remote.add(each);
    }
  }
  return { stores, remote };
}
