/** One batch of a long run. Each has a seed of its own, so a failure is found again without those before it. */
import fc from "fast-check";
import { addOutcome, emptyTally, judge, type Tally } from "./judge.ts";
import { programs, type Program } from "./program.ts";

const PROGRAMS_PER_BATCH = 500;

export interface Batch {
  readonly seed: number;
  readonly tally: Tally;
  /** The first failure, shrunk. */
  readonly failure?: { readonly program: Program; readonly message: string };
}

export function runBatch(seed: number, numRuns = PROGRAMS_PER_BATCH): Batch {
  const tally = emptyTally();
  const property = fc.property(programs, (program) => {
    addOutcome(tally, judge(program));
  });
  const { counterexample, errorInstance } = fc.check(property, { seed, numRuns });
  if (!counterexample) return { seed, tally };
  return { seed, tally, failure: { program: counterexample[0], message: String(errorInstance) } };
}
