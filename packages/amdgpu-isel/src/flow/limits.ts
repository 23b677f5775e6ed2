/** Limits on the shapes of control flow whose cost grows faster than their size. */
import { printable, unsupported, type CompileError } from "@wavesmith/diagnostics";
import { locate } from "@wavesmith/mir-core";
import type { Graph } from "../graph/graph.ts";

export const MAX_LOOP_DEPTH = 1000;
export const MAX_LOOP_ENTRANCES = 500;
/** How often, in all, lanes may have to pass a flow block on their way to a block beyond its two targets. */
export const MAX_DETOURS = 500_000;

/** `problem` follows the function's name. */
export function pastLimit({ fn }: Graph, problem: string): CompileError {
  return unsupported({ message: `'${printable(fn.name)}' ${problem}`, location: locate(fn) });
}
