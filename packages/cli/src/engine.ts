/**
 * Tunes V8 for a run of a few seconds. Left alone, its optimizing compiler takes more processor time than
 * the compilation itself, and delivers most of its code after the pass that wanted it has ended.
 */
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";

/** Below this, loading `node:v8` costs more than the flags save. */
const MIN_INPUT_CHARACTERS = 30_000;
/** Node 20's. V8 renames its flags between versions, and complains of those that it lacks. */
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

/** V8 compiles on this many threads, however few cores there are. */
const BACKGROUND_THREADS = 4;
const BACKGROUND_NICENESS = 10;
const LOWEST_PRIORITY = 19;
const LINUX_THREADS = "/proc/self/task";

/** The engine of another program's process is left as it is. */
let mayTune = false;

/** Says that the process is the command's alone, and does one short run on one thread. */
export function claimEngine(): void {
  mayTune = true;
}

export function tuneEngine(inputCharacters: number): void {
  if (!mayTune || inputCharacters < MIN_INPUT_CHARACTERS || !process.versions.v8.startsWith(MEASURED_V8))
    return;
  mayTune = false;
  const require = createRequire(process.execPath);
  const v8 = require("node:v8") as typeof import("node:v8");
  const os = require("node:os") as typeof import("node:os");
  v8.setFlagsFromString(OPTIMIZE_QUICKLY.join(" "));
  if (inputCharacters <= MAX_CHARACTERS_FOR_SOONER) v8.setFlagsFromString(COLLECT_SOONER);
  if (process.platform === "linux" && os.availableParallelism() <= BACKGROUND_THREADS) favourMainThread(os);
}

/** Otherwise it gets the same share of the cores as each of V8's threads. */
function favourMainThread(os: typeof import("node:os")): void {
  try {
    const niceness = Math.min(os.getPriority() + BACKGROUND_NICENESS, LOWEST_PRIORITY);
    for (const thread of readdirSync(LINUX_THREADS).map(Number))
      if (thread !== process.pid) os.setPriority(thread, niceness);
  } catch {
    // A sandbox may forbid it. The run is then only slower.
  }
}
