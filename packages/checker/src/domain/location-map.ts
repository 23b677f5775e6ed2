/**
 * A map from locations to values that is copied in constant time, and compared with a relative in
 * time proportional to their differences. It is a radix tree whose nodes are copied on first write.
 */
import type { Value } from "./value.ts";

const LEVEL_BITS = 4;
const FANOUT = 1 << LEVEL_BITS;
const DIGIT_MASK = FANOUT - 1;
const TOP_BIT = 31;

interface Node {
  /** The only map that may change it. */
  readonly owner: number;
  /** Empty in a leaf. */
  readonly children: (Node | undefined)[];
  /** Empty above the leaves. */
  readonly values: (Value | undefined)[];
  /** A bit for each child or value that is there. */
  present: number;
  /** Whether a choice was ever stored below it. */
  hasChoice: boolean;
}

export type PairVisitor = (location: number, left: Value | undefined, right: Value | undefined) => void;

const EMPTY_SLOTS: readonly undefined[] = Array.from({ length: FANOUT }, () => undefined);
const NO_SLOTS: never[] = [];

let owners = 0;

export class LocationMap {
  #owner = ++owners;

  private constructor(
    /** How far a location is shifted to find its branch at the root. */
    private readonly rootShift: number,
    private root: Node | undefined,
  ) {}

  /** An empty map for the locations below `capacity`. */
  static empty(capacity: number): LocationMap {
    let shift = 0;
    while (2 ** (shift + LEVEL_BITS) < capacity) shift += LEVEL_BITS;
    return new LocationMap(shift, undefined);
  }

  clone(): LocationMap {
    this.#owner = ++owners;
    return new LocationMap(this.rootShift, this.root);
  }

  isSameAs(other: LocationMap): boolean {
    return this.root === other.root && this.root?.hasChoice !== true;
  }

  get(location: number): Value | undefined {
    let node = this.root;
    for (let shift = this.rootShift; node && shift > 0; shift -= LEVEL_BITS) {
      node = node.children[(location >> shift) & DIGIT_MASK];
    }
    return node?.values[location & DIGIT_MASK];
  }

  set(location: number, value: Value | undefined): void {
    if (!value) {
      if (this.root && this.get(location)) this.root = this.#without(this.root, this.rootShift, location);
      return;
    }
    const isChoice = value.kind === "choice";
    let node = (this.root = this.#owned(this.root, this.rootShift));
    for (let shift = this.rootShift; ; shift -= LEVEL_BITS) {
      const digit = (location >> shift) & DIGIT_MASK;
      node.present |= 1 << digit;
      if (isChoice) node.hasChoice = true;
      if (shift === 0) break;
      node = node.children[digit] = this.#owned(node.children[digit], shift - LEVEL_BITS);
    }
    node.values[location & DIGIT_MASK] = value;
  }

  /** Drops the locations that fail the test. */
  retain(keeps: (location: number) => boolean): void {
    this.root = this.root && this.#retain(this.root, this.rootShift, 0, keeps);
  }

  /** Visits every location that is set in either map. */
  visitAll(other: LocationMap, visit: PairVisitor): void {
    if (this.root ?? other.root) compare(this.root, other.root, this.rootShift, 0, true, visit);
  }

  /** Visits the locations where the maps differ, and those that hold a choice. */
  visitDifferences(other: LocationMap, visit: PairVisitor): void {
    if (!this.isSameAs(other)) compare(this.root, other.root, this.rootShift, 0, false, visit);
  }

  #owned(node: Node | undefined, shift: number): Node {
    if (node?.owner === this.#owner) return node;
    return {
      owner: this.#owner,
      children: shift === 0 ? NO_SLOTS : (node?.children ?? EMPTY_SLOTS).slice(),
      values: shift === 0 ? (node?.values ?? EMPTY_SLOTS).slice() : NO_SLOTS,
      present: node?.present ?? 0,
      hasChoice: node?.hasChoice ?? false,
    };
  }

  /** The node with one of its children replaced, or one of its values dropped; `undefined` if that empties it. */
  #with(start: Node, shift: number, digit: number, child: Node | undefined): Node | undefined {
    if (!child && start.present === 1 << digit) return undefined;
    const node = this.#owned(start, shift);
    if (shift === 0) node.values[digit] = undefined;
    else node.children[digit] = child;
    if (!child) node.present &= ~(1 << digit);
    return node;
  }

  #without(node: Node, shift: number, location: number): Node | undefined {
    const digit = (location >> shift) & DIGIT_MASK;
    const child = shift > 0 ? node.children[digit] : undefined;
    return this.#with(node, shift, digit, child && this.#without(child, shift - LEVEL_BITS, location));
  }

  #retain(start: Node, shift: number, first: number, keeps: (location: number) => boolean): Node | undefined {
    let node: Node | undefined = start;
    for (let rest = start.present; node && rest !== 0; rest &= rest - 1) {
      const digit = lowestBit(rest);
      const child: Node | undefined = shift > 0 ? node.children[digit] : undefined;
      const kept: Node | undefined =
        child && this.#retain(child, shift - LEVEL_BITS, first + (digit << shift), keeps);
      if (child ? kept !== child : !keeps(first + digit)) node = this.#with(node, shift, digit, kept);
    }
    return node;
  }
}

function lowestBit(bits: number): number {
  return TOP_BIT - Math.clz32(bits & -bits);
}

function compare(
  left: Node | undefined,
  right: Node | undefined,
  shift: number,
  first: number,
  all: boolean,
  visit: PairVisitor,
): void {
  for (let rest = (left?.present ?? 0) | (right?.present ?? 0); rest !== 0; rest &= rest - 1) {
    const digit = lowestBit(rest);
    if (shift > 0) {
      const a = left?.children[digit];
      const b = right?.children[digit];
      if (all || a !== b || a?.hasChoice)
        compare(a, b, shift - LEVEL_BITS, first + (digit << shift), all, visit);
    } else {
      const a = left?.values[digit];
      const b = right?.values[digit];
      if (all || a !== b || a?.kind === "choice") visit(first + digit, a, b);
    }
  }
}
