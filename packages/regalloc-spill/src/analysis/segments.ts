/**
 * When each atom needs a place, and which of those times must get the same one.
 *
 * One forward walk opens a segment at each write and each live-in, and extends it at each read. A
 * union-find joins a read to the writes that reach it, and the atoms of one operand to each other.
 * Its nodes are the accesses, then each block's live-ins.
 */
import { EventKind } from "./events.ts";
import type { Interval } from "./fixed.ts";
import { AccessFlag } from "./scan.ts";
import { readPosition, writePosition } from "./steps.ts";
import type { View } from "./view.ts";

/** A time during which one atom needs a place. */
export interface Segment extends Interval {
  /** The atom's place in its value. */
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
  /** The node of the atom at this place in a block's live-ins. */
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
  private readonly liveInNodes: Int32Array;
  // For each atom: its latest segment, the block in which that holds a value, the write that gave
  // the value, and the latest event that names the atom as a use.
  private readonly latest: (Segment | undefined)[];
  private readonly definedIn: Int32Array;
  private readonly writers: Int32Array;
  private readonly uses: Int32Array;

  constructor(private readonly view: View) {
    const { events, atoms, liveIn } = view;
    let nodeCount = events.operands.length;
    this.liveInNodes = Int32Array.from(liveIn, ({ length }) => (nodeCount += length) - length);
    this.nodeCount = nodeCount;
    this.parents = new Int32Array(nodeCount).fill(NONE);
    this.carriesValue = new Uint8Array(events.count);
    this.latest = new Array<Segment | undefined>(atoms.count).fill(undefined);
    const perAtom = (): Int32Array => new Int32Array(atoms.count).fill(NONE);
    this.definedIn = perAtom();
    this.writers = perAtom();
    this.uses = perAtom();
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
    const { cfg, steps, events, liveIn } = this.view;
    this.enter(block);
    for (let step = steps.entry[block]; step <= steps.exit[block]; step++) {
      for (let event = events.first[step], end = events.first[step + 1]; event < end; event++) {
        this.event(block, step, event);
      }
    }
    const blockEnd = readPosition(steps.exit[block] + 1);
    for (const successor of cfg.successors[block]) {
      const incoming = liveIn[successor];
      const firstNode = this.liveInNodes[successor];
      for (let index = 0; index < incoming.length; index++) {
        this.use(block, incoming[index], firstNode + index, blockEnd);
      }
    }
  }

  private enter(block: number): void {
    const start = readPosition(this.view.steps.entry[block]);
    const incoming = this.view.liveIn[block];
    const firstNode = this.liveInNodes[block];
    for (let index = 0; index < incoming.length; index++) {
      const atom = incoming[index];
      const latest = this.latest[atom];
      const flowsOn = latest?.end === start && this.find(latest.node) === this.find(firstNode + index);
      if (!flowsOn) this.open(atom, firstNode + index, start, start + 1);
      this.definedIn[atom] = block;
      this.writers[atom] = NONE;
    }
  }

  private event(block: number, step: number, event: number): void {
    const { events } = this.view;
    const atom = events.atoms[event];
    const access = events.accesses[event];
    switch (events.kinds[event]) {
      case EventKind.Read:
        if (this.use(block, atom, access, writePosition(step))) this.carriesValue[event] = 1;
        else this.reserve(step, event);
        this.mention(step, event);
        break;
      case EventKind.Mention:
        this.mention(step, event);
        break;
      case EventKind.Undefine:
        this.definedIn[atom] = NONE;
        break;
      case EventKind.Write:
        this.write(step, event);
        this.definedIn[atom] = block;
        break;
      case EventKind.Observe: {
        const latest = this.latest[atom];
        if (latest && this.definedIn[atom] === block) this.observed.set(access, latest.node);
      }
    }
  }

  /** Keeps the atom's value, if it has one, until this position. */
  private use(block: number, atom: number, node: number, until: number): boolean {
    const latest = this.latest[atom];
    if (!latest || this.definedIn[atom] !== block) return false;
    if (until > latest.end) latest.end = until;
    this.join(latest.node, node);
    if (this.writers[atom] !== NONE) this.carriesValue[this.writers[atom]] = 1;
    return true;
  }

  /** Keeps early writes off an atom that is read but has no value. */
  private reserve(step: number, event: number): void {
    const { events } = this.view;
    const atom = events.atoms[event];
    if (this.uses[atom] >= events.first[step] || !events.hasEarlyWrite(step)) return;
    this.open(atom, events.accesses[event], readPosition(step), writePosition(step));
  }

  /** Uses of one atom in one step get one register even if it holds nothing: opcodes may demand that. */
  private mention(step: number, event: number): void {
    const { events } = this.view;
    const atom = events.atoms[event];
    const earlier = this.uses[atom];
    if (earlier >= events.first[step]) {
      this.join(events.accesses[earlier], events.accesses[event]);
      if (events.has(earlier, AccessFlag.Tied)) return;
    }
    this.uses[atom] = event;
  }

  private write(step: number, event: number): void {
    const { events } = this.view;
    const atom = events.atoms[event];
    const access = events.accesses[event];
    const isEarly = events.has(event, AccessFlag.Early);
    const use = this.uses[atom];
    const writer = this.writers[atom];
    const latest = this.latest[atom];
    const isTied = use >= events.first[step] && (isEarly || events.has(use, AccessFlag.Tied));
    const isRepeated = writer >= events.first[step];
    if (isTied) this.join(events.accesses[use], access);
    if (isRepeated) {
      this.join(events.accesses[writer], access);
      this.carriesValue[writer] = 1;
    }

    const start = isEarly ? readPosition(step) : writePosition(step);
    const continues = latest && latest.end >= start && (isTied || isRepeated);
    if (continues && this.find(latest.node) === this.find(access)) latest.end = readPosition(step + 1);
    else this.open(atom, access, start, readPosition(step + 1));
    this.writers[atom] = event;
  }

  private open(atom: number, node: number, start: number, end: number): void {
    const { atoms } = this.view;
    const segment = { start, end, offset: atoms.offset(atom), width: atoms.width(atom), node };
    this.all.push(segment);
    this.latest[atom] = segment;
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
