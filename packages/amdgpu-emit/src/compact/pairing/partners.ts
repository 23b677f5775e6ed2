/**
 * Finds partners for the halves of a region.
 *
 * Invariant: every node stands after those that it depends on, and every pair obeys the rules on banks. A half tries
 * its neighbours, the nearest first. The two meet where one of them stands, or between them, and then webs are renamed
 * until no banks clash. If that fails, all is put back. Halves that can only be Y choose first, as they have fewer to
 * choose from.
 */
import { NO_VGPR, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { clashes, mayPair, setPort, type Half } from "../halves.ts";
import type { Placement } from "./placement.ts";
import { SLOTS_PER_NODE, type Node, type Region, type Web } from "./region.ts";

/** How many instructions may lie between two halves. */
const REACH = 40;
/** How many partners a half may try to move to. */
const MOST_TRIES = 4;
/** How many of the instructions that it depends on may rise with a half. */
const MOST_CARRIED = 4;

/** A web that this many halves write keeps the parity that it was given. */
const LONG_SUM = 4;

export class Matchmaker {
  private carried = 0;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly placement: Placement,
  ) {}

  /** Gives the number of pairs. */
  pairUp({ nodes, webs }: Region): number {
    this.spreadSums(webs);
    const halves = nodes.filter(({ half, isMovable }) => half && isMovable);
    const able = halves.filter(({ half }) => half?.operation.canBeX);
    let pairs = 0;
    let ableSoFar = 0;
    for (const node of halves) {
      if (node === able[ableSoFar]) ableSoFar++;
      else if (this.seek(node, able, ableSoFar - 1, ableSoFar)) pairs++;
    }
    able.forEach((node, at) => {
      if (!node.partner && this.seek(node, able, at - 1, able.length)) pairs++;
    });
    return pairs;
  }

  /** Sums that grow side by side can pair only if their registers differ in parity, so each takes the rarer. */
  private spreadSums(webs: readonly Web[]): void {
    let open: Web[] = [];
    for (const web of webs) {
      if (web.halves < LONG_SUM) continue;
      open = open.filter(({ end }) => end > web.start).slice(-REACH);
      const balance = open.reduce((sum, { register, halves }) => sum + (register % 2 ? halves : -halves), 0);
      const isRarer = ({ register }: Web): boolean => (register % 2 ? balance <= 0 : balance >= 0);
      if (!isRarer(web)) this.placement.rename(web, isRarer);
      open.push(web);
    }
    this.placement.commit();
  }

  /** Tries the candidates from `below` down and from `above` up. */
  private seek(node: Node, candidates: readonly Node[], below: number, above: number): boolean {
    const distance = (at: number): number =>
      at >= 0 && at < candidates.length ? Math.abs(candidates[at].slot - node.slot) : Infinity;
    for (let tries = 0, seen = 0; tries < MOST_TRIES && seen < REACH; seen++) {
      const at = distance(below) <= distance(above) ? below-- : above++;
      if (distance(at) === Infinity) break;
      const other = candidates[at];
      if (other.partner || distance(at) > SLOTS_PER_NODE * REACH) continue;
      const first = other.slot < node.slot ? other : node;
      const second = first === node ? other : node;
      if (!this.isPromising(first, second)) continue;
      if (this.join(first, second)) return true;
      tries++;
    }
    return false;
  }

  /** Rules out two that depend on each other directly, would hold up a load, or whose pinned registers clash. */
  private isPromising(first: Node, second: Node): boolean {
    if (second.before.includes(first) || delaysLoad(first, second) || delaysLoad(second, first)) return false;
    const a = halfAt(first, true);
    const b = halfAt(second, true);
    return a !== undefined && b !== undefined && mayPair(a, b) && clashes(this.target, a, b) === 0;
  }

  private join(first: Node, second: Node): boolean {
    let floor = 0;
    for (const { slot } of second.before) floor = Math.max(floor, slot);
    let ceiling = Infinity;
    for (const { slot } of first.after) ceiling = Math.min(ceiling, slot);
    const [canRise, canSink] = [floor < first.slot, ceiling > second.slot];
    // What waits for a load is better left late.
    const sinksFirst = canSink && (!canRise || readsLoad(second));
    if (sinksFirst && this.meet(first, second, second.slot)) return true;
    if (canRise && this.meet(first, second, first.slot)) return true;
    if (canSink && !sinksFirst && this.meet(first, second, second.slot)) return true;
    if (canRise) return false;
    const between = canSink ? undefined : this.emptySlot(floor, ceiling);
    return this.meet(first, second, between ?? first.slot);
  }

  /** The last empty slot that lies strictly between two. */
  private emptySlot(floor: number, ceiling: number): number | undefined {
    for (let slot = ceiling - 1; slot > floor && slot > ceiling - REACH; slot--)
      if (this.placement.isEmpty(slot)) return slot;
    return undefined;
  }

  private meet(first: Node, second: Node, slot: number): boolean {
    const { placement } = this;
    this.carried = 0;
    const hasMet =
      (first.slot === slot || placement.move(first, slot, this.keepsPairs)) &&
      (second.slot === slot || this.raise(second, slot, first)) &&
      this.settle(first, second);
    if (!hasMet) {
      placement.undo();
      return false;
    }
    placement.commit();
    first.partner = second;
    second.partner = first;
    for (const node of [first, second])
      for (const web of node.touched) if (web.limit > 0) web.paired.push(node);
    return true;
  }

  /**
   * Moves a node up, after what it depends on has gone ahead. `anchor` must stay where it is.
   * A wait for one load never rises above another load.
   */
  private raise(node: Node, slot: number, anchor: Node): boolean {
    if (node.loadsBefore > anchor.loadsBefore && readsLoad(node)) return false;
    for (const needed of node.before) {
      if (needed.slot < slot) continue;
      if (needed === anchor || !needed.isMovable || needed.partner || ++this.carried > MOST_CARRIED)
        return false;
      const empty = this.emptySlot(0, slot);
      if (empty === undefined || !this.raise(needed, empty, anchor)) return false;
    }
    return this.placement.move(node, slot, this.keepsPairs);
  }

  /** Renames the webs of two nodes until their banks do not clash. */
  private settle(first: Node, second: Node): boolean {
    let left = this.clashesOf(first, second);
    const helps = (web: Web): boolean => this.clashesOf(first, second) < left && this.keepsPairs(web);
    const renames = (web: Web): boolean => {
      if (web.limit === 0) return false;
      const parity = web.register % 2;
      return this.placement.rename(
        web,
        () => (web.halves < LONG_SUM || web.register % 2 === parity) && helps(web),
      );
    };
    while (left > 0) {
      if (!second.touched.some(renames) && !first.touched.some(renames)) return false;
      left = this.clashesOf(first, second);
    }
    return true;
  }

  private readonly keepsPairs = ({ paired }: Web): boolean =>
    paired.every((node) => !node.partner || this.clashesOf(node, node.partner) === 0);

  private clashesOf(first: Node, second: Node): number {
    const a = halfAt(first, false);
    const b = halfAt(second, false);
    return a && b ? clashes(this.target, a, b) : Infinity;
  }
}

/** Whether a load that `node` leads to would have to wait for one that `partner` needs. */
function delaysLoad(node: Node, partner: Node): boolean {
  return node.feedsLoad && partner.loadDepth > node.loadDepth;
}

function readsLoad({ before }: Node): boolean {
  return before.some(({ role }) => role.isLoad);
}

/** A node's half with its ports brought up to date. It can be asked to leave out the webs that may be renamed. */
function halfAt({ half, webs }: Node, isPinnedOnly: boolean): Half | undefined {
  if (!half) return undefined;
  const { slots } = half.operation;
  for (let at = 0; at <= slots.length && at < webs.length; at++) {
    const web = webs[at];
    if (!web) continue;
    const vgpr = isPinnedOnly && web.limit > 0 ? NO_VGPR : web.register;
    if (at === 0) half.vdst = vgpr;
    else setPort(half, slots[at - 1], vgpr);
  }
  return half;
}
