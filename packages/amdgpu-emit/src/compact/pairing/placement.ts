/**
 * Where the nodes of a region stand, and which register each web holds when.
 *
 * Invariant: no two webs that are placed hold one register at one position. A slot has two positions: its nodes read
 * at the first and write at the second. Each register has a bit for each position. Changes can be taken back.
 */
import { RegisterFlag } from "@wavesmith/mir-core";
import type { Freedom } from "./freedom.ts";
import { SLOTS_PER_NODE, type Node, type Region, type Web } from "./region.ts";

const WORD_BITS = 32;
const UNPLACED = -1;
/** The register file's banks. A register's number, modulo this, is all that a pair minds. */
export const BANKS = 4;

export const readPosition = (slot: number): number => 2 * slot;
export const writePosition = (slot: number): number => 2 * slot + 1;

export class Placement {
  /** How many nodes stand in each slot. */
  private readonly crowd: Uint8Array;
  /** A row of words for each register. */
  private readonly held: Int32Array;
  private readonly rowWords: number;
  private readonly end: number;
  private changedWebs: { web: Web; register: number; start: number; end: number }[] = [];
  private movedNodes: { node: Node; slot: number }[] = [];
  /** Searches go round the registers, so that one is not written again just after it was read. */
  private next = 0;

  constructor(
    { nodes, webs, last, passing }: Region,
    private readonly freedom: Freedom,
  ) {
    this.crowd = new Uint8Array(SLOTS_PER_NODE * (nodes.length + 1));
    this.end = readPosition(this.crowd.length);
    this.rowWords = wordOf(this.end) + 1;
    this.held = new Int32Array(last.length * this.rowWords);
    for (const { slot } of nodes) this.crowd[slot] = 1;
    for (const register of passing)
      this.held.fill(-1, register * this.rowWords, (register + 1) * this.rowWords);
    for (const web of webs) {
      this.measure(web);
      this.mark(web, true);
    }
  }

  isEmpty(slot: number): boolean {
    return this.crowd[slot] === 0;
  }

  isFree(register: number, start: number, end: number): boolean {
    const row = register * this.rowWords;
    for (let word = wordOf(Math.max(start, 0)); word * WORD_BITS < end; word++)
      if (this.held[row + word] & maskOf(word, start, end)) return false;
    return true;
  }

  /**
   * Moves a node, and renames each web that would then run into another, to a bank that `suits` it. After a failure,
   * only `undo` may follow.
   */
  move(node: Node, slot: number, suits: (web: Web) => boolean): boolean {
    this.movedNodes.push({ node, slot: node.slot });
    const from = node.slot;
    this.setSlot(node, slot);
    const changed = node.touched.filter(
      (web) => web.definer === node || (!web.isLiveOut && web.end <= writePosition(Math.max(from, slot)) + 1),
    );
    for (const web of changed) {
      this.lift(web);
      this.measure(web);
    }
    const homeless = changed.filter((web) => {
      const fits = this.isFree(web.register, web.start, web.end);
      if (fits) this.mark(web, true);
      return !fits;
    });
    const failed = homeless.findIndex((web) => !this.rehouse(web, suits));
    if (failed >= 0) for (const web of homeless.slice(failed)) web.register = UNPLACED;
    return failed < 0;
  }

  /** Gives a web another register, if there is a free one in a bank that `suits` it. */
  rename(web: Web, suits: (web: Web) => boolean): boolean {
    const register = this.search(web, suits);
    if (register === undefined) return false;
    this.lift(web);
    web.register = register;
    this.mark(web, true);
    return true;
  }

  commit(): void {
    for (const { web } of this.changedWebs) this.freedom.top = Math.max(this.freedom.top, web.register + 1);
    this.forget();
  }

  undo(): void {
    const { changedWebs, movedNodes } = this;
    for (const { web } of changedWebs) if (web.register !== UNPLACED) this.mark(web, false);
    for (const { web, register, start, end } of changedWebs.reverse()) {
      web.register = register;
      web.start = start;
      web.end = end;
    }
    for (const { web } of changedWebs) this.mark(web, true);
    for (const { node, slot } of movedNodes.reverse()) this.setSlot(node, slot);
    this.forget();
  }

  private forget(): void {
    this.changedWebs = [];
    this.movedNodes = [];
  }

  private setSlot(node: Node, slot: number): void {
    this.crowd[node.slot]--;
    this.crowd[(node.slot = slot)]++;
  }

  private lift(web: Web): void {
    this.changedWebs.push({ web, register: web.register, start: web.start, end: web.end });
    this.mark(web, false);
  }

  private rehouse(web: Web, suits: (web: Web) => boolean): boolean {
    const register = this.search(web, suits);
    if (register === undefined) return false;
    web.register = register;
    this.mark(web, true);
    return true;
  }

  private search(web: Web, suits: (web: Web) => boolean): number | undefined {
    if (web.limit === 0) return undefined;
    const { isUsable, top } = this.freedom;
    const own = web.register;
    let banks = 0;
    for (let bank = 0; bank < BANKS; bank++) {
      // A number past the last register, so that it is no other web's.
      web.register = BANKS * isUsable.length + bank;
      if (suits(web)) banks |= 1 << bank;
    }
    web.register = own;
    for (let step = 0; step < isUsable.length && banks !== 0; step++) {
      const register = step < top ? (this.next + step) % top : step;
      if (!(banks & (1 << (register % BANKS))) || !isUsable[register] || register >= web.limit) continue;
      // With room on both sides, it is neither read by the pair that writes it nor written by one that reads it.
      if (!this.isFree(register, web.start - 1, web.end + 1)) continue;
      this.next = register + 1;
      return register;
    }
    return undefined;
  }

  private measure(web: Web): void {
    const { definer, writer, readers } = web;
    web.start = definer ? writePosition(definer.slot) - Number(writesEarly(definer)) : 0;
    let end = writer ? writePosition(writer.slot) + 1 : 0;
    if (web.isLiveOut) end = this.end;
    else for (const { slot } of readers) end = Math.max(end, writePosition(slot));
    web.end = end;
  }

  private mark({ register, start, end }: Web, isHeld: boolean): void {
    const { held } = this;
    const row = register * this.rowWords;
    for (let word = wordOf(start); word * WORD_BITS < end; word++) {
      const mask = maskOf(word, start, end);
      held[row + word] = isHeld ? held[row + word] | mask : held[row + word] & ~mask;
    }
  }
}

function wordOf(position: number): number {
  return (position / WORD_BITS) | 0;
}

/** The bits of a word that lie from `start` to just before `end`. */
function maskOf(word: number, start: number, end: number): number {
  const first = word * WORD_BITS;
  return (-1 << Math.max(start - first, 0)) & (-1 >>> Math.max(first + WORD_BITS - end, 0));
}

function writesEarly({ instruction }: Node): boolean {
  const { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "physical" && operand.flags & RegisterFlag.EarlyClobber) return true;
  }
  return false;
}
