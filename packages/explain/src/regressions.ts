/** Holding an explanation to limits, and to an earlier one. */
import { invalid, plainText, printable } from "@wavesmith/diagnostics";
import { totalSpills } from "./figures.ts";
import { FORMAT_VERSION, type Explanation, type Figures, type Tier } from "./model.ts";

/** What an earlier explanation said of each function, by name. */
export type Baseline = ReadonlyMap<string, Pick<Figures, "spills" | "scratchBytes" | "occupancy">>;

/** What the functions must keep to. */
export interface Requirements {
  /** For each function, in all tiers together. */
  readonly maxSpills?: number;
  /** For each kernel. */
  readonly minOccupancy?: number;
  readonly baseline?: Baseline;
}

/** One way in which one function falls short. */
export interface Regression {
  readonly function: string;
  readonly message: string;
}

/** A function that the baseline lacks is held only to the limits. */
export function findRegressions(
  { functions }: Explanation,
  { maxSpills = Infinity, minOccupancy = 0, baseline }: Requirements,
): Regression[] {
  return functions.flatMap((now) => {
    const { name, isKernel, occupancy, scratchBytes } = now;
    const spills = totalSpills(now);
    const old = baseline?.get(name) ?? now;
    const checks: readonly (readonly [boolean, string])[] = [
      [spills > maxSpills, `spills ${spills} dwords, and the most allowed is ${maxSpills}`],
      [
        isKernel && occupancy < minOccupancy,
        `occupancy is ${occupancy}, and the least allowed is ${minOccupancy}`,
      ],
      [isKernel && occupancy < old.occupancy, `occupancy fell from ${old.occupancy} to ${occupancy}`],
      [spills > totalSpills(old), `spills rose from ${totalSpills(old)} to ${spills} dwords`],
      [
        spills <= totalSpills(old) && now.spills.scratch > old.spills.scratch,
        `spills to scratch rose from ${old.spills.scratch} to ${now.spills.scratch} dwords`,
      ],
      [scratchBytes > old.scratchBytes, `scratch grew from ${old.scratchBytes} to ${scratchBytes} bytes`],
    ];
    return checks.flatMap(([fails, message]) => (fails ? { function: name, message } : []));
  });
}

/** Reads an explanation that was saved as JSON. Throws a `CompileError` if it is not one. */
export function readBaseline(text: string): Baseline {
  const saved = parseJson(text);
  const version = field(saved, "version");
  const functions = field(saved, "functions");
  if (version === undefined || !Array.isArray(functions))
    throw refusal("it has no version, or no list of functions");
  if (version !== FORMAT_VERSION)
    throw refusal(`its version is ${JSON.stringify(version)}, and only ${FORMAT_VERSION} is read`);

  const baseline = new Map<string, Pick<Figures, "spills" | "scratchBytes" | "occupancy">>();
  for (const [index, each] of (functions as unknown[]).entries()) {
    const name = field(each, "name");
    if (typeof name !== "string") throw refusal(`functions[${index}] has no name`);
    if (baseline.has(name)) throw refusal(`it lists '${name}' twice`);
    const count = (holder: unknown, key: string): number => {
      const value = field(holder, key);
      if (typeof value === "number" && Number.isInteger(value) && value >= 0) return value;
      throw refusal(
        `"${key}" of '${name}' is ${value === undefined ? "missing" : `${JSON.stringify(value)}, not a count`}`,
      );
    };
    const spilled = (tier: Tier): number => count(field(each, "spills"), tier);
    baseline.set(name, {
      spills: { lanes: spilled("lanes"), registers: spilled("registers"), scratch: spilled("scratch") },
      scratchBytes: count(each, "scratchBytes"),
      occupancy: count(each, "occupancy"),
    });
  }
  return baseline;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(plainText(text));
  } catch (error) {
    if (text.includes("\0")) throw refusal("it is not UTF-8, and may be UTF-16");
    throw refusal(`it is not JSON (${error instanceof Error ? error.message : String(error)})`);
  }
}

function field(holder: unknown, key: string): unknown {
  return typeof holder === "object" && holder !== null ? (holder as Record<string, unknown>)[key] : undefined;
}

function refusal(reason: string): Error {
  return invalid({
    message: `this is not a baseline: ${printable(reason)}`,
    hint: "make one with: wavesmith explain FILE --json -o baseline.json",
  });
}
