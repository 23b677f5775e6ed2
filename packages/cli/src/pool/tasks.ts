/** What a pool may ask of one of its threads. A task that throws has failed, and its job is done in another way. */
import { compilerFor, divide, type Division } from "@wavesmith/compiler";
import { sourceOf } from "../io/source.ts";
import type { Job, Outcome } from "../jobs/job.ts";
import { optionsOf, perform, type Surroundings } from "../jobs/perform.ts";

export interface Tasks {
  /** With `shares`, the functions are those that `compileShare` gave. */
  perform(job: Job, shares?: readonly string[]): Outcome;
  divide(job: Job, count: number): Division | undefined;
  compileShare(job: Job, division: Division, index: number): string;
  /** Does a job for the sake of V8, and stops at the next pass once the pool's count of jobs has left `arrivals`. */
  practise(job: Job, arrivals: number): void;
}

/** A task's result, and how warm it leaves its thread. */
export interface Reply<Result> {
  readonly result: Result;
  readonly thread: number;
  readonly workedMilliseconds: number;
}

export function threadTasks({ backends }: Surroundings, arrivalsNow: () => number): Tasks {
  return {
    perform: (job, shares) => perform(job, { backends, shares }),
    divide: (job, count) => divide(job.input, count),
    compileShare(job, division, index) {
      const { text, bitcode } = sourceOf(job.file, job.input);
      const options = { ...optionsOf(job, text), backends };
      return compilerFor(text, options).compileShare(bitcode ?? text, options, division, index);
    },
    practise(job, arrivals) {
      const giveWay = (): void => {
        if (arrivalsNow() !== arrivals) throw new Error("a job has come");
      };
      const timer: Surroundings["timer"] = (_, work) => {
        giveWay();
        return work();
      };
      perform(job, { afterPass: giveWay, timer });
    },
  };
}
