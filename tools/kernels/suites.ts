import type { Suite } from "./kernel.ts";
import { atomics } from "./suites/atomics.ts";
import { calls } from "./suites/calls.ts";
import { control } from "./suites/control.ts";
import { hashing } from "./suites/hashing.ts";
import { lanes } from "./suites/lanes.ts";
import { matrices } from "./suites/matrices.ts";
import { numbers } from "./suites/numbers.ts";
import { pressure } from "./suites/pressure.ts";
import { reductions } from "./suites/reductions.ts";
import { sorting } from "./suites/sorting.ts";

const BY_NAME = { reductions, sorting, matrices, hashing, atomics, calls, control, numbers, lanes, pressure };

export const SUITES: readonly Suite[] = Object.entries(BY_NAME).map(([name, kernels]) => ({ name, kernels }));

/** The suites, with only the kernels that these words name. A suite's name stands for all of its kernels. */
export function select(words: readonly string[], suites = SUITES): Suite[] {
  return suites.flatMap((suite) => {
    const kernels = suite.kernels.filter(({ name }) => words.includes(name) || words.includes(suite.name));
    return kernels.length > 0 ? { ...suite, kernels } : [];
  });
}
