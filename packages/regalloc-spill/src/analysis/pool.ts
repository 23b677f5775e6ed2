import type { RegisterPool } from "../contract.ts";

/** The rank of a unit that is not in the pool. It is later than any other. */
export const OUTSIDE = 2 ** 15 - 1;

const knownRanks = new WeakMap<RegisterPool, Int16Array>();

/** For each unit of the bank, counted from its start, how late it comes in the pool's order. */
export function unitRanks(pool: RegisterPool): Readonly<Int16Array> {
  let ranks = knownRanks.get(pool);
  if (ranks) return ranks;
  knownRanks.set(pool, (ranks = new Int16Array(pool.bank.unitCount).fill(OUTSIDE)));
  let rank = 0;
  for (const { unit, width } of pool.order) {
    for (let offset = 0; offset < width; offset++) ranks[unit - pool.bank.firstUnit + offset] = rank++;
  }
  return ranks;
}
