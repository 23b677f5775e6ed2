/** Looks names up in a `PackedDictionary`, decoding one page for each. */
import { NONE, PAGE_SIZE, RADIX, readRow, type PackedDictionary, type Row } from "./format.ts";

interface Page {
  readonly names: readonly string[];
  readonly rows: readonly Row[];
}

export class Dictionary {
  readonly #packed: PackedDictionary;
  readonly #pages = new Map<number, Page>();

  constructor(packed: PackedDictionary) {
    this.#packed = packed;
  }

  /** The name's place in sorted order, or `NONE`. */
  indexOf(name: string): number {
    const page = this.#pageOf(name);
    const place = this.#page(page).names.indexOf(name);
    return place < 0 ? NONE : page * PAGE_SIZE + place;
  }

  name(index: number): string {
    return this.#page(Math.floor(index / PAGE_SIZE)).names[index % PAGE_SIZE];
  }

  row(index: number): number[] {
    return readRow(this.#page(Math.floor(index / PAGE_SIZE)).rows[index % PAGE_SIZE]);
  }

  *names(): Iterable<string> {
    for (const page of this.#packed) yield* readPage(page).names;
  }

  /** The last page whose first name is not after this one. */
  #pageOf(name: string): number {
    // A page opens with its first name and a space, and only the space sorts before "!".
    const bound = `${name}!`;
    let low = 0;
    let high = this.#packed.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#packed[middle] < bound) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  #page(index: number): Page {
    let page = this.#pages.get(index);
    if (!page) this.#pages.set(index, (page = readPage(this.#packed[index])));
    return page;
  }
}

function readPage(text: string): Page {
  const names: string[] = [];
  const rows: Row[] = [];
  let name = "";
  for (const entry of text.split(";")) {
    const colon = entry.indexOf(":");
    const space = entry.indexOf(" ");
    const shared = colon < 0 ? "" : name.slice(0, parseInt(entry, RADIX));
    name = shared + entry.slice(colon + 1, space);
    names.push(name);
    rows.push(entry.slice(space + 1));
  }
  return { names, rows };
}
