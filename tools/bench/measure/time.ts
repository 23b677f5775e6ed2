/** Time and memory. These need a machine with nothing else to do. */
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Module } from "../corpus/modules.ts";
import { setOf } from "../corpus/sets.ts";
import { targetFlags, TRIPLE, type Cpu } from "../cpus.ts";
import { llvm, timed } from "../process.ts";
import { inputOf, keyOf, STAGE_FLAGS, type Bench } from "./bench.ts";
import { readableByLlc } from "./llc-cache.ts";
import { SHAPES } from "./shapes.ts";

const STARTUP_RUNS = 15;
const ONE_INSTRUCTION = "define void @f() {\n  ret void\n}\n";
const GROWTH_FACTOR = 10;

/** One process a file, start-up included. The compilers take turns, so that both meet the same conditions. */
export function measureTime(bench: Bench, modules: readonly Module[]): void {
  for (const stage of bench.stages) {
    for (const module of modules) {
      bench.results.take(keyOf("time", stage, module), () => {
        const { cpu, name } = module;
        const flags = [...targetFlags(cpu), ...STAGE_FLAGS[stage], "-o", join(bench.scratch, "timed")];
        const input = inputOf(bench, stage, module);
        const forLlc = stage === "allocate" ? mended(bench, input) : input;
        const ours = timed([...bench.wavesmith, "llc", ...flags, input]);
        return { kind: "time", stage, cpu, name, ours, theirs: timed([llvm("llc"), ...flags, forLlc]) };
      });
    }
  }
}

function mended({ scratch }: Bench, mir: string): string {
  const path = join(scratch, "readable.mir");
  writeFileSync(path, readableByLlc(readFileSync(mir, "latin1")), "latin1");
  return path;
}

/** Modules of one set and CPU, in one process. */
export function measureBatch(bench: Bench, modules: readonly Module[], jobs: number): void {
  const [{ cpu, name }] = modules;
  bench.results.take(`batch ${setOf(name).name} ${cpu} jobs ${jobs}`, () => {
    const output = ["--emit", "obj", "--quiet", "-o", mkdtempSync(join(bench.scratch, "batch"))];
    const flags = ["--triple", TRIPLE, "--cpu", cpu, `--jobs=${jobs}`, ...output];
    const ours = timed([...bench.wavesmith, "compile", ...flags, ...modules.map(({ path }) => path)]);
    return { kind: "batch", cpu, jobs, names: modules.map(({ name }) => name), ours };
  });
}

export function measureStartup({ wavesmith, results, scratch }: Bench, cpu: Cpu): void {
  results.take("startup", () => {
    const [input, empty] = [join(scratch, "one.ll"), join(scratch, "empty.cjs")];
    writeFileSync(input, ONE_INSTRUCTION);
    writeFileSync(empty, "");
    const flags = [...targetFlags(cpu), ...STAGE_FLAGS.compile, input, "-o", join(scratch, "one.o")];
    const commands = [
      [...wavesmith, "llc", ...flags],
      [process.execPath, empty],
      [llvm("llc"), ...flags],
    ];
    const rounds = Array.from({ length: STARTUP_RUNS }, () => commands.map((each) => timed(each).seconds));
    const [ours, node, llc] = commands.map((_, index) => median(rounds.map((round) => round[index])));
    return { kind: "startup", seconds: { ours, node, llc } };
  });
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Each shape at its size times `scale`, and at ten times that. */
export function measureGrowth(bench: Bench, scale: number, isWanted: (shape: string) => boolean): void {
  for (const shape of SHAPES.filter(({ name }) => isWanted(name))) {
    bench.results.take(`growth ${shape.name}`, () => {
      const input = join(bench.scratch, shape.stage === "allocate" ? "grown.mir" : "grown.ll");
      const flags = [
        ...targetFlags(shape.cpu),
        ...STAGE_FLAGS[shape.stage],
        "-o",
        join(bench.scratch, "grown"),
      ];
      const small = Math.ceil(shape.size * scale);
      const runs = [small, small * GROWTH_FACTOR].map((size) => {
        writeFileSync(input, shape.write(size));
        return { size, ...timed([...bench.wavesmith, "llc", ...flags, input]) };
      });
      return { kind: "growth", shape: shape.name, runs };
    });
  }
}
