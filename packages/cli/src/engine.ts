/**
 * Tunes V8 for a run of a second or so. Left alone, its optimizing compiler takes about twice the
 * processor time of the compilation itself, on threads that compete with it when cores are few.
 */
import { createRequire } from "node:module";

/** Below this, loading `node:v8` costs more than the flags save. */
const MIN_INPUT_CHARACTERS = 200_000;
/** Node 20's. V8 renames its flags between versions, and complains of those that it lacks. */
const MEASURED_V8 = "11.3.";
const FEW_CORES = 2;

const INLINE_LESS = "--max-inlined-bytecode-size-cumulative=100";
const OPTIMIZE_LATER = "--interrupt-budget=130000";

export function tuneEngine(inputCharacters: number): void {
  if (inputCharacters < MIN_INPUT_CHARACTERS || !process.versions.v8.startsWith(MEASURED_V8)) return;
  const require = createRequire(process.execPath);
  const v8 = require("node:v8") as typeof import("node:v8");
  const os = require("node:os") as typeof import("node:os");
  v8.setFlagsFromString(INLINE_LESS);
  if (os.availableParallelism() <= FEW_CORES) v8.setFlagsFromString(OPTIMIZE_LATER);
}
