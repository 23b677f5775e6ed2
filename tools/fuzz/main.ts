/** A long run: `npm run fuzz -- [--functions N] [--seed S] [--jobs J] [--out FOLDER]`. */
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parentPort, Worker } from "node:worker_threads";
import { runBatch, type Batch } from "./batch.ts";
import { addTally, emptyTally } from "./judge.ts";
import { render } from "./render.ts";

const OPTIONS = {
  functions: { type: "string", default: "50000" },
  seed: { type: "string", default: "1" },
  jobs: { type: "string", default: "1" },
  out: { type: "string", default: "." },
} as const;

/** More are mostly the same fault again. */
const MOST_FAILURES = 10;
/** Most of what a compilation allocates dies young, so a large nursery saves time. */
const NURSERY_MB = 96;

async function run(wanted: number, firstSeed: number, jobs: number, out: string): Promise<number> {
  const total = emptyTally();
  const failed: number[] = [];
  let nextSeed = firstSeed;
  const work = async (): Promise<void> => {
    const worker = new Worker(new URL(import.meta.url), {
      resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
    });
    while (total.proved < wanted && failed.length < MOST_FAILURES) {
      worker.postMessage(nextSeed++);
      const [{ seed, tally, failure }] = (await once(worker, "message")) as [Batch];
      if (failure) {
        failed.push(seed);
        const file = join(out, `fuzz-${seed}.out.mir`);
        mkdirSync(out, { recursive: true });
        writeFileSync(file, render(failure.program));
        console.error(
          `seed ${seed}: ${failure.message}\nShrunk, and written to ${file}: ${JSON.stringify(failure.program)}`,
        );
      } else {
        addTally(total, tally);
        console.log(`seed ${seed}: ${total.proved} functions proved so far`);
      }
    }
    await worker.terminate();
  };
  await Promise.all(Array.from({ length: jobs }, work));
  console.log(`${total.proved} functions were proved, of ${total.instructions} instructions in all.`);
  console.log(`${total.refused} programs were refused for a budget below their need.`);
  console.log(`${failed.length} batches failed.`);
  console.table(total.devices);
  return failed.length > 0 ? 1 : 0;
}

async function main(): Promise<number> {
  const { values } = parseArgs({ options: OPTIONS });
  const [wanted, seed, jobs] = [values.functions, values.seed, values.jobs].map(Number);
  if ([wanted, seed, jobs].every((each) => Number.isInteger(each) && each > 0))
    return run(wanted, seed, jobs, values.out);
  console.error("--functions, --seed and --jobs take whole numbers above 0");
  return 2;
}

if (parentPort) parentPort.on("message", (seed: number) => parentPort?.postMessage(runBatch(seed)));
else process.exitCode = await main();
