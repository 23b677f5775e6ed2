/** The code that each compiler makes. Nothing is timed, so it may run on a busy machine. */
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import type { Module } from "../corpus/modules.ts";
import { TRIPLE } from "../cpus.ts";
import { Failure, run, withTimeLimit } from "../process.ts";
import type { Measurement, Stage } from "../results.ts";
import { ownScratchDwords, readCode } from "./assembly.ts";
import { inputOf, keyOf, type Bench } from "./bench.ts";

const OUTPUTS = {
  allocate: { format: "mir", extension: ".mir" },
  compile: { format: "asm", extension: ".s" },
} as const;

/** The modules are for one CPU. */
export function measureCode(bench: Bench, modules: readonly Module[], jobs: number): void {
  const [{ cpu }] = modules;
  for (const stage of bench.stages) {
    const wanted = modules.filter((module) => !bench.results.isKept(keyOf("code", stage, module)));
    if (wanted.length === 0) continue;
    const { format, extension } = OUTPUTS[stage];
    const folder = mkdtempSync(join(bench.scratch, stage));
    const flags = ["--triple", TRIPLE, "--cpu", cpu, "--emit", format, "--quiet", "-o", folder];
    const command = [...bench.wavesmith, "compile", ...flags];
    const inputs = wanted.map((module) => inputOf(bench, stage, module));
    compileTogether([...command, `--jobs=${jobs}`, ...inputs]);
    for (const [index, module] of wanted.entries()) {
      bench.results.take(keyOf("code", stage, module), () => {
        const input = inputs[index];
        const output = join(folder, basename(input, extname(input)) + extension);
        if (!existsSync(output)) run(withTimeLimit([...command, input]));
        return compare(bench, stage, module, output);
      });
    }
  }
}

/** One process is much quicker than one a file. What it fails to make is tried alone, for its own message. */
function compileTogether(command: readonly string[]): void {
  try {
    run(withTimeLimit(command));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

function compare({ llc }: Bench, stage: Stage, module: Module, output: string): Measurement {
  const { cpu, name } = module;
  const read = (path: string): string => readFileSync(path, "latin1");
  const own = ownScratchDwords(read(llc.unallocated(module)));
  const ours = readCode(read(stage === "allocate" ? llc.finished(module, output) : output), cpu, own);
  const theirs = readCode(read(llc.assembly(module)), cpu, own);
  const made = new Set(ours.functions.map((fn) => fn.name));
  const lacking = theirs.functions.find((fn) => !made.has(fn.name));
  if (lacking) throw new Failure(`there is no code for ${lacking.name}`);
  return { kind: "code", stage, cpu, name, ours, theirs };
}
