/** Writes the building blocks of the packed format. */
import {
  PAGE_SIZE,
  RADIX,
  type PackedDictionary,
  type Row,
} from "../../../packages/mir-core/src/tables/format.ts";

export function packRow(numbers: readonly number[]): Row {
  return numbers.map((number) => number.toString(RADIX)).join(",");
}

/** A set of numbers as triples of first, count and step. */
export function toRuns(numbers: Iterable<number>): number[] {
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  const runs: number[] = [];
  for (let start = 0; start < sorted.length;) {
    const step = start + 1 < sorted.length ? sorted[start + 1] - sorted[start] : 1;
    let count = 1;
    while (sorted[start + count] === sorted[start] + count * step) count++;
    runs.push(sorted[start], count, step);
    start += count;
  }
  return runs;
}

/** Items in the order of a dictionary, by code unit. */
export function sortedByName<Item extends { readonly name: string }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** For each item, in its original order, its place in a dictionary of them all. */
export function dictionaryIndices(items: readonly { readonly name: string }[]): number[] {
  const places = new Map(sortedByName(items).map((item, index) => [item, index]));
  return items.map((item) => places.get(item) ?? 0);
}

export interface Entry {
  readonly name: string;
  readonly row: readonly number[];
}

export function packDictionary(entries: readonly Entry[]): PackedDictionary {
  const sorted = sortedByName(entries);
  const pages: string[] = [];
  for (let start = 0; start < sorted.length; start += PAGE_SIZE) {
    const page = sorted.slice(start, start + PAGE_SIZE);
    pages.push(
      page
        .map(
          ({ name, row }, index) =>
            `${index === 0 ? name : abbreviate(name, page[index - 1].name)} ${packRow(row)}`,
        )
        .join(";"),
    );
  }
  return pages;
}

function abbreviate(name: string, previous: string): string {
  let shared = 0;
  while (shared < name.length && name[shared] === previous[shared]) shared++;
  return `${shared.toString(RADIX)}:${name.slice(shared)}`;
}

/** A list that holds each string once. */
export class Pool {
  readonly #indices = new Map<string, number>();

  /** The index of the string, which is added if it is new. */
  add(text: string): number {
    const index = this.#indices.get(text) ?? this.#indices.size;
    this.#indices.set(text, index);
    return index;
  }

  addRow(numbers: readonly number[]): number {
    return this.add(packRow(numbers));
  }

  list(): string[] {
    return [...this.#indices.keys()];
  }
}
