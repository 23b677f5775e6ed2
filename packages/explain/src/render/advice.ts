/** The rows on what would help. */
import { totalSpills } from "../figures.ts";
import type { Advice, FunctionExplanation, Shortfall } from "../model.ts";
import { counted, say, sentence, type Row } from "./rows.ts";
import { BANK_NAMES, summaryOf, type PlaceWriter } from "./words.ts";

export function adviceRows(fn: FunctionExplanation, where: PlaceWriter): Row[] {
  return [...fn.advice.flatMap((advice) => triedRows(fn, advice)), ...shortfallRows(fn, where)];
}

function triedRows(fn: FunctionExplanation, advice: Advice): Row[] {
  const { goal, change, result } = advice;
  if (goal === "compare") return [sentence(`compiled by Wavesmith: ${summaryOf(result)}`)];
  return [
    sentence(
      say(change, "name"),
      " ",
      say(outcomeOf(fn, advice), totalSpills(result) === 0 ? "good" : "plain"),
    ),
    sentence(say(`compiled so: ${summaryOf(result)}`, "faint")),
  ];
}

function outcomeOf({ spills, occupancy }: FunctionExplanation, { goal, result }: Advice): string {
  const isClean = totalSpills(result) === 0;
  if (goal === "more-waves")
    return `occupancy is ${result.occupancy}, ${isClean ? "and nothing spills" : "but it spills"}`;
  const price = result.occupancy < occupancy ? `, but occupancy falls to ${result.occupancy}` : "";
  if (isClean) return `there are no spills${price}`;
  return `${spills.scratch > 0 && result.spills.scratch === 0 ? "nothing spills to scratch" : "it spills less"}${price}`;
}

/** Only a kernel has settings. */
function shortfallRows({ shortfalls, advice, isKernel }: FunctionExplanation, where: PlaceWriter): Row[] {
  if (!shortfalls) return [];
  const remedy = ({ bank, registers, place, callee }: Shortfall): Row =>
    sentence(
      "to stop the spills, ",
      say(`at least ${counted(registers, BANK_NAMES[bank])} must go`, "strong"),
      ` from the ${callee === undefined ? "peak" : "call"}${place ? ` at ${where(place)}` : ""}`,
    );
  return [
    ...(isKernel ? [sentence(advice.length > 0 ? "no setting helps further" : "no setting helps")] : []),
    ...(shortfalls.length > 0
      ? shortfalls.map(remedy)
      : [sentence("the peak fits, but too tightly: a few registers must go")]),
  ];
}
