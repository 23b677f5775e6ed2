/** The rows on the time of the hottest loop. */
import { lacksLdsSize } from "../launch.ts";
import type { FunctionExplanation, HotLoop, Stall, UnitName } from "../model.ts";
import { bar, counted, figure, say, sentence, type Row } from "./rows.ts";
import type { PlaceWriter } from "./words.ts";

const UNITS: Readonly<Record<UnitName, string>> = {
  scalar: "the scalar unit",
  vector: "the vector unit",
  transcendental: "the transcendental unit",
  matrix: "the matrix unit",
  "scalar-memory": "scalar memory",
  lds: "LDS",
  "vector-memory": "vector memory",
};
const RESULTS: Readonly<Record<Stall["waitsFor"], string>> = {
  scalar: "scalar arithmetic",
  vector: "vector arithmetic",
  transcendental: "a transcendental function",
  matrix: "a matrix product",
  "scalar-memory": "a scalar load",
  lds: "LDS",
  "vector-memory": "memory",
  reload: "spills to come back from scratch",
};
/** A smaller share of the trip is within the model's error. */
const LEAST_STALL = 0.03;

export function hotLoopRows(fn: FunctionExplanation, mostRows: number, where: PlaceWriter): Row[] {
  const { hotLoop } = fn;
  if (!hotLoop) return [];
  const { place, cycles, hasBranches, hasCalls, stalls } = hotLoop;
  const terms = [hasBranches && "through every branch", hasCalls && "without its calls"].filter(Boolean);
  const worst = stalls
    .filter((stall) => mostRows === Infinity || stall.cycles >= cycles * LEAST_STALL)
    .slice(0, mostRows);
  return [
    sentence(
      "an estimated ",
      say(counted(cycles, "cycle"), "strong"),
      ` a trip for one wave${place ? `, at ${where(place)}` : ""}`,
      say(terms.length > 0 ? ` (${terms.join(", ")})` : "", "faint"),
    ),
    boundRow(fn, hotLoop),
    ...worst.map((stall): Row => ({
      cells: [
        say(where(stall.place)),
        figure(stall.cycles),
        bar(stall.cycles / cycles, stall.waitsFor === "reload" ? "bad" : "plain"),
        say(
          `waits for ${RESULTS[stall.waitsFor]}${stall.from ? `, from ${where(stall.from)}` : ""}`,
          "faint",
        ),
      ],
    })),
  ];
}

function boundRow(fn: FunctionExplanation, { bound, units, cycles }: HotLoop): Row {
  const { unit, cycles: busy } = units[0];
  const waves = `${lacksLdsSize(fn) && fn.occupancy > 1 ? "up to " : ""}${counted(fn.occupancy, "wave")}`;
  const opening = `with ${waves}, bound by `;
  if (bound === unit)
    return sentence(
      opening,
      say(UNITS[unit], "strong"),
      `, which each trip needs for ${counted(busy, "cycle")}`,
    );
  const share = Math.floor((100 * busy * fn.occupancy) / cycles);
  return sentence(
    opening,
    say(bound === "issue" ? "issuing in order" : "latency", "strong"),
    `; the busiest part, ${UNITS[unit]}, works ${share}% of the time`,
  );
}
