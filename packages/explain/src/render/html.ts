/** The report as one page. The words are written here; the script draws only the chart and the two listings. */
import { printable } from "@wavesmith/diagnostics";
import { totalSpills } from "../figures.ts";
import type { Explanation, FunctionExplanation } from "../model.ts";
import { PAGE_SCRIPT } from "./page-script.ts";
import { PAGE_STYLE } from "./page-style.ts";
import { sectionsOf, whoseAllocation } from "./report.ts";
import type { Cell, Row, Section } from "./rows.ts";
import { summaryOf } from "./words.ts";

const MOST_ROWS = 9;
const LONGEST_UNBROKEN = 14;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

const EXPLORER = `<div id="explorer" hidden>
<div class="card" id="pressure">
<div class="toolbar"><h2>Pressure before spilling</h2><span id="banks"></span>
<span id="tools"><button id="peak" title="Go to the peak (P)">Peak</button><button id="zoom-out" aria-label="Zoom out" title="Zoom out (−)">−</button><button id="zoom-in" aria-label="Zoom in" title="Zoom in (+), or drag across the chart">+</button></span></div>
<div id="plot"><canvas id="chart" role="slider" tabindex="0" aria-valuemin="1" aria-label="Registers live at each instruction"></canvas></div>
<div id="ranges" tabindex="0" role="group" aria-label="When each value is live"><div><canvas></canvas></div></div>
<div class="toolbar"><p id="status"></p>
<span class="legend"><i class="live"></i>live <i class="over"></i>over <i class="limit"></i>available <i class="store"></i>store <i class="reload"></i>reload <i class="loop"></i>loop</span></div>
</div>
<div class="card pane"><h2 id="file"></h2><p id="no-source" class="faint">This file's text was not found.</p><div id="source" class="listing" tabindex="0" role="group" aria-label="Source"><div></div></div></div>
<div class="card pane"><h2>Code before allocation</h2><div id="code" class="listing" tabindex="0" role="group" aria-label="Code"><div></div></div></div>
</div>`;

/** One self-contained page. It has a chart and listings if the explanation was made with `timeline`. */
export function renderHtml(explanation: Explanation): string {
  const { file, functions, sources = [] } = explanation;
  const first = [
    functions.findIndex((fn) => fn.isKernel && totalSpills(fn) > 0),
    functions.findIndex((fn) => fn.isKernel),
    0,
  ].find((at) => at >= 0);
  const data = {
    sources,
    first,
    functions: functions.map(({ name, timeline, peaks }) => ({ name, timeline, bank: peaks.at(0)?.bank })),
  };
  const choices = functions.map(
    (fn) => `<option>${escaped(`${fn.displayName} — ${summaryOf(fn)}`)}</option>`,
  );
  const articles = functions.map((fn, at) => articleOf(fn, whoseAllocation(explanation), at === first));
  // Without `autocomplete`, Back would put the picker's old choice above whichever report the script shows.
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escaped(file)} · Wavesmith</title>
<style>${PAGE_STYLE}</style>
<header><b>Wavesmith</b><span class="faint">${escaped(file)}</span>
<select id="function" aria-label="Function" autocomplete="off"${functions.length > 1 ? "" : " hidden"}>${choices.join("")}</select>
<nav id="jumps" hidden><button id="to-findings">Findings</button><button id="to-explorer">Chart and code</button></nav></header>
<main>
<div id="findings">${articles.join("\n") || "<p>There is no function to explain.</p>"}</div>
${EXPLORER}
</main>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${PAGE_SCRIPT}</script>
</html>
`;
}

function escaped(text: string): string {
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
  return `<${tag} class="${tone}${isNumber ? " number" : text.length > LONGEST_UNBROKEN ? " long" : ""}">${contents}</${tag}>`;
}
