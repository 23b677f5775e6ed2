import type { Interval } from "../analysis/fixed.ts";

/** Later than any position. */
export const FOREVER = 2 ** 30;

/** Who holds one cell of the register file, and when. The intervals never overlap. */
export class Timeline<Owner> {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly owners: Owner[] = [];
  /** Where the last search ended. Searches mostly move forward a little, or not at all. */
  private cursor = 0;

  /** The position at which the cell is next taken: `position` itself if it is taken then. */
  freeUntil(position: number): number {
    const index = this.firstEndingAfter(position);
    return index < this.starts.length ? Math.max(this.starts[index], position) : FOREVER;
  }

  /** The end of the first interval that ends after this position. There must be one. */
  heldUntil(position: number): number {
    return this.ends[this.firstEndingAfter(position)];
  }

  ownerAt(position: number): Owner | undefined {
    return this.freeUntil(position) === position ? this.owners[this.cursor] : undefined;
  }

  /** Adds those who hold the cell at some time in the interval. */
  collectOwners({ start, end }: Interval, into: Set<Owner>): void {
    const { starts } = this;
    for (let index = this.firstEndingAfter(start); index < starts.length && starts[index] < end; index++) {
      into.add(this.owners[index]);
    }
  }

  /** Takes the cell, which must be free or held by the same owner. */
  take({ start, end }: Interval, owner: Owner): void {
    let index = this.firstEndingAfter(start);
    const { starts, ends, owners } = this;
    if (index === starts.length) {
      starts.push(start);
      ends.push(end);
      owners.push(owner);
    } else if (starts[index] >= end) {
      starts.splice(index, 0, start);
      ends.splice(index, 0, end);
      owners.splice(index, 0, owner);
    } else {
      if (owners[index] !== owner) throw new Error("two values were given one register");
      starts[index] = Math.min(starts[index], start);
      while (index + 1 < starts.length && starts[index + 1] < end) {
        if (owners[++index] !== owner) throw new Error("two values were given one register");
        ends[index - 1] = starts[index];
      }
      ends[index] = Math.max(ends[index], end);
    }
  }

  /** Frees whatever this owner holds in the interval. */
  release({ start, end }: Interval, owner: Owner): void {
    const { starts, ends, owners } = this;
    for (let index = this.firstEndingAfter(start); index < starts.length && starts[index] < end;) {
      if (owners[index] !== owner) index++;
      else for (const column of [starts, ends, owners]) column.splice(index, 1);
    }
  }

  private firstEndingAfter(position: number): number {
    const { ends, cursor } = this;
    let low = 0;
    let high = ends.length;
    if (cursor <= high && (cursor === 0 || ends[cursor - 1] <= position)) {
      if (cursor === high || ends[cursor] > position) return cursor;
      low = cursor + 1;
      if (low === high || ends[low] > position) return (this.cursor = low);
    }
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] > position) high = middle;
      else low = middle + 1;
    }
    return (this.cursor = low);
  }
}
