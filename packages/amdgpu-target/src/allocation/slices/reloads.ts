import { NONE, type Dependencies } from "./dependencies.ts";

const UNSEEN = -2;

/**
 * A rough count of the dwords that an order would reload with this many registers: those that are
 * read again after they have become the least recently used. It is 0 if all the values fit.
 */
export function countReloads(
  { reads, writes, readCounts }: Dependencies,
  order: Readonly<Int32Array>,
  registers: number,
): number {
  const readsLeft = new Int32Array(readCounts);
  // Every use in turn, and for each value in a register the place of its latest.
  const uses = new Int32Array(reads.items.length + writes.items.length);
  const latest = new Int32Array(readCounts.length).fill(UNSEEN);
  let oldest = 0;
  let time = 0;
  let held = 0;
  let reloads = 0;

  const use = (value: number): void => {
    if (latest[value] >= 0) held--;
    else if (latest[value] === NONE) reloads++;
    latest[value] = NONE;
    if (readsLeft[value] === 0) return;
    latest[value] = time;
    uses[time++] = value;
    for (held++; held > registers; oldest++) {
      if (latest[uses[oldest]] !== oldest) continue;
      latest[uses[oldest]] = NONE;
      held--;
    }
  };
  for (let place = 0; place < order.length; place++) {
    const node = order[place];
    for (let at = reads.first[node]; at < reads.first[node + 1]; at++) {
      readsLeft[reads.items[at]]--;
      use(reads.items[at]);
    }
    for (let at = writes.first[node]; at < writes.first[node + 1]; at++) use(writes.items[at]);
  }
  return reloads;
}
