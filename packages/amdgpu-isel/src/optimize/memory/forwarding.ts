/**
 * Finds the loads whose value an earlier load or store already has.
 *
 * Invariant: a block's history is a chain that has every write which may come between one of its dominators and it.
 * A block starts with the history that its immediate dominator ends with. Where ways meet, one entry is added for all
 * that may be written on them. A load looks back along the chain, a bounded way, until it finds its value or a write
 * that may overlap it. Fences, barriers, calls, and atomic and volatile accesses count as writes to all of memory.
 */
import type { DominatorTree } from "@wavesmith/mir-core";
import type { Builder } from "../../graph/builder.ts";
import { hasEffect, resolve, type Block, type Node } from "../../graph/node.ts";
import {
  covers,
  isPlainAccess,
  loadedFrom,
  mayOverlap,
  memoriesOf,
  Memory,
  type PlainAccess,
} from "./aliases.ts";

const MAX_WRITES_PASSED = 24;
/** A load is looked for at its own offset, and at the starts of the wider ones that it may be a part of. */
const WIDTHS = [1, 4, 8, 16];
/** Beyond these, all of memory counts as written on the ways to a block. */
const MAX_WAY_LENGTH = 32;
const MAX_ROUNDS = 8;

interface Write {
  readonly previous: Write | undefined;
  /** Without one, anything in `memories` may be written. */
  readonly store: PlainAccess | undefined;
  readonly memories: number;
}

interface Load {
  readonly load: PlainAccess;
  /** The latest point, in its own block, at which all of its value is known to hold. */
  history: Write | undefined;
}

/** Is shown the blocks down the dominator tree, and their nodes in order. */
export class Forwarding {
  private readonly onWays: Uint8Array;
  private readonly atEnd: (Write | undefined)[];
  /** The latest, by base and offset. */
  private readonly loads = new Map<Node, Map<number, Load>>();
  private block = 0;

  constructor(
    private readonly build: Builder,
    private readonly tree: DominatorTree,
  ) {
    this.onWays = writtenOnWays(build.graph.blocks, tree);
    this.atEnd = build.graph.blocks.map(() => undefined);
  }

  enter({ index }: Block): void {
    this.block = index;
    if (index > 0) this.atEnd[index] = this.atEnd[this.tree.parent[index]];
    if (this.onWays[index] !== Memory.None) this.write(undefined, this.onWays[index]);
  }

  /** Takes note of a node with an effect. For a load, gives its value if that is known. */
  visit(node: Node): Node | undefined {
    if (!isPlainAccess(node)) {
      if (hasEffect(node)) this.write(undefined, Memory.All);
    } else if (node.op === "store") this.write(node, memoriesOf(node.access));
    else if (memoriesOf(node.access) !== Memory.None) return this.valueOf(node);
    return undefined;
  }

  private write(store: PlainAccess | undefined, memories: number): void {
    this.atEnd[this.block] = { previous: this.atEnd[this.block], store, memories };
  }

  private valueOf(load: PlainAccess): Node | undefined {
    const [base] = load.inputs;
    const loads = this.loads.get(base) ?? new Map<number, Load>();
    const earlier = this.earlierLoad(load, loads);
    const source = this.sourceOf(load, earlier);
    const value = source && (source.op === "load" ? source : resolve(source.inputs[1]));
    const found = value && loadedFrom(this.build, value, load.value - source.value, load.access);
    const history = this.atEnd[this.block];
    if (!found) this.loads.set(base, loads.set(load.value, { load, history }));
    else if (earlier?.load === found && found.block?.index === this.block && covers(load, earlier.load))
      earlier.history = history;
    return found;
  }

  private earlierLoad(load: PlainAccess, loads: ReadonlyMap<number, Load>): Load | undefined {
    for (const width of WIDTHS) {
      const each = loads.get(load.value & -width);
      if (each && covers(each.load, load) && this.tree.dominates(each.load.block?.index ?? 0, this.block))
        return each;
    }
    return undefined;
  }

  /** What is stored may be poison, so a frozen load is left to make one plain value of it. */
  private sourceOf(load: PlainAccess, earlier: Load | undefined): PlainAccess | undefined {
    const memories = memoriesOf(load.access);
    let write = this.atEnd[this.block];
    for (let left = MAX_WRITES_PASSED; left > 0; left--, write = write.previous) {
      if (earlier && write === earlier.history) return earlier.load;
      if (!write) break;
      const { store } = write;
      if (store && covers(store, load)) return load.access.isFrozen ? undefined : store;
      if (store ? mayOverlap(store, load) : write.memories & memories) break;
    }
    return undefined;
  }
}

/** For each block, the memories that may be written between the end of its immediate dominator and its start. */
function writtenOnWays(blocks: readonly Block[], { parent, preorder }: DominatorTree): Uint8Array {
  const written = new Uint8Array(blocks.length);
  const joins = preorder.map((index) => blocks[index]).filter(({ predecessors }) => predecessors.length > 1);
  if (joins.length === 0) return written;
  const own = blocks.map(({ nodes }) => nodes.reduce((memories, node) => memories | writtenBy(node), 0));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    let hasChanged = false;
    for (const { index, predecessors } of joins.toReversed()) {
      let memories = written[index];
      for (const predecessor of predecessors) {
        let each = predecessor.index;
        for (let length = 0; each !== parent[index] && memories !== Memory.All; each = parent[each])
          memories |= ++length > MAX_WAY_LENGTH ? Memory.All : own[each] | written[each];
      }
      hasChanged ||= memories !== written[index];
      written[index] = memories;
    }
    if (!hasChanged) return written;
  }
  for (const { index } of joins) written[index] = Memory.All;
  return written;
}

function writtenBy(node: Node): number {
  if (!hasEffect(node)) return Memory.None;
  return isPlainAccess(node) ? memoriesOf(node.access) : Memory.All;
}
