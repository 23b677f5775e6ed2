import { createRequire } from "node:module";

/** Each thread has a heap of its own, and warms its own copy of the compiler up. */
export const MAX_DEFAULT_THREADS = 8;

/** The least input for which one more thread pays: one that is warm, and one that has yet to start. */
export const WARM_SHARE_BYTES = 48 << 10;
export const COLD_SHARE_BYTES = 2 << 20;

export function defaultThreads(): number {
  const os = createRequire(process.execPath)("node:os") as typeof import("node:os");
  return Math.min(os.availableParallelism(), MAX_DEFAULT_THREADS);
}
