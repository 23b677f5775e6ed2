/** The report for a terminal. */
import { paint as inStyle, printable } from "@wavesmith/diagnostics";
import { spillsOwnValues } from "../figures.ts";
import type { Explanation, FunctionExplanation } from "../model.ts";
import { notesOf, overviewOf, worstFirst } from "./overview.ts";
import { sectionsOf, whoseAllocation } from "./report.ts";
import type { Cell, Row, Section, Tone } from "./rows.ts";

/** How to write the report. */
export interface TextOptions {
  /** Whether to use a terminal's colours. */
  readonly colour?: boolean;
  /** Whether to give every function a whole report, and cut no list short. */
  readonly full?: boolean;
}

const MOST_ROWS = 7;
const MOST_IN_OVERVIEW = 20;
const TITLE_WIDTH = 11;
const LINE_WIDTH = 110;
const WIDEST_COLUMN = 36;
const WIDEST_CELL = 120;
const BAR_WIDTH = 20;

type Paint = (text: string, tone?: Tone) => string;

/** An overview if there are several functions, and then a screen for each kernel and each function that spills. */
export function renderText(
  explanation: Explanation,
  { colour = false, full = false }: TextOptions = {},
): string {
  const { file, functions, omitted } = explanation;
  if (functions.length + omitted.length === 0) return `${printable(file)} defines no function.\n`;
  const paint = painter(colour);
  const heading = (name: string, about: string): string =>
    `${paint(printable(name), "strong")}  ${paint(`${printable(about)}, ${whoseAllocation(explanation)}`, "faint")}`;
  const isWhole = (fn: FunctionExplanation): boolean =>
    full || functions.length === 1 || fn.isKernel || spillsOwnValues(fn);
  const overview = layOut(overviewOf(explanation, full ? Infinity : MOST_IN_OVERVIEW), paint).map(
    (line) => `  ${line}`,
  );
  const parts = [
    overview.length > 0
      ? [heading(file, `${functions.length} functions, the worst first`), "", ...overview]
      : [],
    ...worstFirst(functions)
      .filter(isWhole)
      .map((fn) => [
        heading(fn.displayName, `${fn.isKernel ? "kernel" : "function"} for ${fn.cpu}`),
        ...sectionsOf(fn, full ? Infinity : MOST_ROWS).flatMap((section) => sectionLines(section, paint)),
      ]),
    notesOf(explanation).map((note) => paint(printable(note), "faint")),
  ];
  return `${parts.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

const STYLES = { strong: "bold", faint: "dim", name: "cyan", good: "green", bad: "red" } as const;

function painter(colour: boolean): Paint {
  return (text, tone = "plain") =>
    !colour || text === "" || tone === "plain" ? text : inStyle(STYLES[tone], text);
}

function sectionLines({ title, rows }: Section, paint: Paint): string[] {
  const lines = layOut(rows, paint).map(
    (line, at) =>
      `  ${at === 0 ? paint(title.padEnd(TITLE_WIDTH), "strong") : " ".repeat(TITLE_WIDTH)}${line}`,
  );
  // What the function uses reads as one table.
  return title === "Memory" ? lines : ["", ...lines];
}

function layOut(rows: readonly Row[], paint: Paint): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    if ("cells" in row)
      row.cells.forEach((cell, at) => (widths[at] = Math.max(widths.at(at) ?? 0, textOf(cell).length)));
  }
  return rows.map((row) => {
    if ("phrases" in row)
      return row.phrases
        .map(({ text, tone }) => paint(clipped(printable(text), LINE_WIDTH - TITLE_WIDTH), tone))
        .join("");
    const cells = row.cells.map((cell, at) => {
      const text = textOf(cell);
      // One long name should not push every row out.
      const gap = " ".repeat(Math.max(0, Math.min(widths[at], WIDEST_COLUMN) - text.length));
      return cell.isNumber ? gap + paint(text, cell.tone) : paint(text, cell.tone) + gap;
    });
    return cells.join("  ").trimEnd();
  });
}

function textOf({ text, share }: Cell): string {
  if (share === undefined) return clipped(printable(text), WIDEST_CELL);
  const halves = share > 0 ? Math.max(1, Math.round(share * BAR_WIDTH * 2)) : 0;
  return "━".repeat(Math.floor(halves / 2)) + "╸".repeat(halves % 2);
}

function clipped(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1)}…` : text;
}
