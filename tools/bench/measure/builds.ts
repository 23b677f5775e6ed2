/** Compile time as builds see it: one file after another, with no server, a new one and a warm one. No server gets a file twice. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Module } from "../corpus/modules.ts";
import { setOf } from "../corpus/sets.ts";
import { targetFlags } from "../cpus.ts";
import { ENVIRONMENT, Failure, llvm, run, secondsOf } from "../process.ts";
import { serverEnvironment, STAGE_FLAGS, type Bench } from "./bench.ts";

/** Between the modules that warm a server up and those that are timed. */
const REST_MILLISECONDS = 5000;

export async function measureBuilds(
  bench: Bench,
  modules: readonly Module[],
  others: readonly Module[],
): Promise<void> {
  const [{ cpu, name }] = modules;
  const key = `builds ${setOf(name).name} ${cpu}`;
  if (bench.results.isKept(key)) return;
  const env = serverEnvironment(bench);
  const server = (word: string): string => run([...bench.wavesmith, "server", word], { env });
  const compileAll = (command: readonly string[], all: readonly Module[], options = {}): Promise<number> =>
    secondsOf(() => {
      for (const module of all) run([...command, ...flagsOf(bench, module)], options);
    });
  const ours = [...bench.wavesmith, "llc"];
  const before = await compileAll([llvm("llc")], modules);
  const lone = await compileAll(ours, modules);
  const build = await compileAll(ours, modules, { env });
  server("stop");
  await compileAll(ours, others, { env });
  await sleep(REST_MILLISECONDS);
  const running = await compileAll(ours, modules, { env });
  const [, mebibytes, cpuSeconds] = (/(\d+) MiB, ([\d.]+) s/.exec(server("status")) ?? []).map(Number);
  server("stop");
  const streams = await overStreams(bench, modules, others);
  const llc = (before + (await compileAll([llvm("llc")], modules))) / 2;
  const seconds = { llc, lone, build, running, streams };
  bench.results.take(key, () => ({
    kind: "builds",
    cpu,
    names: modules.map((each) => each.name),
    seconds,
    mebibytes,
    cpuSeconds,
  }));
}

function flagsOf({ scratch }: Bench, { cpu, path }: Module): string[] {
  return [...targetFlags(cpu), ...STAGE_FLAGS.compile, path, "-o", join(scratch, "timed")];
}

async function overStreams(
  bench: Bench,
  modules: readonly Module[],
  others: readonly Module[],
): Promise<number> {
  const [node, program] = bench.wavesmith;
  const worker = spawn(node, [program, "llc", "--persistent_worker"], { env: ENVIRONMENT });
  const responses = createInterface(worker.stdout);
  const compileAll = async (all: readonly Module[]): Promise<void> => {
    for (const module of all) {
      worker.stdin.write(`${JSON.stringify({ arguments: flagsOf(bench, module) })}\n`);
      const [line] = (await once(responses, "line")) as string[];
      const { exitCode, output } = JSON.parse(line) as { exitCode: number; output: string };
      if (exitCode !== 0) throw new Failure(output);
    }
  };
  try {
    await compileAll(others);
    await sleep(REST_MILLISECONDS);
    return await secondsOf(() => compileAll(modules));
  } finally {
    worker.stdin.end();
  }
}
