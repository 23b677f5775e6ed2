/**
 * Tunes V8 for a run of a few seconds. Left alone, its optimizing compiler takes more processor time than
 * the compilation itself, and delivers most of its code after the pass that wanted it has ended.
 */
import { createRequire } from "node:module";

/** Below this, loading `node:v8` costs more than the flags save. */
const MIN_INPUT_CHARACTERS = 30_000;
/** Node 20's. Node 24 gains little, and V8 complains of flags that it has since renamed. */
const MEASURED_V8 = "11.3.";

/** Each switches off an optimization that costs a short run more than it saves. */
const OPTIMIZE_QUICKLY = [
  "--no-turbo-inlining",
  "--no-turbo-loop-peeling",
  "--no-turbo-loop-variable",
  "--no-turbo-escape",
  "--no-turbo-load-elimination",
  "--no-turbo-store-elimination",
  "--no-turbo-move-optimization",
];

/** By default the heap may grow to four times what is live. */
const COLLECT_SOONER = "--heap-growing-percent=20";
/** Past this, so much is live that the extra collections cost more than the memory is worth. */
const MAX_CHARACTERS_FOR_SOONER = 4_000_000;

/** The engine of another program's process is left as it is. */
let mayTune = false;

/** Says that the process is the command's alone, and does one short run on one thread. */
export function claimEngine(): void {
  mayTune = true;
}

export function tuneEngine(inputCharacters: number): void {
  if (!mayTune || inputCharacters < MIN_INPUT_CHARACTERS) return;
  mayTune = false;
  optimizeQuickly();
  if (inputCharacters <= MAX_CHARACTERS_FOR_SOONER) setFlags([COLLECT_SOONER]);
}

/** This holds for the whole process, whose later threads then cannot use the bundle's bytecode. */
export function optimizeQuickly(): void {
  setFlags(OPTIMIZE_QUICKLY);
}

function setFlags(flags: readonly string[]): void {
  if (!process.versions.v8.startsWith(MEASURED_V8)) return;
  const require = createRequire(process.execPath);
  const v8 = require("node:v8") as typeof import("node:v8");
  v8.setFlagsFromString(flags.join(" "));
}
