/** What a report is made of: sections of rows of cells. The terminal and the page lay the same rows out. */

export type Tone = "plain" | "strong" | "faint" | "name" | "good" | "bad";

export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
  readonly isNumber?: boolean;
  /** Draws a bar this full, from 0 to 1, in place of text. */
  readonly share?: number;
}

/** Cells that line up with those of the rows around them, or phrases that run on. */
export type Row = { readonly cells: readonly Cell[] } | { readonly phrases: readonly Cell[] };

export interface Section {
  readonly title: string;
  readonly rows: readonly Row[];
}

export const say = (text: string, tone?: Tone): Cell => ({ text, tone });
export const figure = (count: number, tone?: Tone): Cell => ({
  text: withCommas(count),
  tone,
  isNumber: true,
});
export const bar = (share: number, tone: Tone): Cell => ({ text: "", tone, share: Math.min(1, share) });
export const sentence = (...phrases: (Cell | string)[]): Row => ({
  phrases: phrases.map((each) => (typeof each === "string" ? say(each) : each)),
});

export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The heads of a table's columns. Those of numbers end in `#`, which is not shown. */
export function headings(...words: string[]): Row {
  return {
    cells: words.map((word) => ({
      text: word.replace("#", ""),
      tone: "faint",
      isNumber: word.endsWith("#"),
    })),
  };
}

export function sum<Each>(list: readonly Each[], amountOf: (each: Each) => number): number {
  return list.reduce((total, each) => total + amountOf(each), 0);
}
