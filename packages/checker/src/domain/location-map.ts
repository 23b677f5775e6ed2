/**
 * A map from locations to values that is copied in constant time, and compared with a relative in
 * time proportional to their differences. It is a radix tree whose nodes are copied on first write.
 */
import type { Value } from "./value.ts";

const LEVEL_BITS = 5;
const FANOUT = 1 << LEVEL_BITS;
const DIGIT_MASK = FANOUT - 1;

interface Node {
  /** The only map that may change it. */
  readonly owner: object;
  /** Empty in a leaf. */
  readonly children: (Node | undefined)[];
  /** Empty above the leaves. */
  readonly values: (Value | undefined)[];
  /** Whether a choice was ever stored below it. */
  hasChoice: boolean;
}

export type PairVisitor = (location: number, left: Value | undefined, right: Value | undefined) => void;

const EMPTY_SLOTS: readonly undefined[] = Array.from({ length: FANOUT }, () => undefined);
const NO_SLOTS: never[] = [];

export class LocationMap {
  #owner: object = {};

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
    this.#owner = {};
    return new LocationMap(this.rootShift, this.root);
  }

  get(location: number): Value | undefined {
    let node = this.root;
    for (let shift = this.rootShift; node && shift > 0; shift -= LEVEL_BITS) {
      node = node.children[(location >> shift) & DIGIT_MASK];
    }
    return node?.values[location & DIGIT_MASK];
  }

  set(location: number, value: Value | undefined): void {
    if (!value && !this.get(location)) return;
    const isChoice = value?.kind === "choice";
    let node = (this.root = this.#owned(this.root, this.rootShift));
    for (let shift = this.rootShift; shift > 0; shift -= LEVEL_BITS) {
      node.hasChoice ||= isChoice;
      const digit = (location >> shift) & DIGIT_MASK;
      node = node.children[digit] = this.#owned(node.children[digit], shift - LEVEL_BITS);
    }
    node.hasChoice ||= isChoice;
    node.values[location & DIGIT_MASK] = value;
  }

  /** Drops the locations that fail the test. */
  retain(keeps: (location: number) => boolean): void {
    this.root = this.root && this.#retain(this.root, this.rootShift, 0, keeps);
  }

  /** Visits every location that is set in either map. */
  visitAll(other: LocationMap, visit: PairVisitor): void {
    compare(this.root, other.root, this.rootShift, 0, true, visit);
  }

  /** Visits the locations where the maps differ, and those that hold a choice. */
  visitDifferences(other: LocationMap, visit: PairVisitor): void {
    compare(this.root, other.root, this.rootShift, 0, false, visit);
  }

  #owned(node: Node | undefined, shift: number): Node {
    if (node?.owner === this.#owner) return node;
    return {
      owner: this.#owner,
      children: shift === 0 ? NO_SLOTS : (node?.children ?? EMPTY_SLOTS).slice(),
      values: shift === 0 ? (node?.values ?? EMPTY_SLOTS).slice() : NO_SLOTS,
      hasChoice: node?.hasChoice ?? false,
    };
  }

  #retain(start: Node, shift: number, first: number, keeps: (location: number) => boolean): Node | undefined {
    let node = start;
    let isEmpty = true;
    for (let digit = 0; digit < FANOUT; digit++) {
      if (shift === 0) {
        if (!node.values[digit]) continue;
        if (keeps(first + digit)) isEmpty = false;
        else (node = this.#owned(node, shift)).values[digit] = undefined;
        continue;
      }
      const child = node.children[digit];
      const kept = child && this.#retain(child, shift - LEVEL_BITS, first + (digit << shift), keeps);
      if (kept) isEmpty = false;
      if (kept !== child) (node = this.#owned(node, shift)).children[digit] = kept;
    }
    return isEmpty ? undefined : node;
  }
}

function compare(
  left: Node | undefined,
  right: Node | undefined,
  shift: number,
  first: number,
  all: boolean,
  visit: PairVisitor,
): void {
  if (left === right && !(left && (all || left.hasChoice))) return;
  for (let digit = 0; digit < FANOUT; digit++) {
    if (shift > 0) {
      const start = first + (digit << shift);
      compare(left?.children[digit], right?.children[digit], shift - LEVEL_BITS, start, all, visit);
      continue;
    }
    const a = left?.values[digit];
    const b = right?.values[digit];
    if (a !== b || (a && (all || a.kind === "choice"))) visit(first + digit, a, b);
  }
}
