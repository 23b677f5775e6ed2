/** A long run: `npm run fuzz -- [--functions N] [--seed S] [--out FILE]`. Stops at the first failure, and shrinks it. */
import fc from "fast-check";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { judge, Tally } from "./judge.ts";
import { programs } from "./program.ts";
import { render } from "./render.ts";

const PROGRAMS_PER_BATCH = 1000;

const { values: options } = parseArgs({
  options: {
    functions: { type: "string", default: "50000" },
    seed: { type: "string", default: "1" },
    out: { type: "string", default: "fuzz-failure.mir" },
  },
});

/** Each batch has a seed of its own, so a failure is found again without the batches before it. */
function passesBatch(tally: Tally, seed: number): boolean {
  const property = fc.property(programs, (program) => {
    tally.add(judge(program));
  });
  const { failed, counterexample, errorInstance } = fc.check(property, { seed, numRuns: PROGRAMS_PER_BATCH });
  if (!failed) return true;
  console.error(`seed ${seed} fails:`, errorInstance);
  if (counterexample) {
    writeFileSync(options.out, render(counterexample[0]));
    console.error(`The shrunk program is in ${options.out}:\n${JSON.stringify(counterexample[0])}`);
  }
  return false;
}

function run(wanted: number, firstSeed: number): boolean {
  const tally = new Tally();
  for (let seed = firstSeed; tally.proved < wanted; seed++) {
    if (!passesBatch(tally, seed)) return false;
    console.log(`seed ${seed}: ${tally.proved} functions proved so far`);
  }
  console.log(`${tally.proved} functions of ${tally.instructions} instructions in all were proved.`);
  console.log(`${tally.refused} programs were refused for a budget below their need.`);
  console.table(Object.fromEntries(tally.devices));
  return true;
}

const [wanted, firstSeed] = [Number(options.functions), Number(options.seed)];
if (!Number.isInteger(wanted) || !Number.isInteger(firstSeed)) {
  console.error("--functions and --seed take whole numbers");
  process.exitCode = 2;
} else if (!run(wanted, firstSeed)) process.exitCode = 1;
