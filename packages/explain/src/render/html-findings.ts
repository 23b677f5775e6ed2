/** The words of the page: the module's overview, each function's sections, and the closing notes. */
import { printable } from "@wavesmith/diagnostics";
import type { Explanation, FunctionExplanation } from "../model.ts";
import { notesOf, overviewOf, worstFirst, type Remedies } from "./overview.ts";
import { sectionsOf, whoseAllocation } from "./report.ts";
import type { Cell, Row, Section } from "./rows.ts";

const MOST_ROWS = 9;
/** A longer cell may take several lines, so that a table fits a narrow card. */
const LONGEST_UNBROKEN = 14;

export function findingsOf(explanation: Explanation, remedies: Remedies | undefined): string {
  const whose = whoseAllocation(explanation);
  const articles = worstFirst(explanation.functions).map((fn, at) => articleOf(fn, whose, at === 0));
  return [
    overviewCard(explanation),
    articles.join("\n") || "<p>There is no function to explain.</p>",
    ...notesOf(explanation, remedies).map((note) => `<p class="note">${escaped(note)}</p>`),
  ].join("\n");
}

/** The names, which end the terminal's rows, come first here, as buttons. */
function overviewCard(explanation: Explanation): string {
  const rows = overviewOf(explanation, Infinity).flatMap((row) => ("cells" in row ? [row.cells] : []));
  if (rows.length === 0) return "";
  const [headings, ...functions] = rows;
  const names = headings.length - 1;
  const figuresOf = (tag: string, cells: readonly Cell[]): string =>
    cells
      .slice(0, names)
      .map((each) => element(tag, each))
      .join("");
  const body = functions.map((cells, at) => {
    const [name, ...remarks] = cells.slice(names).map((each) => element("span", each));
    return `<tr><td><button data-function="${at}">${name}</button> ${remarks.join("")}</td>${figuresOf("td", cells)}</tr>`;
  });
  return `<div id="overview" class="card"><h2>${functions.length} functions, the worst first</h2>
<div><table><tr>${element("th", headings[names])}${figuresOf("th", headings)}</tr>${body.join("")}</table></div></div>`;
}

export function escaped(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function articleOf(fn: FunctionExplanation, whose: string, isShown: boolean): string {
  const sections = sectionsOf(fn, MOST_ROWS);
  const isFigures = ({ title }: Section): boolean => ["Registers", "Memory", "Occupancy"].includes(title);
  const cards = [
    sections.filter(isFigures),
    ...sections.filter((each) => !isFigures(each)).map((each) => [each]),
  ];
  return `<article${isShown ? "" : " hidden"}><h1 title="${escaped(fn.name)}">${escaped(fn.displayName)}</h1>
<p class="faint">${escaped(`${fn.isKernel ? "Kernel" : "Function"} for ${fn.cpu}, ${whose}`)}</p>
<div class="cards">${cards.map((card) => `<div class="card">${card.map(sectionOf).join("")}</div>`).join("")}</div></article>`;
}

/** Rows of cells that follow each other make one table. */
function sectionOf({ title, rows }: Section): string {
  const isCells = (at: number): boolean => at in rows && "cells" in rows[at];
  const rowOf = (row: Row, at: number): string => {
    if ("phrases" in row) return `<p>${row.phrases.map((each) => element("span", each)).join("")}</p>`;
    const cells = row.cells.map((each) => element("td", each)).join("");
    return `${isCells(at - 1) ? "" : "<table>"}<tr>${cells}</tr>${isCells(at + 1) ? "" : "</table>"}`;
  };
  return `<section><h2>${escaped(title)}</h2>${rows.map(rowOf).join("")}</section>`;
}

function element(tag: string, { text, tone = "plain", isNumber, share }: Cell): string {
  const contents =
    share === undefined
      ? escaped(text)
      : `<span class="bar"><i style="width:${(share * 100).toFixed(1)}%"></i></span>`;
  const shape = isNumber ? " number" : text.length > LONGEST_UNBROKEN ? " long" : "";
  return `<${tag} class="${tone}${shape}">${contents}</${tag}>`;
}
