/** Whole compiles of HIP files, for the host and one GPU: by clang alone, and under `wavesmith cc`. */
import { join } from "node:path";
import { hipCompiles } from "../corpus/hip.ts";
import type { Cpu } from "../cpus.ts";
import { ENVIRONMENT, run, secondsOf } from "../process.ts";
import { serverEnvironment, type Bench } from "./bench.ts";

export async function measureLauncher(bench: Bench, cpu: Cpu, packages: string): Promise<void> {
  const key = `launcher ${cpu}`;
  if (bench.results.isKept(key)) return;
  const compiles = hipCompiles(cpu, packages);
  const compileAll = (launcher: readonly string[], env: NodeJS.ProcessEnv): Promise<number> =>
    secondsOf(() => {
      for (const { command, cwd } of compiles)
        run([...launcher, ...command, "-o", join(bench.scratch, "timed")], { cwd, env });
    });
  const [ours, env] = [[...bench.wavesmith, "cc", "--no-fallback"], serverEnvironment(bench)];
  const seconds = {
    clang: await compileAll([], ENVIRONMENT),
    lone: await compileAll(ours, ENVIRONMENT),
    build: await compileAll(ours, env),
  };
  run([...bench.wavesmith, "server", "stop"], { env });
  bench.results.take(key, () => ({ kind: "launcher", cpu, files: compiles.length, seconds }));
}
