/** The report as Markdown. A section that has not been measured is left out. */
import { setOf } from "../corpus/sets.ts";
import { SHAPES } from "../measure/shapes.ts";
import { ofKind, STAGES, type Result, type Stage } from "../results.ts";
import { byCpu, byGroup, codeFigures, sum, timeFigures } from "./figures.ts";

const MILLISECONDS = 1000;
const TITLES: Readonly<Record<Stage, string>> = {
  allocate: "`allocate`: from before `greedy` to after `prologepilog`",
  compile: "`compile`: from LLVM IR to machine code",
};

export function renderTables(results: readonly Result[]): string {
  const sections = [
    setting(results),
    section("Compile time in a build", [builds(results), launcher(results)]),
    ...STAGES.map((stage) => section(TITLES[stage], [code(results, stage), time(results, stage)])),
    section("Many files in one process", [batch(results)]),
    section("Start-up", [startup(results)]),
    section("Growth", [growth(results)]),
    section("Failures", [failures(results)]),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function section(title: string, parts: readonly string[]): string {
  return parts.some(Boolean) ? [`### ${title}`, ...parts].filter(Boolean).join("\n\n") : "";
}

function table(heads: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  if (rows.length === 0) return "";
  const rule = heads.map((_, column) => (column === 0 ? "---" : "--:"));
  const cell = (value: string | number): string => value.toLocaleString("en");
  return [heads, rule, ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

/** A loss is bold. */
function ratio(value: number | undefined, digits = 2): string {
  if (value === undefined) return "none";
  const text = value.toFixed(digits);
  return Number(text) > 1 ? `**${text}**` : text;
}

function seconds(value: number): string {
  return `${value.toFixed(1)} s`;
}

function setting(results: readonly Result[]): string {
  const machines = [...new Set(results.map(({ machine }) => machine))];
  const builds = new Set(results.map(({ build }) => build)).size;
  const cpus = [...new Set(ofKind(results, "time").map(({ cpu }) => cpu))];
  return [
    `Measured on ${machines.join("; and on ")}.`,
    ...(cpus.length > 0 ? [`Times are for ${cpus.join(", ")}.`] : []),
    ...(builds > 1 ? [`The figures come from ${builds} different builds of Wavesmith.`] : []),
  ].join(" ");
}

function code(results: readonly Result[], stage: Stage): string {
  const modules = ofKind(results, "code").filter((each) => each.stage === stage);
  const rows = [...byGroup(modules), ...byCpu(modules)].map(([label, members]) => {
    const figures = codeFigures(members);
    return [
      label,
      members.length,
      ratio(figures.runTime, 3),
      ratio(figures.worstRunTime),
      `${figures.slowerKernels} of ${figures.kernels.toLocaleString("en")}`,
      ratio(figures.weightedCost, 3),
      ratio(figures.spillDwords, 3),
      figures.theirSpillDwords,
      `${figures.moreWaves} and ${figures.fewerWaves}`,
    ];
  });
  const heads = ["Code", "Modules", "Run time", "Worst kernel", "Slower kernels", "Weighted cost"];
  return table([...heads, "Spilled dwords", "`llc`'s dwords", "More waves, fewer"], rows);
}

function time(results: readonly Result[], stage: Stage): string {
  const modules = ofKind(results, "time").filter((each) => each.stage === stage);
  const rows = [...byGroup(modules), ...byCpu(modules)].map(([label, members]) => {
    const { ours, theirs, wallTime, cpuTime, peakMemory } = timeFigures(members);
    const times = [ratio(wallTime), seconds(ours.seconds), seconds(theirs.seconds), ratio(cpuTime)];
    return [label, members.length, ...times, ratio(peakMemory), `${ours.mebibytes.toFixed(0)} MiB`];
  });
  return table(["Time", "Modules", "Wall time", "Ours", "`llc`", "CPU time", "Peak memory", "Ours"], rows);
}

function builds(results: readonly Result[]): string {
  const rows = ofKind(results, "builds").map(({ cpu, names, seconds: spent, mebibytes, cpuSeconds }) => [
    `${setOf(names[0]).title}, ${cpu}`,
    names.length,
    seconds(spent.llc),
    ...[spent.lone, spent.build, spent.running, spent.streams].map((each) => ratio(each / spent.llc)),
    `${mebibytes} MiB`,
    seconds(cpuSeconds),
  ]);
  const ways = ["Lone", "Build", "Running", "`--stdio`"];
  return table(["Wall time", "Modules", "`llc`", ...ways, "Server's memory", "Server's CPU time"], rows);
}

function launcher(results: readonly Result[]): string {
  const rows = ofKind(results, "launcher").map(({ cpu, files, seconds: { clang, lone, build } }) => [
    `HIP, ${cpu}`,
    files,
    seconds(clang),
    ...[lone, build].map((each) => ratio(each / clang)),
  ]);
  return table(["Wall time of `wavesmith cc`", "Files", "clang alone", "Lone", "Build"], rows);
}

function batch(results: readonly Result[]): string {
  const times = ofKind(results, "time").filter(({ stage }) => stage === "compile");
  const rows = ofKind(results, "batch").map(({ cpu, jobs, names, ours }) => {
    const same = times.filter((each) => each.cpu === cpu && names.includes(each.name));
    const theirs = sum(same, (each) => each.theirs.seconds);
    const beside = same.length === names.length ? [seconds(theirs), ratio(ours.seconds / theirs)] : ["", ""];
    const command = `${setOf(names[0]).title}: \`compile --cpu ${cpu} --jobs ${jobs}\``;
    return [command, names.length, seconds(ours.seconds), ...beside, `${ours.mebibytes.toFixed(0)} MiB`];
  });
  return table(["Command", "Modules", "Ours", "`llc`, one file after another", "Ratio", "Peak memory"], rows);
}

function startup(results: readonly Result[]): string {
  const rows = ofKind(results, "startup").map(({ seconds: { ours, node, llc } }) => [
    "A function of one instruction",
    ...[ours, llc, node].map((each) => `${(each * MILLISECONDS).toFixed(0)} ms`),
    (ours / node).toFixed(2),
  ]);
  return table(["Input", "Ours", "`llc`", "An empty Node program", "Ours to Node's"], rows);
}

function growth(results: readonly Result[]): string {
  const rows = SHAPES.flatMap(({ name, description, stage }) =>
    ofKind(results, "growth")
      .filter(({ shape }) => shape === name)
      .map(({ runs: [small, large] }) => [
        `${description} (\`${stage}\`)`,
        `${small.size.toLocaleString("en")} to ${large.size.toLocaleString("en")}`,
        `${small.seconds.toFixed(1)} to ${seconds(large.seconds)}`,
        (large.seconds / small.seconds).toFixed(1),
        `${small.mebibytes.toFixed(0)} to ${large.mebibytes.toFixed(0)} MiB`,
        (large.mebibytes / small.mebibytes).toFixed(1),
      ]),
  );
  return table(["What grows", "Size", "Time", "Factor", "Peak memory", "Factor"], rows);
}

function failures(results: readonly Result[]): string {
  // A message may name files, whose folders are of no use to a reader.
  const tidy = (message: string): string => message.replace(/\/\S*\//g, "").replaceAll("`", "'");
  const lines = ofKind(results, "failure").map(({ key, message }) => `- \`${key}\`: \`${tidy(message)}\``);
  return lines.length > 0 ? `These are in none of the figures above.\n\n${lines.join("\n")}` : "";
}
