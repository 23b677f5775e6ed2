/** How often each block is taken to run, where nothing better is known. */
import type { LoopForest } from "./loops.ts";

/** How many times a loop is taken to run. */
export const LOOP_WEIGHT = 8;
/** Deeper loops weigh no more, which keeps sums of weights exact. */
const MAX_WEIGHED_DEPTH = 8;

export function blockWeights({ depth }: LoopForest): number[] {
  return Array.from(depth, (each) => LOOP_WEIGHT ** Math.min(each, MAX_WEIGHED_DEPTH));
}
