/**
 * Decides whether a node may run ahead of its place in a base order.
 *
 * It holds the pressure before each place, for the nodes that are placed so far followed by the rest in the base
 * order. A node may run early only if that stays within the limit at every place that it passes. So the base order's
 * next node can always run, and no greedy choice leads to a dead end.
 */
import type { Bank, Node, Value } from "./node.ts";
import type { Region } from "./regions.ts";

export class Headroom {
  /** The first place whose node is not placed yet. */
  front = 0;
  /** By bank, then by place. */
  private readonly pressures: Int32Array[];

  constructor(
    private readonly base: readonly Node[],
    { atEnd, accumulatorsAtEnd }: Region,
  ) {
    for (const node of base) {
      for (const value of node.reads) {
        value.lastReader = node;
        value.unplacedReaders = value.readers.length;
      }
    }
    const live = [atEnd.vector, atEnd.scalar, accumulatorsAtEnd];
    this.pressures = live.map(() => new Int32Array(base.length + 1));
    for (let place = base.length; ; place--) {
      for (let bank = 0; bank < live.length; bank++) this.pressures[bank][place] = live[bank];
      if (place === 0) break;
      const node = base[place - 1];
      for (const value of node.writes) if (value.isUsed) live[value.bank] -= value.width;
      for (const value of node.reads)
        if (!value.escapes && value.lastReader === node) live[value.bank] += value.width;
    }
  }

  /** Whether the node can run now and keep a bank within a limit. One that frees as much as it takes always can. */
  allows(node: Node, bank: Bank, limit: number): boolean {
    let growth = 0;
    for (const value of node.writes) if (value.bank === bank && value.isUsed) growth += value.width;
    if (growth === 0) return true;
    for (const value of node.reads)
      if (value.bank === bank && !value.escapes && value.unplacedReaders === 1) growth -= value.width;
    if (growth <= 0) return true;
    const pressure = this.pressures[bank];
    const most = limit - growth;
    if (node.blockedAt >= this.front && pressure[node.blockedAt] > most) return false;
    for (let place = node.place; place >= this.front; place--) {
      if (pressure[place] <= most) continue;
      node.blockedAt = place;
      return false;
    }
    return true;
  }

  place(node: Node): void {
    const { base } = this;
    node.isPlaced = true;
    for (const value of node.reads) value.unplacedReaders--;
    if (node.place === this.front) {
      while (this.front < base.length && base[this.front].isPlaced) this.front++;
      return;
    }
    for (const value of node.writes) if (value.isUsed) this.add(value, value.width, this.front, node.place);
    for (const value of node.reads) {
      if (value.escapes || value.lastReader !== node) continue;
      const last = (value.lastReader = lastUnplacedReader(value));
      this.add(value, -value.width, last ? last.place + 1 : this.front, node.place);
    }
  }

  private add({ bank }: Value, units: number, first: number, last: number): void {
    const pressure = this.pressures[bank];
    for (let place = first; place <= last; place++) pressure[place] += units;
  }
}

function lastUnplacedReader({ readers, unplacedReaders }: Value): Node | undefined {
  if (unplacedReaders === 0) return undefined;
  let last: Node | undefined;
  for (const reader of readers) if (!reader.isPlaced && (!last || reader.place > last.place)) last = reader;
  return last;
}
