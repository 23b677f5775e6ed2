/**
 * Webs: the things that get a register.
 *
 * A web is a connected piece of one virtual register's life. A read is connected to the writes that
 * reach it, and the atoms of one operand to each other. So a register that is used twice over falls
 * into two webs, and a part that is reloaded on its own becomes a web as narrow as that part.
 * Each atom has its own segments, which leaves the dead parts of a tuple free for other values.
 *
 * One forward walk finds the segments, and joins accesses and live-ins in a union-find.
 */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Value } from "./atoms.ts";
import { EventKind } from "./events.ts";
import { AccessFlag } from "./scan.ts";
import type { Interval } from "./fixed.ts";
import { readPosition, writePosition } from "./steps.ts";
import type { View } from "./view.ts";

/** A time during which one atom needs a place. */
export interface Segment extends Interval {
  readonly atom: number;
  /** The atom's place in its value. */
  readonly offset: number;
  readonly width: number;
  /** A union-find node of its web. */
  readonly node: number;
}

export interface Web {
  readonly kind: "web";
  readonly index: number;
  readonly value: Value;
  /** The stretch of its value that it covers. */
  offset: number;
  end: number;
  /** In order of their starts. */
  readonly segments: Segment[];
  /** In rising order. */
  readonly accesses: number[];
  /** The sum of its accesses' weights. */
  weight: number;
}

export interface Webs {
  readonly all: readonly Web[];
  /** `undefined` for an access that needs no register, unless it observes one. */
  readonly ofAccess: readonly (Web | undefined)[];
  /** For each event, whether a value passes through: a read finds one, or a write's is read later. */
  readonly carriesValue: Readonly<Uint8Array>;
  /** The web of the atom at this place in a block's live-ins. */
  ofLiveIn(block: number, index: number): Web | undefined;
}

const NONE = -1;

export function findWebs(view: View): Webs {
  const walk = new SegmentWalk(view);
  for (const block of view.blockOrder) walk.block(block);

  const { events, atoms, steps } = view;
  const all: Web[] = [];
  const byRoot = new Array<Web | undefined>(walk.nodeCount).fill(undefined);
  const ofAccess = events.operands.map((_, access) => {
    if (events.isWeightless(access)) return undefined;
    const offset = atoms.offset(events.firstAtom[access]);
    const value = events.value(access);
    const end = atoms.offset(events.endAtom[access] - 1) + value.atomWidth;
    const root = walk.find(access);
    let web = byRoot[root];
    if (!web) {
      web = byRoot[root] = {
        kind: "web",
        index: all.length,
        value,
        offset,
        end,
        segments: [],
        accesses: [],
        weight: 0,
      };
      all.push(web);
    }
    web.offset = Math.min(web.offset, offset);
    web.end = Math.max(web.end, end);
    web.weight += steps.weightOf(events.accessSteps[access]);
    web.accesses.push(access);
    return web;
  });
  for (const segment of walk.segments) byRoot[walk.find(segment.node)]?.segments.push(segment);
  for (const [access, node] of walk.observed) ofAccess[access] = byRoot[walk.find(node)];
  const ofLiveIn = (block: number, index: number): Web | undefined =>
    byRoot[walk.find(walk.liveInNodes[block] + index)];
  return { all, ofAccess, ofLiveIn, carriesValue: walk.carriesValue };
}

class SegmentWalk {
  readonly segments: Segment[] = [];
  readonly carriesValue: Uint8Array;
  /** For each debug access, the node of the value that it sees. */
  readonly observed = new Map<number, number>();
  readonly nodeCount: number;
  /** Nodes are the accesses, then each block's live-ins. */
  private readonly parents: Int32Array;
  readonly liveInNodes: Int32Array;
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
    let root = node;
    while (parents[root] !== NONE) root = parents[root];
    for (let next = node; next !== root;) {
      const parent = parents[next];
      parents[next] = root;
      next = parent;
    }
    return root;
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
    latest.end = Math.max(latest.end, until);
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
    const segment = { start, end, atom, offset: atoms.offset(atom), width: atoms.width(atom), node };
    this.segments.push(segment);
    this.latest[atom] = segment;
  }

  private join(a: number, b: number): void {
    const rootA = this.find(a);
    const rootB = this.find(b);
    if (rootA !== rootB) this.parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
  }
}

/** The physical registers that a block's live-in atoms are in, given the base of each web that has one. */
export function liveInRegisters(
  { fn, atoms, liveIn }: View,
  webs: Webs,
  block: number,
  baseOf: (web: Web) => number | undefined,
): PhysicalRegister[] {
  const registers: PhysicalRegister[] = [];
  const incoming = liveIn[block];
  for (let index = 0; index < incoming.length; index++) {
    const web = webs.ofLiveIn(block, index);
    const base = web && baseOf(web);
    if (!web || base === undefined) continue;
    const width = Math.min(web.value.atomWidth, web.value.class.width);
    const register = fn.target.registers.registerAt(base + atoms.offset(incoming[index]), width);
    if (register) registers.push(register);
  }
  return registers;
}
