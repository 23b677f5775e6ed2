import { didYouMean, invalid, matchesSymbol, printable } from "@wavesmith/diagnostics";
import type { Stage } from "./allocation.ts";
import { calleesOf } from "./callees.ts";
import { KERNEL_COPY } from "./language.ts";

const MOST_LISTED = 12;

/** The names of the functions that match a pattern. Without patterns: all but the copies that nothing calls. */
export function selectFunctions(stage: Stage, patterns: readonly string[] | undefined): string[] {
  const { functions } = stage.module;
  const names = functions.map(({ name }) => name);
  if (!patterns) {
    const called = new Set(functions.flatMap(calleesOf));
    return names.filter((name) => !name.startsWith(KERNEL_COPY) || called.has(name));
  }
  const idle = patterns.find((pattern) => !names.some((name) => matchesSymbol(name, pattern)));
  if (idle === undefined)
    return names.filter((name) => patterns.some((pattern) => matchesSymbol(name, pattern)));
  const readable = stage.defined.map((name) => stage.displayName(name));
  const listed = `${readable.slice(0, MOST_LISTED).map(printable).join(", ")}${readable.length > MOST_LISTED ? ", ..." : ""}`;
  throw invalid({
    message: `no function is named '${printable(idle)}'`,
    hint:
      didYouMean(idle, [...readable, ...stage.defined]) ??
      `a * stands for any text; the functions are: ${listed}`,
  });
}
