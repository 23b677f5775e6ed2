/** The words of a report, as rows of cells. The terminal and the page lay the same rows out. */
import { totalSpills } from "../figures.ts";
import type {
  Advice,
  Bank,
  Budget,
  Explanation,
  Figures,
  FunctionExplanation,
  Limit,
  LiveValue,
  Peak,
  Place,
  SpilledValue,
  Tier,
  Value,
} from "../model.ts";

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

const BANK_NAMES: Readonly<Record<Bank, string>> = { sgpr: "SGPR", vgpr: "VGPR", agpr: "AGPR" };
const TIER_NAMES: Readonly<Record<Tier, string>> = {
  scratch: "scratch",
  registers: "spare registers",
  lanes: "lanes",
};
const TIERS = Object.keys(TIER_NAMES) as Tier[];
/** Values of one line and of at most this size are listed together. */
const SMALL_VALUE = 2;
const NAMES_IN_A_ROW = 2;

const say = (text: string, tone?: Tone): Cell => ({ text, tone });
const figure = (count: number, tone?: Tone): Cell => ({ text: withCommas(count), tone, isNumber: true });
const bar = (share: number, tone: Tone): Cell => ({ text: "", tone, share: Math.min(1, share) });
const sentence = (...phrases: (Cell | string)[]): Row => ({
  phrases: phrases.map((each) => (typeof each === "string" ? say(each) : each)),
});

function withCommas(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function whoseAllocation({ allocator, selector }: Explanation): string {
  if (allocator === "wavesmith") return "Wavesmith's allocation";
  return selector === "given"
    ? "the given allocation, not Wavesmith's"
    : "the given allocation, but the peaks of Wavesmith's instructions";
}

/** A function's figures in a line. */
export function summaryOf(fn: Figures): string {
  const { vgpr, agpr, sgpr } = fn.registers;
  const registers = [
    counted(vgpr, "VGPR"),
    ...(agpr > 0 ? [counted(agpr, "AGPR")] : []),
    counted(sgpr, "SGPR"),
  ];
  return `${registers.join(", ")}, ${spillsOf(fn)}, occupancy ${fn.occupancy}`;
}

function spillsOf({ spills }: Figures): string {
  const used = TIERS.filter((tier) => spills[tier] > 0).map(
    (tier) => `${counted(spills[tier], "dword")} to ${TIER_NAMES[tier]}`,
  );
  return used.length === 0 ? "no spills" : `spills ${used.join(" and ")}`;
}

/** `mostRows` cuts each list of values short. */
export function sectionsOf(fn: FunctionExplanation, mostRows: number): Section[] {
  const where = placeWriter(fn);
  const isBinding = (bank: Bank): boolean =>
    fn.limits.some(({ resource, shed }) => resource === bank && shed !== undefined);
  const peaks = fn.peaks.filter(
    ({ bank, live, available }, rank) => rank === 0 || live > available || bank === "agpr" || isBinding(bank),
  );
  const rowsEach = peaks.length > 1 ? Math.ceil(mostRows / 2) : mostRows;
  return [
    { title: "Registers", rows: fn.budgets.flatMap((budget) => registerRow(fn, budget)) },
    { title: "Memory", rows: [memoryRow(fn)] },
    { title: "Occupancy", rows: occupancyRows(fn) },
    ...peaks.map((peak) => ({
      title: `${BANK_NAMES[peak.bank]} peak`,
      rows: peakRows(peak, rowsEach, where),
    })),
    { title: "Spills", rows: spillRows(fn, Math.ceil((mostRows * 2) / 3), where) },
    { title: "Advice", rows: fn.advice.flatMap(adviceRows) },
  ].filter(({ rows }) => rows.length > 0);
}

type PlaceWriter = (place: Place | undefined) => string;

/** The file of the main peak goes without saying, once the peak has named it. */
function placeWriter({ peaks }: FunctionExplanation): PlaceWriter {
  return (place) => {
    if (!place) return "";
    return place.file === peaks.at(0)?.place?.file ? `line ${place.line}` : fileAndLine(place);
  };
}

function fileAndLine({ file, line }: Place): string {
  return `${file.replace(/.*[/\\]/, "")}:${line}`;
}

function registerRow(fn: FunctionExplanation, { bank, registers, source, detail = "" }: Budget): Row[] {
  const used = fn.registers[bank];
  if (bank === "agpr" && used === 0) return [];
  const isShort = fn.peaks.some((peak) => peak.bank === bank && peak.live > peak.available);
  const origin = {
    attribute: `set by ${detail}`,
    "work-group-size": `set by work-groups of up to ${detail}`,
    hardware: "the hardware's limit",
  }[source];
  const surplus =
    used <= registers ? "" : bank === "sgpr" ? "; vcc and the like are extra" : "; a callee needs more";
  return [
    {
      cells: [
        say(`${BANK_NAMES[bank]}s`),
        figure(used, "strong"),
        say("of"),
        figure(registers),
        bar(used / registers, isShort ? "bad" : "good"),
        say(origin + surplus, "faint"),
      ],
    },
  ];
}

function memoryRow(fn: FunctionExplanation): Row {
  const { scratchBytes, hasDynamicStack } = fn;
  const scratch = `${hasDynamicStack ? "at least " : ""}${counted(scratchBytes, "byte")} of scratch a lane`;
  return sentence(scratchBytes > 0 || hasDynamicStack ? scratch : "no scratch", ", ", ldsOf(fn));
}

function lacksLdsSize({ hasDynamicLds, dynamicLdsBytes }: FunctionExplanation): boolean {
  return hasDynamicLds && dynamicLdsBytes === undefined;
}

function ldsOf(fn: FunctionExplanation): string {
  const { ldsBytes, dynamicLdsBytes = 0 } = fn;
  const parts = [
    ldsBytes > 0 && `${counted(ldsBytes, "byte")} of LDS`,
    dynamicLdsBytes > 0 && `${counted(dynamicLdsBytes, "byte")} of dynamic LDS`,
    lacksLdsSize(fn) && "dynamic LDS of unknown size",
  ];
  return parts.filter(Boolean).join(" and ") || "no LDS";
}

function occupancyRows({ occupancy, maxOccupancy, limits }: FunctionExplanation): Row[] {
  const binding = limits.filter(({ waves }) => waves <= occupancy);
  const note =
    limits.length === 0
      ? ", the most there can be"
      : binding.length > 1
        ? `; to rise, every limit at ${occupancy} must give`
        : "";
  return [
    sentence(
      say(String(occupancy), limits.length === 0 ? "good" : "strong"),
      ` of ${maxOccupancy} waves a SIMD${note}`,
    ),
    ...limits.map((limit): Row => {
      const tone = binding.includes(limit) ? "plain" : "faint";
      return {
        cells: [
          say(amountOf(limit, limit.used), tone),
          say(`room for ${limit.waves}`, tone),
          say(remedyFor(limit), tone),
        ],
      };
    }),
  ];
}

function amountOf({ resource }: Limit, count: number): string {
  if (resource === "lds") return `${counted(count, "byte")} of LDS`;
  if (resource === "work-group-size") return `work-groups of ${count}`;
  return resource === "waves-per-eu"
    ? `"amdgpu-waves-per-eu" up to ${count}`
    : counted(count, BANK_NAMES[resource]);
}

function remedyFor({ used, shed, wavesAfter = 0, callee }: Limit): string {
  const remedy =
    shed === undefined
      ? []
      : [`shed ${withCommas(shed)}, down to ${withCommas(used - shed)}, for ${wavesAfter}`];
  return [...remedy, ...(callee === undefined ? [] : [`its callee ${callee} needs them`])].join("; ");
}

function peakRows(
  { live, available, place, loopDepth, callee, values }: Peak,
  mostRows: number,
  where: PlaceWriter,
): Row[] {
  const isShort = live > available;
  const room =
    callee === undefined
      ? `, ${available} available`
      : ` across the call${callee && ` of ${callee}`}, which spares ${available}`;
  const groups = gathered(values, ({ registers, namedBy }) =>
    registers <= SMALL_VALUE || namedBy === "ir" ? "" : undefined,
  );
  const sizeOf = (group: readonly LiveValue[]): number => sum(group, ({ registers }) => registers);
  const { shown, rest } = firstOf(
    groups.sort((a, b) => sizeOf(b) - sizeOf(a)),
    mostRows,
  );
  const row = (label: Cell, size: number, note: string): Row => ({
    cells: [label, figure(size), bar(size / live, label.tone ?? "plain"), say(note, "faint")],
  });
  return [
    sentence(
      say(`${live} live`, isShort ? "bad" : "strong"),
      room,
      place ? `, at ${fileAndLine(place)}` : "",
      loopDepth > 0 ? ` (loop depth ${loopDepth})` : "",
    ),
    ...(place?.text ? [sentence(say(`${place.line} │ ${place.text}`, "faint"))] : []),
    ...shown.map((group) =>
      row(
        labelOf(group),
        sizeOf(group),
        `${where(group[0].place)}${group[0].namedBy === "type" ? ", known by its type" : ""}`,
      ),
    ),
    ...(rest.length > 0 ? [row(say(counted(rest.length, "other"), "faint"), sizeOf(rest), "")] : []),
  ];
}

function spillRows(fn: FunctionExplanation, mostRows: number, where: PlaceWriter): Row[] {
  if (totalSpills(fn) === 0) return [sentence(say("none", "good"))];
  const groups = gathered(
    fn.spilledValues,
    ({ tier, reason, loopDepth }) => `${tier} ${reason} ${loopDepth}`,
  );
  const costOf = (group: readonly SpilledValue[]): number => sum(group, ({ cost }) => cost);
  const { shown, rest } = firstOf(
    groups.sort((a, b) => costOf(b) - costOf(a)),
    mostRows,
  );
  const traffic = (group: readonly SpilledValue[]): Cell[] => [
    figure(sum(group, ({ stores }) => stores)),
    figure(sum(group, ({ reloads }) => reloads)),
  ];
  const headings = ["value", "from", "to", "stores", "reloads", "loop", "why"];
  return [
    sentence(say(spillsOf(fn).replace("spills ", ""), fn.spills.scratch > 0 ? "bad" : "strong")),
    {
      cells: headings.map((text) => ({
        text,
        tone: "faint",
        isNumber: ["stores", "reloads", "loop"].includes(text),
      })),
    },
    ...shown.map((group): Row => {
      const [{ place, tier, loopDepth }] = group;
      return {
        cells: [
          labelOf(group),
          say(where(place)),
          say(tier),
          ...traffic(group),
          figure(loopDepth),
          say(reasonOf(group[0], where)),
        ],
      };
    }),
    ...(rest.length > 0
      ? [
          {
            cells: [say(counted(rest.length, "other")), say(""), say(""), ...traffic(rest)].map(
              (cell): Cell => ({ ...cell, tone: "faint" }),
            ),
          },
        ]
      : []),
  ];
}

function reasonOf({ reason, reasonPlace }: SpilledValue, where: PlaceWriter): string {
  const at = reasonPlace ? ` at ${where(reasonPlace)}` : "";
  return {
    peak: `the peak${at}`,
    call: `the call${at}`,
    alignment: "alignment or fragmentation",
    "callee-saved": "the calling convention",
    unknown: "not traced",
  }[reason];
}

function adviceRows({ goal, attributes, result }: Advice): Row[] {
  const changes = Object.entries(attributes).map(([name, value]) =>
    value === null ? `without "${name}"` : `with "${name}"="${value}"`,
  );
  const isClean = totalSpills(result) === 0;
  const outcome = {
    "fewer-spills": isClean ? "there are no spills" : "it spills less",
    "more-waves": `occupancy is ${result.occupancy}, ${isClean ? "and nothing spills" : "but it spills"}`,
    compare: "",
  }[goal];
  if (goal === "compare") return [sentence(`compiled by Wavesmith: ${summaryOf(result)}`)];
  return [
    sentence(say(changes.join(" and "), "name"), " ", say(outcome, isClean ? "good" : "plain")),
    sentence(say(`compiled so: ${summaryOf(result)}`, "faint")),
  ];
}

/** Puts together the values that come from one line and are of one kind. A value of no kind stays alone. */
function gathered<Each extends Value>(
  values: readonly Each[],
  kindOf: (value: Each) => string | undefined,
): Each[][] {
  const groups = new Map<string | Each, Each[]>();
  for (const value of values) {
    const kind = kindOf(value);
    const key =
      kind === undefined
        ? value
        : JSON.stringify([kind, value.namedBy === "ir", value.place?.file, value.place?.line]);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return [...groups.values()];
}

function firstOf<Each>(groups: readonly Each[][], mostRows: number): { shown: Each[][]; rest: Each[] } {
  const count = groups.length > mostRows ? mostRows - 1 : mostRows;
  return { shown: groups.slice(0, count), rest: groups.slice(count).flat() };
}

function labelOf(group: readonly Value[]): Cell {
  const count = group.length > NAMES_IN_A_ROW + 1 ? NAMES_IN_A_ROW : group.length;
  const names = group
    .slice(0, count)
    .map(({ name }) => name)
    .join(", ");
  return say(
    count < group.length ? `${names} +${group.length - count}` : names,
    group[0].namedBy === "ir" ? "plain" : "name",
  );
}

function sum<Each>(list: readonly Each[], amountOf: (each: Each) => number): number {
  return list.reduce((total, each) => total + amountOf(each), 0);
}
