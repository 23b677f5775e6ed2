/** Which sections a function's report has. */
import type { Bank, Explanation, FunctionExplanation } from "../model.ts";
import { adviceRows } from "./advice.ts";
import { hotLoopRows } from "./hot-loop.ts";
import { memoryRow, occupancyRows, registerRow } from "./resources.ts";
import type { Section } from "./rows.ts";
import { peakRows, spillRows } from "./values.ts";
import { BANK_NAMES, placeWriter } from "./words.ts";

export function whoseAllocation({ allocator, selector }: Explanation): string {
  if (allocator === "wavesmith") return "Wavesmith's allocation";
  return selector === "given"
    ? "the given allocation, not Wavesmith's"
    : "the given allocation, but the peaks of Wavesmith's instructions";
}

/** `mostRows` cuts each list of values short. */
export function sectionsOf(fn: FunctionExplanation, mostRows: number): Section[] {
  const where = placeWriter(fn);
  const isBinding = (bank: Bank): boolean =>
    fn.limits.some(({ resource, shed }) => resource === bank && shed !== undefined);
  const spillsScalars = fn.spilledValues.some(
    ({ tier, reason }) => tier === "lanes" && reason !== "callee-saved",
  );
  const peaks = fn.peaks.filter(
    ({ bank, live, available }, rank) =>
      rank === 0 ||
      live > available ||
      bank === "agpr" ||
      (bank === "sgpr" && spillsScalars) ||
      isBinding(bank),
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
    { title: "Hot loop", rows: hotLoopRows(fn, Math.ceil(mostRows / 3), where) },
    { title: "Advice", rows: adviceRows(fn, where) },
  ].filter(({ rows }) => rows.length > 0);
}
