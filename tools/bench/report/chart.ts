/** The report as a picture: for each group, bars that go left from llc's figure for a win and right for a loss. */
import { ofKind, STAGES, type Result, type Stage } from "../results.ts";
import { byGroup, codeFigures, timeFigures } from "./figures.ts";

interface Panel {
  readonly title: string;
  /** The ratio, by the label of a group. */
  values(stage: Stage): ReadonlyMap<string, number | undefined>;
}

const COLOURS: Readonly<Record<Stage, string>> = { allocate: "#e69f00", compile: "#0072b2" };
const LABELS_WIDTH = 125;
const PANEL_WIDTH = 260;
/** A bar's greatest length, which leaves room for its figure. */
const REACH = 85;
const TOP = 76;
const ROW_HEIGHT = 36;
const BAR_HEIGHT = 13;
const BASELINE = 11;
const GAP = 4;
const LEGEND_WIDTH = 90;
const MARGIN = 12;
/** The scale reaches at least this ratio, so that a near tie looks like one. */
const LEAST_RANGE = 1.25;

export function renderChart(results: readonly Result[]): string {
  const panels = panelsOf(results);
  const labels = byGroup([...ofKind(results, "code"), ...ofKind(results, "time")]).map(([label]) => label);
  const width = LABELS_WIDTH + panels.length * PANEL_WIDTH;
  const height = TOP + labels.length * ROW_HEIGHT + MARGIN;
  const shapes = [
    `<title>Wavesmith beside llc, by group</title>`,
    `<rect width="${width}" height="${height}" rx="6" fill="#fff"/>`,
    text(
      MARGIN,
      MARGIN + BASELINE,
      "Wavesmith's figure divided by llc's, on log scales. Left of the line is better.",
    ),
    ...STAGES.flatMap((stage, index) => {
      const x = width - (STAGES.length - index) * LEGEND_WIDTH;
      return [bar(x, MARGIN, BAR_HEIGHT, stage), text(x + BAR_HEIGHT + GAP, MARGIN + BASELINE, stage)];
    }),
    ...labels.flatMap((label, row) => {
      const y = TOP + row * ROW_HEIGHT;
      const stripe = `<rect y="${y - GAP}" width="${width}" height="${ROW_HEIGHT}" fill="#f3f4f6"/>`;
      return [...(row % 2 === 0 ? [stripe] : []), text(MARGIN, y + BAR_HEIGHT + GAP, label)];
    }),
    ...panels.flatMap((panel, index) =>
      drawPanel(panel, LABELS_WIDTH + (index + 1 / 2) * PANEL_WIDTH, labels),
    ),
  ];
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const style = 'font-family="system-ui, sans-serif" font-size="12" fill="#1f2328"';
  return `<svg xmlns="http://www.w3.org/2000/svg" role="img" ${size} ${style}>\n${shapes.join("\n")}\n</svg>\n`;
}

function panelsOf(results: readonly Result[]): Panel[] {
  const ofCode =
    (figure: "runTime" | "spillDwords"): Panel["values"] =>
    (stage) => {
      const groups = byGroup(ofKind(results, "code").filter((each) => each.stage === stage));
      return new Map(groups.map(([label, members]) => [label, codeFigures(members)[figure]]));
    };
  const wallTime = (stage: Stage): Map<string, number> => {
    const groups = byGroup(ofKind(results, "time").filter((each) => each.stage === stage));
    return new Map(groups.map(([label, members]) => [label, timeFigures(members).wallTime]));
  };
  return [
    { title: "Run time, estimated", values: ofCode("runTime") },
    { title: "Spilled dwords", values: ofCode("spillDwords") },
    { title: "Wall time, one process a file", values: wallTime },
  ];
}

function drawPanel(panel: Panel, centre: number, labels: readonly string[]): string[] {
  const bars = STAGES.flatMap((stage, index) =>
    [...panel.values(stage)].flatMap(([label, value]) => {
      const y = TOP + labels.indexOf(label) * ROW_HEIGHT + index * (BAR_HEIGHT + 1);
      return value === undefined ? [] : [{ stage, value, y }];
    }),
  );
  const range = Math.max(Math.log(LEAST_RANGE), ...bars.map(({ value }) => Math.abs(Math.log(value))));
  return [
    text(centre, TOP - 2 * MARGIN, panel.title, 'text-anchor="middle" font-weight="bold"'),
    `<path d="M${centre} ${TOP - MARGIN}v${labels.length * ROW_HEIGHT + MARGIN - GAP}" stroke="#1f2328"/>`,
    ...bars.flatMap(({ stage, value, y }) => {
      const end = centre + Math.round((Math.log(value) / range) * REACH);
      const [x, anchor] = value > 1 ? [end + GAP, "start"] : [end - GAP, "end"];
      return [
        bar(Math.min(centre, end), y, Math.abs(end - centre), stage),
        text(x, y + BASELINE, value.toFixed(2), `text-anchor="${anchor}"`),
      ];
    }),
  ];
}

function bar(x: number, y: number, width: number, stage: Stage): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT}" fill="${COLOURS[stage]}"/>`;
}

function text(x: number, y: number, words: string, attributes = ""): string {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${escaped}</text>`;
}
