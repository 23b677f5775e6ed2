import type { Gpu } from "../kernels/gpus.ts";
import { generate, type Shape } from "./generate.ts";
import { judge, type Verdict } from "./judge.ts";
import type { Program } from "./program.ts";
import type { Subject } from "./subjects.ts";

export interface Campaign {
  readonly subject: Subject;
  /** They take turns, a batch each. */
  readonly cpus: readonly Gpu[];
  readonly firstSeed: number;
  readonly count: number;
  readonly shape: Shape;
}

export interface Result extends Verdict {
  readonly program: Program;
  readonly cpu: Gpu;
}

/** Enough that starting llc costs little, and few enough that finding a program that it refuses costs little. */
const BATCH = 16;

export function* runCampaign({ subject, cpus, firstSeed, count, shape }: Campaign): Generator<Result> {
  for (let done = 0; done < count; done += BATCH) {
    const cpu = cpus[(done / BATCH) % cpus.length];
    const programs = Array.from({ length: Math.min(BATCH, count - done) }, (_, at) =>
      generate(firstSeed + done + at, shape),
    );
    yield* judge(programs, { subject, cpu }).map((verdict, at) => ({
      ...verdict,
      program: programs[at],
      cpu,
    }));
  }
}
