import { didYouMean, invalid, matchesSymbol, printable } from "@wavesmith/diagnostics";
import type { Stage } from "./allocation.ts";
import { calleesOf } from "./callees.ts";
import type { AmdgpuModule } from "./figures.ts";
import { KERNEL_COPY } from "./language.ts";

const MOST_LISTED = 12;

/** All but the copies of kernels that nothing calls. */
export function usualFunctions({ functions }: AmdgpuModule): string[] {
  const called = new Set(functions.flatMap(calleesOf));
  return functions
    .map(({ name }) => name)
    .filter((name) => !name.startsWith(KERNEL_COPY) || called.has(name));
}

/** The functions that match a pattern. Each pattern must match some. */
export function matchingFunctions(stage: Stage, patterns: readonly string[]): string[] {
  const names = stage.module.functions.map(({ name }) => name);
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
