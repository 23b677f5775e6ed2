/** The rows on the values that fill the registers, and on those that spill. */
import { totalSpills } from "../figures.ts";
import type {
  FunctionExplanation,
  InlinedCall,
  LiveValue,
  Peak,
  Place,
  SpilledValue,
  Value,
} from "../model.ts";
import { bar, counted, figure, headings, say, sentence, sum, type Cell, type Row } from "./rows.ts";
import { calleeName, fileAndLine, spillsOf, type PlaceWriter } from "./words.ts";

/** Values of one line and of at most this size are listed together. */
const SMALL_VALUE = 2;
const NAMES_IN_A_ROW = 2;

export function peakRows(
  { live, available, place, inlinedAt = [], loopDepth, callee, values }: Peak,
  mostRows: number,
  where: PlaceWriter,
): Row[] {
  const isShort = live > available;
  const room =
    callee === undefined
      ? `, ${available} available`
      : ` across the call${callee && ` of ${calleeName(callee)}`}, which spares ${available}`;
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
    ...quoted(place),
    ...inliningRows(inlinedAt, mostRows),
    ...shown.map((group) => row(labelOf(group), sizeOf(group), where(group[0].place) + caveatOf(group[0]))),
    ...(rest.length > 0 ? [row(say(counted(rest.length, "other"), "faint"), sizeOf(rest), "")] : []),
  ];
}

function caveatOf({ namedBy, parameterOf }: Value): string {
  if (parameterOf !== undefined) return `, passed to ${helperName(parameterOf)}`;
  return namedBy === "type" ? ", known by its type" : "";
}

/** Long template arguments would bury the rest of the row. */
function helperName(name: string): string {
  return name.replace(/(?<=\w)<.{20,}>$/, "<…>");
}

function quoted(place: Place | undefined): Row[] {
  return place?.text ? [sentence(say(`${place.line} │ ${place.text}`, "faint"))] : [];
}

/** A long chain loses its middle. */
function inliningRows(calls: readonly InlinedCall[], mostRows: number): Row[] {
  const rows = calls.map(({ callee, place }) =>
    sentence(callee === undefined ? "" : `in ${helperName(callee)}, `, `inlined at ${fileAndLine(place)}`),
  );
  const skipped = rows.length - Math.ceil(mostRows / 2);
  if (skipped > 1) rows.splice(1, skipped, sentence(say(`through ${skipped} more calls`, "faint")));
  return [...rows, ...quoted(calls.at(-1)?.place)];
}

export function spillRows(fn: FunctionExplanation, mostRows: number, where: PlaceWriter): Row[] {
  const callees = calleeRows(fn, mostRows);
  if (totalSpills(fn) > 0) return [...ownSpillRows(fn, mostRows, where), ...callees];
  return callees.length > 0 ? callees : [sentence(say("none", "good"))];
}

function calleeRows({ spillingCallees }: FunctionExplanation, mostRows: number): Row[] {
  const { shown, rest } = firstOf(
    spillingCallees.map((each) => [each]),
    mostRows,
  );
  return [
    ...shown.map(([callee]) =>
      sentence(
        callee.isCertain ? "its callee " : "its possible callee ",
        say(callee.displayName, "name"),
        " ",
        say(spillsOf(callee), callee.spills.scratch > 0 ? "bad" : "strong"),
      ),
    ),
    ...(rest.length > 0 ? [sentence(say(`${counted(rest.length, "other callee")} spill too`, "faint"))] : []),
  ];
}

function ownSpillRows(fn: FunctionExplanation, mostRows: number, where: PlaceWriter): Row[] {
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
  return [
    sentence(say(spillsOf(fn).replace("spills ", ""), fn.spills.scratch > 0 ? "bad" : "strong")),
    headings("value", "from", "to", "stores#", "reloads#", "loop#", "why"),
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
        : JSON.stringify([kind, value.namedBy === "ir", value.role, value.place?.file, value.place?.line]);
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
  const [{ role }] = group;
  if (role) return say(role === "address" ? "addresses" : "temporaries");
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
