/**
 * Makes one access of neighbouring bytes and halves, and drops the stores that a later one overwrites. Whole dwords are
 * merged later, on MIR, where it is known which are scalar.
 *
 * One walk over each block keeps a few open groups, each of loads or of stores at one base. Invariant: every load of a
 * group may move up to its first, and every store down to its last. A group is closed when that would no longer hold.
 */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import { alignmentAt, widestAccess } from "../../graph/accesses.ts";
import { Builder } from "../../graph/builder.ts";
import type { Graph } from "../../graph/graph.ts";
import { rightShiftOf } from "../../graph/match.ts";
import { hasEffect, replace, resolve, type Access, type Block, type Node } from "../../graph/node.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";
import {
  covers,
  endOf,
  isPlainAccess,
  loadedFrom,
  mayOverlap,
  shareBase,
  type PlainAccess,
} from "./aliases.ts";

const MAX_GROUPS = 8;
const MAX_MEMBERS = 32;

interface Group {
  /** In the order of the code. */
  members: PlainAccess[];
  /** For loads, the stores since the first, and those before it that may yet move down. */
  readonly passed: PlainAccess[];
}

/** Accesses that become one. */
interface Run {
  /** In the order of their addresses. */
  readonly members: readonly PlainAccess[];
  readonly access: Access;
}

/** Says whether it changed anything. Users of the loads that it replaces are left to be resolved. */
export function mergeNarrowAccesses(graph: Graph): boolean {
  const build = new Builder(graph, graph.blocks[0]);
  let hasChanged = false;
  for (const block of graph.blocks) if (new BlockMerger(build).merge(block)) hasChanged = true;
  return hasChanged;
}

class BlockMerger {
  private groups: Group[] = [];
  /** The accesses that go, each with the run that takes its place, if one does. */
  private readonly changes = new Map<Node, Run | undefined>();

  constructor(private readonly build: Builder) {}

  merge(block: Block): boolean {
    const { build, changes } = this;
    const { nodes } = block;
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (node.effect === "none") continue;
      if (isPlainAccess(node)) this.visit(node);
      else if (hasEffect(node) || node.machine) this.closeIf(() => true);
    }
    this.closeIf(() => true);
    if (changes.size === 0) return false;
    build.rebuild(block, (node) => {
      const run = changes.get(node);
      if (run && node.op === "load") loadRun(build, run);
      else if (run) storeRun(build, run);
      return !changes.has(node);
    });
    return true;
  }

  private visit(node: PlainAccess): void {
    const isStore = node.op === "store";
    if (!isStore && node.access.bytes >= DWORD_BYTES && this.groups.length === 0) return;
    const isOwn = ({ members: [first] }: Group): boolean =>
      first.op === node.op &&
      shareBase(first, node) &&
      (first.access.flags === node.access.flags || first.access.flags.join() === node.access.flags.join());
    const overlaps = (other: PlainAccess): boolean => mayOverlap(other, node);
    this.closeIf((group) => {
      const { members, passed } = group;
      if (members.length >= MAX_MEMBERS || passed.length >= MAX_MEMBERS) return true;
      if (members[0].op === "load") return isOwn(group) && passed.some(overlaps);
      return members.some((each) => overlaps(each) && !(isOwn(group) && covers(node, each)));
    });
    if (isStore)
      for (const { members, passed } of this.groups) if (members[0].op === "load") passed.push(node);
    if (!isStore && node.access.bytes >= DWORD_BYTES) return;
    const own = this.groups.find(isOwn);
    if (!own) {
      if (this.groups.length === MAX_GROUPS) this.closeIf((_, place) => place === 0);
      const pending = isStore ? [] : this.groups.flatMap(({ members }) => members.filter(isNarrowStore));
      this.groups.push({ members: [node], passed: pending });
      return;
    }
    if (isStore && own.members.some(overlaps)) {
      for (const dead of own.members.filter(overlaps)) this.changes.set(dead, undefined);
      own.members = own.members.filter((each) => !overlaps(each));
    }
    own.members.push(node);
  }

  private closeIf(mustClose: (group: Group, place: number) => boolean): void {
    if (!this.groups.some(mustClose)) return;
    this.groups = this.groups.filter((group, place) => {
      if (!mustClose(group, place)) return true;
      this.close(group.members);
      return false;
    });
  }

  private close(members: readonly PlainAccess[]): void {
    const sorted = members
      .filter(({ access }) => access.bytes < DWORD_BYTES)
      .sort((a, b) => a.value - b.value);
    for (let first = 0; first < sorted.length - 1;) {
      const run = this.runAt(members, sorted, first, DWORD_BYTES) ?? this.runAt(members, sorted, first, 2);
      first += run?.members.length ?? 1;
      if (!run) continue;
      const inOrder = members.filter((each) => run.members.includes(each));
      for (const member of inOrder) this.changes.set(member, undefined);
      this.changes.set(inOrder[inOrder[0].op === "load" ? 0 : inOrder.length - 1], run);
    }
  }

  /** A load may also read bytes between its members. Unaligned LDS accesses are slow, even where they are allowed. */
  private runAt(
    all: readonly PlainAccess[],
    sorted: readonly PlainAccess[],
    first: number,
    bytes: number,
  ): Run | undefined {
    const lowest = sorted[first];
    const end = lowest.value + bytes;
    let past = first;
    while (past < sorted.length && endOf(sorted[past]) <= end) past++;
    const members = sorted.slice(first, past);
    if (members.length < 2 || !members.some((each) => endOf(each) === end)) return undefined;
    if (lowest.op === "store" && members.reduce((sum, { access }) => sum + access.bytes, 0) < bytes)
      return undefined;
    const alignment = Math.max(
      ...all.map(({ access, value }) => alignmentAt(access.alignment, lowest.value - value)),
    );
    const { addressSpace, pointer, object } = lowest.access;
    const widest =
      addressSpace === AddressSpace.Local
        ? alignment
        : widestAccess(this.build.target, addressSpace, alignment);
    const isOneObject = members.every(
      ({ access }) => access.object === object && isSameObject(access.pointer, pointer),
    );
    if (widest < bytes || !isOneObject) return undefined;
    const isFrozen = members.some(({ access }) => access.isFrozen);
    return { members, access: { ...lowest.access, bytes, alignment, signed: undefined, isFrozen } };
  }
}

function isNarrowStore({ op, access }: PlainAccess): boolean {
  return op === "store" && access.bytes < DWORD_BYTES;
}

function isSameObject(a: Access["pointer"], b: Access["pointer"]): boolean {
  return a?.kind === "ir-global" && b?.kind === "ir-global" ? a.symbol.name === b.symbol.name : a === b;
}

function loadRun(build: Builder, { members, access }: Run): void {
  const [{ inputs, value: offset }] = members;
  const whole = build.load(resolve(inputs[0]), access);
  whole.value = offset | 0;
  for (const member of members) {
    const field = loadedFrom(build, whole, member.value - offset, member.access);
    if (!field) throw new Error("a narrow load must lie within the dword that it is merged into");
    replace(member, field);
  }
}

function storeRun(build: Builder, { members, access }: Run): void {
  const [{ inputs, value: offset }] = members;
  build.store(resolve(inputs[0]), joinFields(build, members), access).value = offset | 0;
}

/** What the stores write, side by side. Where they take a value apart, it is that value. */
function joinFields(build: Builder, stores: readonly PlainAccess[]): Node {
  const fields = stores.map(({ inputs, access, value }) => {
    const bits = access.bytes * BYTE;
    const stored = withBits(resolve(inputs[1]), 2 ** bits - 1);
    return {
      value: stored.op === "undefined" ? build.constant(0) : stored,
      bits,
      shift: (value - stores[0].value) * BYTE,
    };
  });
  const [{ value: lowest }, ...others] = fields;
  const comesFromLowest = ({ value, bits, shift }: (typeof fields)[number]): boolean =>
    rightShiftOf(value) === shift && withBits(resolve(value.inputs[0]), (2 ** bits - 1) << shift) === lowest;
  if (others.every(comesFromLowest)) return lowest;
  if (fields.every(({ bits }) => bits === DWORD / 2)) return build.int("packHalves", lowest, others[0].value);
  return fields
    .map(({ value, bits, shift }, place) =>
      build.int("shl", place === others.length ? value : build.extend(value, bits, false), shift),
    )
    .reduce((joined, field) => build.int("or", joined, field));
}
