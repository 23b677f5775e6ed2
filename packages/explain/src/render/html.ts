/** The report as one page. The words are written beforehand; the script draws only the chart and the two listings. */
import type { Explanation } from "../model.ts";
import { escaped, findingsOf } from "./html-findings.ts";
import { worstFirst, type Remedies } from "./overview.ts";
import { PAGE_SCRIPT } from "./page-script.ts";
import { PAGE_STYLE } from "./page-style.ts";
import { summaryOf } from "./words.ts";

/** How to write the page. */
export interface HtmlOptions {
  /** For a reader who has no command line. */
  readonly remedies?: Remedies;
}

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

const EXPLORER = `<div id="explorer" hidden>
<div class="card" id="pressure">
<div class="toolbar"><h2>Pressure before spilling</h2><span id="banks"></span>
<span id="tools"><button id="peak" title="Go to the peak (P)">Peak</button><button id="zoom-out" aria-label="Zoom out" title="Zoom out (−)">−</button><button id="zoom-in" aria-label="Zoom in" title="Zoom in (+), or drag across the chart">+</button></span></div>
<div id="plot"><canvas id="chart" role="slider" tabindex="0" aria-valuemin="1" aria-label="Registers live at each instruction"></canvas></div>
<div id="ranges" tabindex="0" role="group" aria-label="When each value is live"><div><canvas></canvas></div></div>
<div class="toolbar"><p id="status"></p>
<span class="legend"><i class="live"></i>live <i class="over"></i>over <i class="limit"></i>available <i class="store"></i>store <i class="reload"></i>reload <i class="loop"></i>loop</span>
<span class="legend" id="keys">← → PgUp PgDn move · + − zoom · P finds the peak</span></div>
</div>
<div class="card pane"><h2 id="file"></h2><p id="no-source" class="faint">This file's text was not found.</p><div id="source" class="listing" tabindex="0" role="group" aria-label="Source"><div></div></div></div>
<div class="card pane"><h2>Code before allocation</h2><div id="code" class="listing" tabindex="0" role="group" aria-label="Code"><div></div></div></div>
</div>`;

/** One self-contained page. It has a chart and listings if the explanation was made with `timeline`. */
export function renderHtml(explanation: Explanation, { remedies }: HtmlOptions = {}): string {
  const { file, sources = [] } = explanation;
  const functions = worstFirst(explanation.functions);
  const data = {
    sources,
    functions: functions.map(({ name, timeline, peaks }) => ({ name, timeline, bank: peaks.at(0)?.bank })),
  };
  const choices = functions.map(
    (fn) => `<option>${escaped(`${fn.displayName} — ${summaryOf(fn)}`)}</option>`,
  );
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
<div id="findings">${findingsOf(explanation, remedies)}</div>
${EXPLORER}
</main>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${PAGE_SCRIPT}</script>
</html>
`;
}
