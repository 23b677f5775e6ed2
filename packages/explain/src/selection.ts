import { didYouMean, invalid, printable } from "@wavesmith/diagnostics";
import type { AmdgpuModule } from "./figures.ts";
import { calleesOf } from "./limits.ts";

/** clang keeps a callable copy of each OpenCL kernel, which nearly nothing calls. */
const KERNEL_COPY = "__clang_ocl_kern_imp_";
const MOST_LISTED = 12;

/** The names of the functions that match a pattern. Without patterns: all but the copies that nothing calls. */
export function selectFunctions(
  { functions }: AmdgpuModule,
  patterns: readonly string[] | undefined,
): string[] {
  const names = functions.map(({ name }) => name);
  if (!patterns) {
    const called = new Set(functions.flatMap(calleesOf));
    return names.filter((name) => !name.startsWith(KERNEL_COPY) || called.has(name));
  }
  const idle = patterns.find((pattern) => !names.some((name) => matches(name, pattern)));
  if (idle === undefined) return names.filter((name) => patterns.some((pattern) => matches(name, pattern)));
  const listed = `${names.slice(0, MOST_LISTED).map(printable).join(" ")}${names.length > MOST_LISTED ? " ..." : ""}`;
  throw invalid({
    message: `no function is named '${printable(idle)}'`,
    hint: didYouMean(idle, names) ?? `a * stands for any text; the functions are: ${listed}`,
  });
}

function matches(name: string, pattern: string): boolean {
  const [first, ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of middle) {
    const found = at < 0 ? -1 : name.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && name.slice(at).endsWith(last);
}
