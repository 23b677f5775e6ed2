/**
 * Solves for the liveness of subranges, for the coalescer, the scheduler and the allocator.
 *
 * A subrange is live into a block if some path leads from there to a read of it with no write in
 * between, and some path leads there from a write. The second half matters because tuples are
 * filled piece by piece: a subrange that nothing has written yet holds nothing worth keeping.
 *
 * Subranges are solved 32 at a time, a bit each: need floods backwards from the reads, and then values flood
 * forwards from the writes, within the blocks that need them. Each flood visits only the blocks that it reaches.
 */
import type { ControlFlow } from "./control-flow.ts";

/** What a block does to a subrange. */
const Effect = {
  /** Reads the value that it had on entry. */
  ReadsIncoming: 1 << 0,
  /** Leaves it holding a new value. */
  Writes: 1 << 1,
  /** Leaves it holding nothing. */
  Undefines: 1 << 2,
} as const;
const ENDS_VALUE = Effect.Writes | Effect.Undefines;
const NONE = -1;
const SEVERAL = -2;
const BATCH = 32;

/**
 * Collects what each block does to each subrange, then solves for liveness. Subranges are dense numbers
 * of the caller's choosing. Report a block's events in order, and finish one block before the next.
 */
export class LivenessSolver {
  /** Without an edge nothing is live into any block, so nothing need be reported. */
  readonly hasEdges: boolean;
  /** For each subrange, the block of all its definitions so far; negative if there is no one such block. */
  readonly definingBlocks: Int32Array;
  // For each subrange, a linked list of the blocks that touch it, the latest first. Most subranges are
  // written and read in one block, and get no list until they prove to be otherwise.
  private readonly latest: Int32Array;
  private readonly earlier: number[] = [];
  private readonly blocks: number[] = [];
  private readonly effects: number[] = [];

  constructor(
    private readonly cfg: ControlFlow,
    subrangeCount: number,
  ) {
    this.hasEdges = cfg.successors.some(({ length }) => length > 0);
    this.definingBlocks = new Int32Array(subrangeCount).fill(NONE);
    this.latest = new Int32Array(subrangeCount).fill(NONE);
  }

  read(block: number, subrange: number): void {
    if (this.isLocalTo(block, subrange)) return;
    const entry = this.entry(block, subrange);
    if ((this.effects[entry] & ENDS_VALUE) === 0) this.effects[entry] |= Effect.ReadsIncoming;
  }

  write(block: number, subrange: number): void {
    if (this.latest[subrange] === NONE && this.definingBlocks[subrange] === NONE)
      this.definingBlocks[subrange] = block;
    else if (!this.isLocalTo(block, subrange)) this.define(block, subrange, Effect.Writes);
  }

  /** The subrange loses its value, as under `IMPLICIT_DEF`. */
  undefine(block: number, subrange: number): void {
    this.define(block, subrange, Effect.Undefines);
  }

  /** For each block, the subranges that are live into it, in rising order. */
  solve(): number[][] {
    const liveIn = Array.from(this.cfg.successors, (): number[] => []);
    if (!this.hasEdges) return liveIn;
    const flood = new Flood(this.cfg);
    for (let subrange = 0; subrange < this.latest.length; subrange++) {
      if (!this.isReadAcrossBlocks(subrange)) continue;
      if (flood.subranges.length === BATCH) flood.finish(liveIn);
      const bit = 1 << (flood.subranges.push(subrange) - 1);
      for (let entry = this.latest[subrange]; entry !== NONE; entry = this.earlier[entry]) {
        flood.add(this.blocks[entry], this.effects[entry], bit);
      }
    }
    flood.finish(liveIn);
    return liveIn;
  }

  private isLocalTo(block: number, subrange: number): boolean {
    return this.latest[subrange] === NONE && this.definingBlocks[subrange] === block;
  }

  private define(block: number, subrange: number, effect: number): void {
    const entry = this.entry(block, subrange);
    this.effects[entry] = (this.effects[entry] & Effect.ReadsIncoming) | effect;
    const known = this.definingBlocks[subrange];
    this.definingBlocks[subrange] = known === NONE || known === block ? block : SEVERAL;
  }

  private entry(block: number, subrange: number): number {
    const definingBlock = this.definingBlocks[subrange];
    if (this.latest[subrange] === NONE && definingBlock !== NONE)
      this.list(definingBlock, subrange, Effect.Writes);
    const latest = this.latest[subrange];
    return latest !== NONE && this.blocks[latest] === block ? latest : this.list(block, subrange, 0);
  }

  private list(block: number, subrange: number, effect: number): number {
    this.earlier.push(this.latest[subrange]);
    this.blocks.push(block);
    return (this.latest[subrange] = this.effects.push(effect) - 1);
  }

  private isReadAcrossBlocks(subrange: number): boolean {
    for (let entry = this.latest[subrange]; entry !== NONE; entry = this.earlier[entry]) {
      if (this.effects[entry] & Effect.ReadsIncoming) return true;
    }
    return false;
  }
}

/** The search for one batch of subranges at a time. Each array has a word for each block, and a bit for each subrange. */
class Flood {
  subranges: number[] = [];
  private readonly needs: Int32Array;
  private readonly writes: Int32Array;
  private readonly ends: Int32Array;
  private readonly reached: Int32Array;
  /** The blocks that have any bit set. */
  private touched: number[] = [];
  private readonly backwards: Sweep;
  private readonly forwards: Sweep;

  constructor(private readonly cfg: ControlFlow) {
    const words = (): Int32Array => new Int32Array(cfg.blockCount);
    this.needs = words();
    this.writes = words();
    this.ends = words();
    this.reached = words();
    const order = [...cfg.reversePostorder];
    if (order.length < cfg.blockCount) {
      const reachable = new Set(order);
      for (let block = 0; block < cfg.blockCount; block++) if (!reachable.has(block)) order.push(block);
    }
    this.forwards = new Sweep(order);
    this.backwards = new Sweep(order.toReversed());
  }

  add(block: number, effect: number, bit: number): void {
    this.touch(block);
    if (effect & ENDS_VALUE) this.ends[block] |= bit;
    if (effect & Effect.ReadsIncoming) {
      this.needs[block] |= bit;
      this.backwards.add(block);
    }
    if (effect & Effect.Writes) {
      this.writes[block] |= bit;
      this.forwards.add(block);
    }
  }

  /** Adds the batch's subranges to the blocks that they are live into, and starts a new batch. */
  finish(liveIn: number[][]): void {
    const { subranges, needs, writes, ends, reached } = this;
    this.spreadNeeds();
    this.spreadValues();
    for (const block of this.touched) {
      for (let live = reached[block]; live !== 0; live &= live - 1)
        liveIn[block].push(subranges[BATCH - 1 - Math.clz32(live & -live)]);
      needs[block] = writes[block] = ends[block] = reached[block] = 0;
    }
    this.subranges = [];
    this.touched = [];
  }

  private touch(block: number): void {
    if ((this.needs[block] | this.ends[block]) === 0) this.touched.push(block);
  }

  private spreadNeeds(): void {
    const { needs, ends, backwards } = this;
    for (let block = backwards.next(); block !== NONE; block = backwards.next()) {
      for (const predecessor of this.cfg.predecessors[block]) {
        const added = needs[block] & ~(ends[predecessor] | needs[predecessor]);
        if (added === 0) continue;
        this.touch(predecessor);
        needs[predecessor] |= added;
        backwards.add(predecessor);
      }
    }
  }

  private spreadValues(): void {
    const { needs, writes, ends, reached, forwards } = this;
    for (let block = forwards.next(); block !== NONE; block = forwards.next()) {
      const leaving = writes[block] | (reached[block] & ~ends[block]);
      for (const successor of this.cfg.successors[block]) {
        const added = leaving & needs[successor] & ~reached[successor];
        if (added === 0) continue;
        reached[successor] |= added;
        forwards.add(successor);
      }
    }
  }
}

/** A set of blocks that are taken out in a fixed order. Those added behind the sweep wait for the next one. */
class Sweep {
  private readonly places: Int32Array;
  /** By place. */
  private readonly isWaiting: Uint8Array;
  /** How many wait at `place` or after it. The first of the others is at `restart`. */
  private ahead = 0;
  private behind = 0;
  private place: number;
  private restart: number;

  constructor(private readonly order: readonly number[]) {
    this.places = new Int32Array(order.length);
    order.forEach((block, place) => (this.places[block] = place));
    this.isWaiting = new Uint8Array(order.length);
    this.place = this.restart = order.length;
  }

  add(block: number): void {
    const place = this.places[block];
    if (this.isWaiting[place]) return;
    this.isWaiting[place] = 1;
    if (place >= this.place) this.ahead++;
    else {
      this.behind++;
      this.restart = Math.min(this.restart, place);
    }
  }

  next(): number {
    if (this.ahead === 0) {
      this.ahead = this.behind;
      this.behind = 0;
      this.place = this.restart;
      this.restart = this.order.length;
      if (this.ahead === 0) return NONE;
    }
    while (!this.isWaiting[this.place]) this.place++;
    this.isWaiting[this.place] = 0;
    this.ahead--;
    return this.order[this.place++];
  }
}
