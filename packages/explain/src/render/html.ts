/** The report as one page. The words are written here; the script draws only the chart and the two listings. */
import { printable } from "@wavesmith/diagnostics";
import { totalSpills } from "../figures.ts";
import type { Explanation, FunctionExplanation } from "../model.ts";
import { PAGE_SCRIPT } from "./page-script.ts";
import { PAGE_STYLE } from "./page-style.ts";
import { sectionsOf, summaryOf, whoseAllocation, type Cell, type Row, type Section } from "./report.ts";

const MOST_ROWS = 9;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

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
    functions: functions.map(({ timeline, peaks }) => ({ timeline, bank: peaks.at(0)?.bank })),
  };
  const choices = functions.map(
    (fn, at) =>
      `<option${at === first ? " selected" : ""}>${escaped(`${fn.name} — ${summaryOf(fn)}`)}</option>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escaped(file)} · Wavesmith</title>
<style>${PAGE_STYLE}</style>
<header><b>Wavesmith</b><span class="faint">${escaped(file)}</span>
<select id="function" aria-label="Function"${functions.length > 1 ? "" : " hidden"}>${choices.join("")}</select></header>
${functions.map((fn, at) => articleOf(fn, whoseAllocation(explanation), at === first)).join("\n") || "<p>There is no function to explain.</p>"}
<main id="explorer" hidden>
<div class="card">
<div class="toolbar"><h2>Pressure before spilling</h2><span id="banks"></span>
<span class="legend"><i class="live"></i>live <i class="over"></i>over <i class="limit"></i>available <i class="store"></i>store <i class="reload"></i>reload <i class="loop"></i>loop</span>
<button id="peak">Go to the peak</button><button id="whole">Zoom out</button></div>
<canvas id="chart" role="img" aria-label="Registers live along the function, against those available"></canvas>
<div id="ranges"><div><canvas role="img" aria-label="When each value is live"></canvas></div></div>
<p id="status" class="faint"></p>
</div>
<div class="panes">
<div class="card"><h2 id="file">Source</h2><div id="source" class="listing" tabindex="0"><div></div></div></div>
<div class="card"><h2>Code before allocation</h2><div id="code" class="listing" tabindex="0"><div></div></div></div>
</div>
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
  const isPeak = ({ title }: Section): boolean => title.endsWith("peak");
  const isFigures = ({ title }: Section): boolean => ["Registers", "Memory", "Occupancy"].includes(title);
  const cards = [
    sections.filter(isFigures),
    sections.filter(isPeak),
    sections.filter((each) => !isFigures(each) && !isPeak(each)),
  ];
  return `<article${isShown ? "" : " hidden"}><h1>${escaped(fn.name)}</h1>
<p class="faint">${escaped(`${fn.isKernel ? "Kernel" : "Function"} for ${fn.cpu}, ${whose}`)}</p>
<div class="cards">${cards.map((card) => (card.length > 0 ? `<div class="card">${card.map(sectionOf).join("")}</div>` : "")).join("")}</div></article>`;
}

function sectionOf({ title, rows }: Section): string {
  const lineOf = (row: Row): string =>
    "phrases" in row ? `<p>${row.phrases.map((each) => element("span", each)).join("")}</p>` : "";
  const tableRowOf = (row: Row): string =>
    "cells" in row ? `<tr>${row.cells.map((each) => element("td", each)).join("")}</tr>` : "";
  const table = rows.map(tableRowOf).join("");
  return `<section><h2>${title}</h2>${rows.map(lineOf).join("")}${table && `<table>${table}</table>`}</section>`;
}

function element(tag: string, { text, tone = "plain", isNumber, share }: Cell): string {
  const contents =
    share === undefined
      ? escaped(text)
      : `<span class="bar"><i style="width:${(share * 100).toFixed(1)}%"></i></span>`;
  return `<${tag} class="${tone}${isNumber ? " number" : ""}">${contents}</${tag}>`;
}
