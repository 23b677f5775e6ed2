/** `npm run kernels -- ROUTE [GPU...] [KERNEL or SUITE...] [--each] [--seed N] [--keep FOLDER]` */
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { describeError } from "../testing/describe-error.ts";
import { judge } from "./judge.ts";
import { ALL_GPUS, type Gpu, SAMPLE_GPUS } from "./gpus.ts";
import type { Suite } from "./kernel.ts";
import { ROUTES, type Route } from "./routes.ts";
import { select, SUITES } from "./suites.ts";

const { values: options, positionals: words } = parseArgs({
  allowPositionals: true,
  options: { each: { type: "boolean" }, seed: { type: "string", default: "1" }, keep: { type: "string" } },
});

function usage(): string {
  return [
    "Usage: npm run kernels -- ROUTE... [GPU...] [KERNEL or SUITE...] [--each] [--seed N] [--keep FOLDER]",
    "  --each builds a module for each kernel. --keep saves the inputs and code objects.",
    "Routes:",
    ...Object.entries(ROUTES).map(([name, { summary }]) => `  ${name}: ${summary}`),
    `GPUs: ${ALL_GPUS.join(" ")}`,
    `By default: ${SAMPLE_GPUS.join(" ")}`,
    "Suites and their kernels:",
    ...SUITES.map((suite) => `  ${suite.name}: ${namesIn([suite]).join(" ")}`),
  ].join("\n");
}

function namesIn(suites: readonly Suite[]): string[] {
  return suites.flatMap(({ kernels }) => kernels.map(({ name }) => name));
}

function keep(file: string, content: string | Uint8Array): void {
  if (options.keep === undefined) return;
  mkdirSync(options.keep, { recursive: true });
  writeFileSync(join(options.keep, file), content);
}

/** Prints what went wrong, if anything did. */
function succeeds(title: string, work: () => readonly string[], input = (): string => ""): boolean {
  let faults;
  try {
    faults = work();
  } catch (error) {
    faults = [describeError(error, input())];
  }
  for (const fault of faults) console.log(`${title}: ${fault}`);
  return faults.length === 0;
}

/** Builds one module, and gives how many of its kernels are right. */
function countRight(title: string, route: Route, gpu: Gpu, suites: readonly Suite[]): number {
  let [input, right] = ["", 0];
  const watch = (extension: string, text: string): string => {
    keep(`${title}.${extension}`, text);
    return (input = text);
  };
  const buildAndRun = (): string[] => {
    const bytes = route.build(suites, gpu, watch);
    keep(`${title}.hsaco`, bytes);
    const code = loadCodeObject(bytes);
    for (const kernel of suites.flatMap(({ kernels }) => kernels)) {
      if (succeeds(`${title} ${kernel.name}`, () => judge(code, kernel, gpu, Number(options.seed)))) right++;
    }
    return [];
  };
  succeeds(title, buildAndRun, () => input);
  return right;
}

function runRoute(name: string, route: Route, gpu: Gpu): boolean {
  const suites = select(words).length > 0 ? select(words, route.suites) : route.suites;
  const names = namesIn(suites);
  const right = options.each
    ? names.reduce((sum, each) => sum + countRight(`${name}-${gpu}-${each}`, route, gpu, select([each])), 0)
    : countRight(`${name}-${gpu}`, route, gpu, suites);
  console.log(`${name} ${gpu}: ${right} of ${names.length} kernels give the host's answer`);
  return right === names.length;
}

function main(): number {
  const known = [...Object.keys(ROUTES), ...ALL_GPUS, ...SUITES.map(({ name }) => name), ...namesIn(SUITES)];
  const unknown = words.find((word) => !known.includes(word));
  const routes = Object.entries<Route>(ROUTES).filter(([name]) => words.includes(name));
  if (unknown !== undefined || routes.length === 0) {
    console.error(`${unknown === undefined ? "Name a route." : `What is '${unknown}'?`}\n${usage()}`);
    return 2;
  }
  if (!/^\d+$/.test(options.seed)) {
    console.error(`--seed takes a whole number, not '${options.seed}'.`);
    return 2;
  }
  const named = ALL_GPUS.filter((gpu) => words.includes(gpu));
  const gpus = named.length > 0 ? named : SAMPLE_GPUS;
  const results = routes.flatMap(([name, route]) => gpus.map((gpu) => runRoute(name, route, gpu)));
  return results.every(Boolean) ? 0 : 1;
}

process.exitCode = main();
