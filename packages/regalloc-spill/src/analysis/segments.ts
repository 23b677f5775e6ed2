/**
 * When each subrange needs a place, and which of those times must get the same one.
 *
 * One forward walk opens a segment at each write and each live-in, and extends it at each read. A
 * union-find joins a read to the writes that reach it, and the subranges of one operand to each other.
 * Its nodes are the accesses, then each block's live-ins.
 */
import { EventKind } from "./events.ts";
import type { Interval } from "./fixed.ts";
import { AccessFlag } from "./scan.ts";
import { readPosition, writePosition } from "./slot-indexes.ts";
import type { View } from "./view.ts";

/** A time during which one subrange needs a place. */
export interface Segment extends Interval {
  /** The subrange's place in its value. */
  readonly offset: number;
  readonly width: number;
  /** A union-find node of its web. */
  readonly node: number;
}

export interface Segments {
  /** In order of their starts. */
  readonly all: readonly Segment[];
  /** For each event, whether a value passes through: a read finds one, or a write's is read later. */
  readonly carriesValue: Readonly<Uint8Array>;
  /** For each debug access, the node of the value that it sees. */
  readonly observed: ReadonlyMap<number, number>;
  readonly nodeCount: number;
  /** The node that stands for all those that are joined to this one. */
  find(node: number): number;
  /** The node of the subrange at this place in a block's live-ins. */
  liveInNode(block: number, index: number): number;
}

const NONE = -1;

export function findSegments(view: View): Segments {
  const walk = new SegmentWalk(view);
  for (const block of view.blockOrder) walk.block(block);
  return walk;
}

class SegmentWalk implements Segments {
  readonly all: Segment[] = [];
  readonly carriesValue: Uint8Array;
  readonly observed = new Map<number, number>();
  readonly nodeCount: number;
  private readonly parents: Int32Array;
  private readonly liveInNodes: readonly number[];
  // For each subrange: its latest segment, the block in which that holds a value, the write that gave
  // the value, and the latest event that names the subrange as a use.
  private readonly latest: (Segment | undefined)[];
  private readonly definedIn: Int32Array;
  private readonly writers: Int32Array;
  private readonly uses: Int32Array;

  constructor(private readonly view: View) {
    const { events, subranges, liveIn } = view;
    let nodeCount = events.operands.length;
    this.liveInNodes = liveIn.map(({ length }) => (nodeCount += length) - length);
    this.nodeCount = nodeCount;
    this.parents = new Int32Array(nodeCount).fill(NONE);
    this.carriesValue = new Uint8Array(events.count);
    this.latest = new Array<Segment | undefined>(subranges.count).fill(undefined);
    const perSubrange = (): Int32Array => new Int32Array(subranges.count).fill(NONE);
    this.definedIn = perSubrange();
    this.writers = perSubrange();
    this.uses = perSubrange();
  }

  find(node: number): number {
    const { parents } = this;
    let root = parents[node];
    if (root === NONE) return node;
    while (parents[root] !== NONE) root = parents[root];
    for (let next = node; next !== root;) {
      const parent = parents[next];
      parents[next] = root;
      next = parent;
    }
    return root;
  }

  liveInNode(block: number, index: number): number {
    return this.liveInNodes[block] + index;
  }

  block(block: number): void {
    const { cfg, indexes, events, liveIn } = this.view;
    this.enter(block);
    for (let slotIndex = indexes.entry[block]; slotIndex <= indexes.exit[block]; slotIndex++) {
      for (let event = events.first[slotIndex], end = events.first[slotIndex + 1]; event < end; event++) {
        this.event(block, slotIndex, event);
      }
    }
    const blockEnd = readPosition(indexes.exit[block] + 1);
    for (const successor of cfg.successors[block]) {
      const incoming = liveIn[successor];
      const firstNode = this.liveInNodes[successor];
      for (let index = 0; index < incoming.length; index++) {
        this.use(block, incoming[index], firstNode + index, blockEnd);
      }
    }
  }

  private enter(block: number): void {
    const start = readPosition(this.view.indexes.entry[block]);
    const incoming = this.view.liveIn[block];
    const firstNode = this.liveInNodes[block];
    for (let index = 0; index < incoming.length; index++) {
      const subrange = incoming[index];
      const latest = this.latest[subrange];
      const flowsOn = latest?.end === start && this.find(latest.node) === this.find(firstNode + index);
      if (!flowsOn) this.open(subrange, firstNode + index, start, start + 1);
      this.definedIn[subrange] = block;
      this.writers[subrange] = NONE;
    }
  }

  private event(block: number, slotIndex: number, event: number): void {
    const { events } = this.view;
    const subrange = events.subranges[event];
    const access = events.accesses[event];
    switch (events.kinds[event]) {
      case EventKind.Read:
        if (this.use(block, subrange, access, writePosition(slotIndex))) this.carriesValue[event] = 1;
        else this.reserve(slotIndex, event);
        this.mention(slotIndex, event);
        break;
      case EventKind.Mention:
        this.mention(slotIndex, event);
        break;
      case EventKind.Undefine:
        this.definedIn[subrange] = NONE;
        break;
      case EventKind.Write:
        this.write(slotIndex, event);
        this.definedIn[subrange] = block;
        break;
      case EventKind.Observe: {
        const latest = this.latest[subrange];
        if (latest && this.definedIn[subrange] === block) this.observed.set(access, latest.node);
      }
    }
  }

  /** Keeps the subrange's value, if it has one, until this position. */
  private use(block: number, subrange: number, node: number, until: number): boolean {
    const latest = this.latest[subrange];
    if (!latest || this.definedIn[subrange] !== block) return false;
    if (until > latest.end) latest.end = until;
    this.join(latest.node, node);
    if (this.writers[subrange] !== NONE) this.carriesValue[this.writers[subrange]] = 1;
    return true;
  }

  /** Keeps early writes off a subrange that is read but has no value. */
  private reserve(slotIndex: number, event: number): void {
    const { events } = this.view;
    const subrange = events.subranges[event];
    if (this.uses[subrange] >= events.first[slotIndex] || !events.hasEarlyWrite(slotIndex)) return;
    this.open(subrange, events.accesses[event], readPosition(slotIndex), writePosition(slotIndex));
  }

  /** Uses of one subrange in one instruction get one register even if it holds nothing: opcodes may require that. */
  private mention(slotIndex: number, event: number): void {
    const { events } = this.view;
    const subrange = events.subranges[event];
    const earlier = this.uses[subrange];
    if (earlier >= events.first[slotIndex]) {
      this.join(events.accesses[earlier], events.accesses[event]);
      if (events.has(earlier, AccessFlag.Tied)) return;
    }
    this.uses[subrange] = event;
  }

  private write(slotIndex: number, event: number): void {
    const { events } = this.view;
    const subrange = events.subranges[event];
    const access = events.accesses[event];
    const isEarly = events.has(event, AccessFlag.Early);
    const use = this.uses[subrange];
    const writer = this.writers[subrange];
    const latest = this.latest[subrange];
    const isTied = use >= events.first[slotIndex] && (isEarly || events.has(use, AccessFlag.Tied));
    const isRepeated = writer >= events.first[slotIndex];
    if (isTied) this.join(events.accesses[use], access);
    if (isRepeated) {
      this.join(events.accesses[writer], access);
      this.carriesValue[writer] = 1;
    }

    const start = isEarly ? readPosition(slotIndex) : writePosition(slotIndex);
    const continues = latest && latest.end >= start && (isTied || isRepeated);
    if (continues && this.find(latest.node) === this.find(access)) latest.end = readPosition(slotIndex + 1);
    else this.open(subrange, access, start, readPosition(slotIndex + 1));
    this.writers[subrange] = event;
  }

  private open(subrange: number, node: number, start: number, end: number): void {
    const { subranges } = this.view;
    const segment = {
      start,
      end,
      offset: subranges.offset(subrange),
      width: subranges.width(subrange),
      node,
    };
    this.all.push(segment);
    this.latest[subrange] = segment;
  }

  private join(a: number, b: number): void {
    const { parents } = this;
    const rootA = parents[a] === NONE ? a : this.find(a);
    if (parents[b] === rootA) return;
    const rootB = parents[b] === NONE ? b : this.find(b);
    if (rootA < rootB) parents[rootB] = rootA;
    else if (rootB < rootA) parents[rootA] = rootB;
  }
}
