import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { Failure } from "../process.ts";
import type { Result } from "../results.ts";
import { renderChart } from "./chart.ts";
import { renderTables } from "./tables.ts";

const PAGE = "benchmarks.md";
const CHART = "benchmarks.svg";
const OPENING = "<!-- npm run bench writes from here -->";
const CLOSING = "<!-- to here -->";

/** Writes the chart into a folder of docs, and the tables between the markers of its page. */
export async function writeReport(results: readonly Result[], docs: string): Promise<void> {
  if (results.length === 0) throw new Failure("nothing has been measured yet");
  const path = join(docs, PAGE);
  const page = readFileSync(path, "utf8");
  const [start, end] = [page.indexOf(OPENING), page.indexOf(CLOSING)];
  if (start < 0 || end < start) throw new Failure(`${path} lacks its markers, ${OPENING} and ${CLOSING}`);
  const picture = `![Wavesmith beside llc, by group](${CHART})`;
  const parts = [page.slice(0, start) + OPENING, picture, renderTables(results), page.slice(end)];
  writeFileSync(path, await format(parts.join("\n\n"), { ...(await resolveConfig(path)), filepath: path }));
  writeFileSync(join(docs, CHART), renderChart(results));
}
