/** What a report says of the whole module: the table that opens it, and the notes that close it. */
import { totalSpills } from "../figures.ts";
import { lacksLdsSize } from "../launch.ts";
import type { Explanation, FunctionExplanation } from "../model.ts";
import { counted, figure, headings, say, sentence, sum, type Row } from "./rows.ts";
import { baseName, calleeName } from "./words.ts";

/** By the cost of spills, a caller having that of its callees too. Then kernels, the lowest occupancy first. */
export function worstFirst(functions: readonly FunctionExplanation[]): FunctionExplanation[] {
  const own = new Map(
    functions.map(({ name, spilledValues }) => [name, sum(spilledValues, ({ cost }) => cost)]),
  );
  const costs = new Map(
    functions.map((fn) => [
      fn,
      sum([fn, ...fn.spillingCallees], (each) => own.get(each.name) ?? totalSpills(each)),
    ]),
  );
  return functions.toSorted(
    (a, b) =>
      (costs.get(b) ?? 0) - (costs.get(a) ?? 0) ||
      Number(b.isKernel) - Number(a.isKernel) ||
      a.occupancy / a.maxOccupancy - b.occupancy / b.maxOccupancy,
  );
}

/** Headings, and a row for each function, the worst first. A lone function needs none. */
export function overviewOf({ functions }: Explanation, mostRows: number): Row[] {
  if (functions.length < 2) return [];
  const hasAgprs = functions.some(({ registers }) => registers.agpr > 0);
  const banks = hasAgprs ? (["vgpr", "agpr", "sgpr"] as const) : (["vgpr", "sgpr"] as const);
  const rowOf = (fn: FunctionExplanation): Row => ({
    cells: [
      ...banks.map((bank) => figure(fn.registers[bank])),
      figure(totalSpills(fn), fn.spills.scratch > 0 ? "bad" : "plain"),
      figure(fn.scratchBytes),
      { text: fn.isKernel ? `${fn.occupancy} of ${fn.maxOccupancy}` : "", isNumber: true },
      say(fn.displayName, fn.isKernel ? "strong" : "plain"),
      say(calleeNote(fn), "faint"),
    ],
  });
  const rest = functions.length - mostRows;
  return [
    headings(
      ...banks.map((bank) => `${bank.toUpperCase()}s#`),
      "spills#",
      "scratch#",
      "occupancy#",
      "function",
    ),
    ...worstFirst(functions).slice(0, mostRows).map(rowOf),
    ...(rest > 0 ? [sentence(say(`and ${rest} more`, "faint"))] : []),
  ];
}

function calleeNote({ spillingCallees: { length } }: FunctionExplanation): string {
  return length === 0 ? "" : length === 1 ? "a callee spills" : `${length} callees spill`;
}

/** How the reader gives a report what it lacks. Each is the start of a sentence. */
export interface Remedies {
  readonly lds: string;
  readonly source: string;
}

const ON_THE_COMMAND_LINE: Remedies = {
  lds: "Give the size of dynamic LDS with --lds BYTES",
  source: "Put it beside the input",
};

/** What was left out, and how to get a report that says more. */
export function notesOf(explanation: Explanation, remedies = ON_THE_COMMAND_LINE): string[] {
  const { functions, omitted, language } = explanation;
  const notes = [
    language === "triton" &&
      functions.some(({ shortfalls }) => shortfalls) &&
      "Smaller tiles, more num_warps or fewer num_stages may leave each lane less to hold. They were not tried.",
    (language === "hip" || language === "opencl") &&
      functions.some(isHeldByItsCallers) &&
      "A function's budget follows its kernels' work-group sizes only if it is static or inlined. That was not tried.",
    functions.some(lacksLdsSize) &&
      `${remedies.lds}${language === "triton" ? "; Triton has it in kernel.metadata.shared" : ""}.`,
    functions.length > 0 && namesHint(explanation, remedies),
    omitted.length > 0 &&
      `Left out: ${omitted.length === 1 ? calleeName(omitted[0]) : counted(omitted.length, "function")}`,
  ];
  return notes.filter((note) => typeof note === "string");
}

function isHeldByItsCallers({ isKernel, shortfalls, budgets }: FunctionExplanation): boolean {
  return !isKernel && shortfalls !== undefined && budgets.some(({ source }) => source === "work-group-size");
}

function namesHint({ functions, language, debugInfo }: Explanation, remedies: Remedies): string | undefined {
  const isTriton = language === "triton";
  if (debugInfo === "none")
    return `There is no debug info. ${isTriton ? "Unset TRITON_DISABLE_LINE_INFO" : "Compile with -g"} to see the source's names and lines.`;
  if (debugInfo === "lines" && !isTriton)
    return "The debug info has only lines. Compile with -g to see the source's names too.";
  const lost = functions
    .flatMap(({ peaks }) => peaks.at(0)?.place ?? [])
    .find(({ text }) => text === undefined);
  if (!lost) return undefined;
  const orElse = debugInfo === "lines" ? ", or set LLVM_EXTRACT_DI_LOCAL_VARIABLES=1," : "";
  return `${baseName(lost.file)} was not found. ${remedies.source}${orElse} to see more names.`;
}
