/**
 * A wide value is often written and read a register at a time, in steps that lie close together.
 * Moving each such pair of registers at once halves the instructions that spill it.
 */
import { endAtom } from "../analysis/atoms.ts";
import type { SpillFacts, Transfer } from "./plan.ts";

/** How many steps a reload may come early, or a store late, to join its partner's. */
export const PAIRING_WINDOW = 8;

/** The other atom of the same aligned pair, if the two can share an instruction. */
export function partnerOf(
  { view: { atoms }, recipes, mergedWidths }: SpillFacts,
  atom: number,
): number | undefined {
  const value = atoms.value(atom);
  const partner = value.firstAtom + ((atom - value.firstAtom) ^ 1);
  const canShare = partner < endAtom(value) && mergedWidths.includes(2 * value.atomWidth);
  return canShare && !recipes[atom] && !recipes[partner] ? partner : undefined;
}

/** Holds each store back for its partner's, if its atom keeps its register until then. `stores` follow writes, in order. */
export function pairStores(
  facts: SpillFacts,
  stores: readonly Transfer[],
  evictions: readonly Transfer[],
): Transfer[] {
  const { steps } = facts.view;
  const key = (atom: number, step: number): number => atom * steps.count + step;
  const evicted = new Set(evictions.map(({ atom, step }) => key(atom, step)));
  const canWait = ({ atom, step }: Transfer, until: number): boolean => {
    if (until - step > PAIRING_WINDOW || steps.blockOf(step) !== steps.blockOf(until)) return false;
    for (let at = step; at < until; at++) if (evicted.has(key(atom, at))) return false;
    return true;
  };

  const paired = [...stores];
  const unpaired = new Map<number, number>();
  stores.forEach((store, index) => {
    const partner = partnerOf(facts, store.atom);
    if (partner === undefined) return;
    const waiting = unpaired.get(partner);
    unpaired.delete(partner);
    unpaired.delete(store.atom);
    if (waiting !== undefined && canWait(stores[waiting], store.step))
      paired[waiting] = { ...store, atom: partner };
    else unpaired.set(store.atom, index);
  });
  return paired;
}
