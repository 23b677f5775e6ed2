/** A priority queue of places in an order: the least key first, and among equal keys the earliest place. */
import { Heap } from "@wavesmith/mir-core/internal";

/** More than any region has. */
const PLACES = 1 << 16;

const isLess = (a: number, b: number): boolean => a < b;

export class PlaceHeap {
  private readonly items = new Heap(isLess);

  get isEmpty(): boolean {
    return this.items.peek() === undefined;
  }

  get firstPlace(): number {
    return (this.items.peek() ?? NaN) % PLACES;
  }

  /** Infinite if it is empty. */
  get firstKey(): number {
    return Math.floor((this.items.peek() ?? Infinity) / PLACES);
  }

  push(key: number, place: number): void {
    this.items.push(key * PLACES + place);
  }

  /** Removes the first, and gives its place. */
  pop(): number {
    return (this.items.pop() ?? NaN) % PLACES;
  }
}
