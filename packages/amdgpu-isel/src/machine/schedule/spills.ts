/**
 * Estimates what an order spills, by Belady's rule: where the VGPRs run out, the value whose next use is furthest goes.
 * The peak of the pressure does not tell: the leanest order of a matrix product reloads every sum for each term.
 */
import { Heap } from "@wavesmith/mir-core/internal";
import { Bank, type Node, type Value } from "./node.ts";
import type { Region } from "./regions.ts";

const NONE = -1;
const Trait = { IsWritten: 1 << 0, Escapes: 1 << 1 } as const;
const State = { InRegister: 1 << 0, InMemory: 1 << 1 } as const;

const isLater = (a: number, b: number): boolean => a > b;

/** A region's accesses to VGPRs as plain numbers, since several orders are weighed and such regions are long. */
export class SpillModel {
  /** The ids of the values that each node reads, and then of those that it writes. */
  private readonly accesses: number[] = [];
  /** By a node's place in the region: where its reads start, where its writes do, and where they end. */
  private readonly firstReads: Int32Array;
  private readonly firstWrites: Int32Array;
  private readonly ends: Int32Array;
  // By a value's id.
  private readonly widths: number[] = [];
  private readonly traits: number[] = [];

  constructor(
    nodes: readonly Node[],
    private readonly region: Region,
  ) {
    const { start, end } = region;
    this.firstReads = new Int32Array(end - start);
    this.firstWrites = new Int32Array(end - start);
    this.ends = new Int32Array(end - start);
    for (const { index, reads, writes } of nodes) {
      this.firstReads[index - start] = this.accesses.length;
      for (const value of reads) this.add(value);
      this.firstWrites[index - start] = this.accesses.length;
      for (const value of writes) if (value.isUsed) this.add(value);
      this.ends[index - start] = this.accesses.length;
    }
  }

  /**
   * The units that are stored and loaded, if the instructions at these places of the block run in this order. What the
   * region does not name is taken to be in memory. Counting stops at `enough`.
   */
  traffic(order: Readonly<Int32Array>, capacity: number, enough: number): number {
    const { accesses, widths, traits, firstReads, firstWrites, ends } = this;
    const { length } = order;
    const { firstUses, nextUses, incoming } = this.findUses(order);
    const states = new Uint8Array(widths.length);
    // By time, a stack of the values in registers that are next read then. The last has those only read later.
    const tops = new Int32Array(length + 1).fill(NONE);
    const below = new Int32Array(widths.length);
    const furthest = new Heap(isLater);
    let live = 0;
    let traffic = 0;
    const hold = (value: number, until: number): void => {
      states[value] |= State.InRegister;
      live += widths[value];
      below[value] = tops[until];
      tops[until] = value;
      if (below[value] === NONE) furthest.push(until);
    };
    for (const value of incoming) hold(value, firstUses[value]);

    for (let time = 0; time < length && traffic < enough; time++) {
      const node = order[time] - this.region.start;
      for (let at = firstReads[node]; at < firstWrites[node]; at++) {
        const value = accesses[at];
        if (states[value] & State.InRegister) live -= widths[value];
        else traffic += widths[value];
        if (nextUses[at] < length || traits[value] & Trait.Escapes) hold(value, nextUses[at]);
      }
      for (let at = firstWrites[node]; at < ends[node]; at++) hold(accesses[at], firstUses[accesses[at]]);
      while (live > capacity) {
        const until = furthest.peek() ?? time;
        if (until <= time) break;
        const value = tops[until];
        tops[until] = below[value];
        if (tops[until] === NONE) furthest.pop();
        // What the region only reads is stored before it. What it leaves in memory is loaded again later.
        if (!(states[value] & State.InMemory) && traits[value] !== Trait.Escapes) traffic += widths[value];
        if (until === length) traffic += widths[value];
        states[value] = State.InMemory;
        live -= widths[value];
      }
    }
    return traffic;
  }

  private add({ id, bank, width, writer, escapes }: Value): void {
    if (bank !== Bank.Vector) return;
    this.accesses.push(id);
    while (this.widths.length <= id) {
      this.widths.push(0);
      this.traits.push(0);
    }
    this.widths[id] = width;
    this.traits[id] = (writer ? Trait.IsWritten : 0) | (escapes ? Trait.Escapes : 0);
  }

  private findUses(order: Readonly<Int32Array>): Uses {
    const { accesses, traits, firstReads, firstWrites } = this;
    const firstUses = new Int32Array(traits.length).fill(order.length);
    const nextUses = new Int32Array(accesses.length);
    const incoming: number[] = [];
    for (let time = order.length - 1; time >= 0; time--) {
      const node = order[time] - this.region.start;
      for (let at = firstReads[node]; at < firstWrites[node]; at++) {
        const value = accesses[at];
        if (firstUses[value] === order.length && !(traits[value] & Trait.IsWritten)) incoming.push(value);
        nextUses[at] = firstUses[value];
        firstUses[value] = time;
      }
    }
    return { firstUses, nextUses, incoming };
  }
}

/** The times at which an order reads values. Its length stands for never. */
interface Uses {
  /** By value. */
  readonly firstUses: Int32Array;
  /** By access, the next read of the same value. */
  readonly nextUses: Int32Array;
  /** The values from before the region. */
  readonly incoming: readonly number[];
}
