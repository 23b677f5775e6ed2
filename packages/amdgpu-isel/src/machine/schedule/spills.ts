/**
 * Estimates what an order spills, by Belady's rule: where the VGPRs run out, the value whose next use is furthest goes.
 * The peak of the pressure does not tell: the leanest order of a matrix product reloads every sum for each term.
 */
import { PlaceHeap } from "./heap.ts";
import { Bank, type Node, type Value } from "./node.ts";

interface Held {
  readonly value: Value;
  /** The places of the reads that are to come, the last first. */
  readonly uses: number[];
  isInRegister: boolean;
  isInMemory: boolean;
}

/**
 * The units that are stored and loaded. What the region does not name is taken to be in memory.
 * Counting stops at `enough`.
 */
export function spillTraffic(order: readonly Node[], capacity: number, enough: number): number {
  const all: Held[] = [];
  const heldOf = (value: Value): Held => {
    // A mark may be left from another walk.
    if (value.mark >= all.length || all[value.mark].value !== value)
      value.mark = all.push({ value, uses: [], isInRegister: false, isInMemory: false }) - 1;
    return all[value.mark];
  };
  for (let at = order.length - 1; at >= 0; at--)
    for (const value of order[at].reads) if (value.bank === Bank.Vector) heldOf(value).uses.push(at);

  /** By place: the values in registers that are next read there. The last has those that are only read later. */
  const due = Array.from({ length: order.length + 1 }, (): Held[] => []);
  const furthest = new PlaceHeap();
  let live = 0;
  let traffic = 0;
  const hold = (held: Held): void => {
    const next = held.uses.at(-1) ?? order.length;
    held.isInRegister = true;
    live += held.value.width;
    if (due[next].push(held) === 1) furthest.push(order.length - next, next);
  };
  for (const held of all) if (!held.value.writer) hold(held);

  for (let at = 0; at < order.length && traffic < enough; at++) {
    const { reads, writes } = order[at];
    for (const value of reads) {
      if (value.bank !== Bank.Vector) continue;
      const held = heldOf(value);
      if (held.isInRegister) live -= value.width;
      else traffic += value.width;
      held.uses.pop();
      if (held.uses.length > 0 || value.escapes) hold(held);
    }
    for (const value of writes) if (value.bank === Bank.Vector && value.isUsed) hold(heldOf(value));
    while (live > capacity && furthest.firstPlace > at) {
      const victims = due[furthest.firstPlace];
      const [held] = victims.splice(-1);
      if (victims.length === 0) furthest.pop();
      const { width, writer, escapes } = held.value;
      // What the region only reads is stored before it. What it leaves in memory is loaded again later.
      if (!held.isInMemory && (writer || !escapes)) traffic += width;
      if (held.uses.length === 0) traffic += width;
      held.isInRegister = false;
      held.isInMemory = true;
      live -= width;
    }
  }
  return traffic;
}
