/** Draws the terminal's report on an example, for the README. */
import { explain, renderText } from "@wavesmith/explain";
import { writeFileSync } from "node:fs";
import { readExample } from "./build.ts";

const EXAMPLE = "moments";
const OUTPUT = new URL("../../docs/images/explain.svg", import.meta.url);
const [COLUMN, ROW, MARGIN] = [8.4, 20, 24];
const BAR_THICKNESS = 7;
/** By the number of the terminal's escape. Any other ends a style. */
const COLOURS: Readonly<Record<string, string | undefined>> = {
  1: "#ffffff",
  2: "#98a1b3",
  31: "#ff7070",
  32: "#4cc38a",
  36: "#6cb4ff",
};
const PLAIN = "#d5dae4";
const BOLD = "1";
const ESCAPE = "\u001B[";

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** Each run of words is pinned to its columns, so that the picture lines up in any font. */
function drawLine(line: string, row: number): { shapes: string[]; columns: number } {
  const y = MARGIN + (row + 0.5) * ROW;
  const shapes: string[] = [];
  let columns = 0;
  for (const piece of `0m${line}`.split(ESCAPE)) {
    const style = piece.slice(0, piece.indexOf("m"));
    const text = piece.slice(style.length + 1);
    const fill = COLOURS[style] ?? PLAIN;
    for (const { 0: run, index } of text.matchAll(/[━╸]+|[^\s━╸]+(?: [^\s━╸]+)*/g)) {
      const x = (MARGIN + (columns + index) * COLUMN).toFixed(1);
      const width = ((run.length - (run.endsWith("╸") ? 0.5 : 0)) * COLUMN).toFixed(1);
      shapes.push(
        /^[━╸]/.test(run)
          ? `<rect x="${x}" y="${y - BAR_THICKNESS - 1}" width="${width}" height="${BAR_THICKNESS}" rx="2" fill="${fill}"/>`
          : `<text x="${x}" y="${y}" textLength="${width}" fill="${fill}"${style === BOLD ? ' font-weight="bold"' : ""}>${escaped(run)}</text>`,
      );
    }
    columns += text.length;
  }
  return { shapes, columns };
}

const ir = readExample(`${EXAMPLE}.ll`);
const report = renderText(explain(ir, { readSource: () => readExample(`${EXAMPLE}.cl`) }), { colour: true });
const lines = `$ wavesmith explain examples/${EXAMPLE}.ll\n\n${report}`.trimEnd().split("\n").map(drawLine);
const width = Math.ceil(2 * MARGIN + COLUMN * Math.max(...lines.map(({ columns }) => columns)));
const height = 2 * MARGIN + ROW * (lines.length - 0.5);
writeFileSync(
  OUTPUT,
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14">
<rect width="100%" height="100%" rx="10" fill="#191d26"/>
${lines.flatMap(({ shapes }) => shapes).join("\n")}
</svg>
`,
);
