/**
 * A wide value is often written and read a register at a time, in instructions that lie close together.
 * Moving each such pair of registers at once halves the instructions that spill it.
 */
import type { SpillFacts, Transfer } from "./plan.ts";

/** How many instructions a store may come late, to join its partner's. */
const PAIRING_WINDOW = 8;

/** The other subrange of the same aligned pair, if the two can share an instruction. */
function partnerOf(
  { view: { subranges }, remats, mergedWidths }: SpillFacts,
  subrange: number,
): number | undefined {
  const value = subranges.value(subrange);
  const first = subranges.firstOf(value.register);
  const partner = first + ((subrange - first) ^ 1);
  const canShare =
    partner < subranges.endOf(value.register) && mergedWidths.includes(2 * value.subrangeWidth);
  return canShare && !remats[subrange] && !remats[partner] ? partner : undefined;
}

/**
 * Holds each store back for its partner's, if its subrange keeps its register until then. `stores`
 * follow writes, in order.
 */
export function pairStores(
  facts: SpillFacts,
  stores: readonly Transfer[],
  evictions: readonly Transfer[],
): Transfer[] {
  const { indexes } = facts.view;
  const key = (subrange: number, slotIndex: number): number => subrange * indexes.count + slotIndex;
  const evicted = new Set(evictions.map(({ subrange, slotIndex }) => key(subrange, slotIndex)));
  const canWait = ({ subrange, slotIndex }: Transfer, until: number): boolean => {
    if (until - slotIndex > PAIRING_WINDOW || indexes.blockOf(slotIndex) !== indexes.blockOf(until))
      return false;
    for (let at = slotIndex; at < until; at++) if (evicted.has(key(subrange, at))) return false;
    return true;
  };

  const paired = [...stores];
  const unpaired = new Map<number, number>();
  stores.forEach((store, index) => {
    const partner = partnerOf(facts, store.subrange);
    if (partner === undefined) return;
    const waiting = unpaired.get(partner);
    unpaired.delete(partner);
    unpaired.delete(store.subrange);
    if (waiting !== undefined && canWait(stores[waiting], store.slotIndex))
      paired[waiting] = { slotIndex: store.slotIndex, subrange: partner, access: store.access };
    else unpaired.set(store.subrange, index);
  });
  return paired;
}
