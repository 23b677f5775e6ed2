/** A priority queue of places in an order: the least key first, and among equal keys the earliest place. */

/** More than any region has. */
const PLACES = 1 << 16;

export class PlaceHeap {
  private readonly items: number[] = [];

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  get firstPlace(): number {
    return this.items[0] % PLACES;
  }

  /** Infinite if it is empty. */
  get firstKey(): number {
    return this.isEmpty ? Infinity : Math.floor(this.items[0] / PLACES);
  }

  push(key: number, place: number): void {
    const { items } = this;
    const item = key * PLACES + place;
    let at = items.length;
    for (; at > 0 && items[(at - 1) >> 1] > item; at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1];
    items[at] = item;
  }

  /** Removes the first, and gives its place. */
  pop(): number {
    const { items, firstPlace } = this;
    const item = items.pop();
    if (item === undefined || items.length === 0) return firstPlace;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && items[child + 1] < items[child]) child++;
      if (items[child] >= item) break;
      items[at] = items[child];
    }
    items[at] = item;
    return firstPlace;
  }
}
