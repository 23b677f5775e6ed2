/**
 * Liveness by part.
 *
 * A part is live into a block if some path leads from there to a read of it with no write in
 * between, and some path leads there from a write. The second half matters because tuples are
 * filled piece by piece: a part that nothing has written yet holds nothing worth keeping.
 *
 * Each part is flooded backwards from its reads. Only if the flood runs into a place where the
 * part is undefined is it flooded forwards too. So the work is in step with the size of the result.
 */
import type { ControlFlow } from "./control-flow.ts";

/** What a block does to a part. */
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

/**
 * Collects what each block does to each part, then solves for liveness. Parts are dense numbers
 * of the caller's choosing. Report a block's events in order, and finish one block before the next.
 */
export class PartLiveness {
  // For each part, a linked list of the blocks that touch it, the latest first.
  private readonly latest: Int32Array;
  private readonly earlier: number[] = [];
  private readonly blocks: number[] = [];
  private readonly effects: number[] = [];

  constructor(
    private readonly cfg: ControlFlow,
    partCount: number,
  ) {
    this.latest = new Int32Array(partCount).fill(NONE);
  }

  read(block: number, part: number): void {
    const entry = this.entry(block, part);
    if ((this.effects[entry] & ENDS_VALUE) === 0) this.effects[entry] |= Effect.ReadsIncoming;
  }

  write(block: number, part: number): void {
    const entry = this.entry(block, part);
    this.effects[entry] = (this.effects[entry] & Effect.ReadsIncoming) | Effect.Writes;
  }

  /** The part loses its value, as under `IMPLICIT_DEF`. */
  undefine(block: number, part: number): void {
    const entry = this.entry(block, part);
    this.effects[entry] = (this.effects[entry] & Effect.ReadsIncoming) | Effect.Undefines;
  }

  /** For each block, the parts that are live into it, in rising order. */
  solve(): number[][] {
    const liveIn = this.cfg.successors.map((): number[] => []);
    const flood = new Flood(this.cfg);
    for (let part = 0; part < this.latest.length; part++) {
      if (!this.isReadAcrossBlocks(part)) continue;
      flood.begin(part);
      for (let entry = this.latest[part]; entry !== NONE; entry = this.earlier[entry]) {
        flood.note(this.blocks[entry], this.effects[entry]);
      }
      for (const block of flood.liveBlocks()) liveIn[block].push(part);
    }
    return liveIn;
  }

  private entry(block: number, part: number): number {
    const latest = this.latest[part];
    if (latest !== NONE && this.blocks[latest] === block) return latest;
    this.earlier.push(latest);
    this.blocks.push(block);
    return (this.latest[part] = this.effects.push(0) - 1);
  }

  private isReadAcrossBlocks(part: number): boolean {
    for (let entry = this.latest[part]; entry !== NONE; entry = this.earlier[entry]) {
      if (this.effects[entry] & Effect.ReadsIncoming) return true;
    }
    return false;
  }
}

/** The search for one part at a time. Marks hold the part's number, so they never need clearing. */
class Flood {
  private part = NONE;
  private needing: number[] = [];
  private writing: number[] = [];
  private readonly needs: Int32Array;
  private readonly writes: Int32Array;
  private readonly undefines: Int32Array;
  private readonly reached: Int32Array;

  constructor(private readonly cfg: ControlFlow) {
    const marks = (): Int32Array => new Int32Array(cfg.blockCount).fill(NONE);
    this.needs = marks();
    this.writes = marks();
    this.undefines = marks();
    this.reached = marks();
  }

  begin(part: number): void {
    this.part = part;
    this.needing = [];
    this.writing = [];
  }

  note(block: number, effect: number): void {
    if (effect & Effect.ReadsIncoming) this.need(block);
    if (effect & Effect.Undefines) this.undefines[block] = this.part;
    if (effect & Effect.Writes) {
      this.writes[block] = this.part;
      this.writing.push(block);
    }
  }

  liveBlocks(): number[] {
    const { part, cfg } = this;
    let meetsUndefined = false;
    for (const block of this.needing) {
      meetsUndefined ||= block === 0 || cfg.predecessors[block].length === 0;
      for (const predecessor of cfg.predecessors[block]) {
        if (this.undefines[predecessor] === part) meetsUndefined = true;
        else if (this.writes[predecessor] !== part && this.needs[predecessor] !== part)
          this.need(predecessor);
      }
    }
    return meetsUndefined ? this.reachedFromWrites() : this.needing;
  }

  private need(block: number): void {
    this.needs[block] = this.part;
    this.needing.push(block);
  }

  private reachedFromWrites(): number[] {
    const { part, writing: sources } = this;
    const live: number[] = [];
    for (const source of sources) {
      for (const block of this.cfg.successors[source]) {
        if (this.needs[block] !== part || this.reached[block] === part) continue;
        this.reached[block] = part;
        live.push(block);
        if (this.writes[block] !== part && this.undefines[block] !== part) sources.push(block);
      }
    }
    return live;
  }
}
