/** The rows on what a function takes of the hardware, and on its occupancy. */
import { lacksLdsSize } from "../launch.ts";
import type { Budget, FunctionExplanation, Limit } from "../model.ts";
import { bar, counted, figure, say, sentence, withCommas, type Row } from "./rows.ts";
import { BANK_NAMES, calleeName } from "./words.ts";

export function registerRow(
  fn: FunctionExplanation,
  { bank, registers, source, detail = "", setting }: Budget,
): Row[] {
  const used = fn.registers[bank];
  if (bank === "agpr" && used === 0) return [];
  const isShort = fn.peaks.some((peak) => peak.bank === bank && peak.live > peak.available);
  const origin = {
    attribute: `set by ${setting ?? detail}`,
    "work-group-size": `set by ${setting ?? `work-groups of up to ${detail}`}`,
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

export function memoryRow(fn: FunctionExplanation): Row {
  const { scratchBytes, hasDynamicStack } = fn;
  const known =
    scratchBytes > 0 &&
    `${hasDynamicStack ? "at least " : ""}${counted(scratchBytes, "byte")} of scratch a lane`;
  return sentence(known || (hasDynamicStack ? "a stack of unknown size" : "no scratch"), ", ", ldsOf(fn));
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

export function occupancyRows(fn: FunctionExplanation): Row[] {
  const { occupancy, maxOccupancy, limits } = fn;
  const binding = limits.filter(({ waves }) => waves <= occupancy);
  const isFull = limits.length === 0 && !lacksLdsSize(fn);
  const note = [
    lacksLdsSize(fn) && " at most, as dynamic LDS may allow fewer",
    isFull && ", the most there can be",
    binding.length > 1 && `; to rise, every limit at ${occupancy} must give`,
  ].find(Boolean);
  return [
    sentence(
      say(String(occupancy), isFull ? "good" : "strong"),
      ` of ${maxOccupancy} waves a SIMD`,
      note || "",
    ),
    ...limits.map((limit): Row => {
      const tone = binding.includes(limit) ? "plain" : "faint";
      return {
        cells: [
          say(amountOf(limit), tone),
          say(`room for ${limit.waves}`, tone),
          say(remedyFor(limit), tone),
        ],
      };
    }),
  ];
}

function amountOf({ resource, used: count, setting }: Limit): string {
  if (resource === "lds") return `${counted(count, "byte")} of LDS`;
  if (resource === "work-group-size") return `work-groups of ${count}`;
  return resource === "waves-per-eu" ? (setting ?? "") : counted(count, BANK_NAMES[resource]);
}

function remedyFor({ used, shed, wavesAfter = 0, callee }: Limit): string {
  const remedy =
    shed === undefined
      ? []
      : [`shed ${withCommas(shed)}, down to ${withCommas(used - shed)}, for ${wavesAfter}`];
  return [...remedy, ...(callee === undefined ? [] : [`its callee ${calleeName(callee)} needs them`])].join(
    "; ",
  );
}
