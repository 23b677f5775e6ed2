/**
 * Warms an idle thread up. V8 needs many seconds of work before it has optimized the compiler, so the thread does its
 * last few jobs over again, and throws the outcomes away. It stops at the next pass once the pool gets a job, and for
 * good once it is warm.
 */
import type { Job } from "../job.ts";
import { perform } from "../perform.ts";

/** The pause between two files of a build is shorter. */
const QUIET_MILLISECONDS = 300;
const PRACTICE_MILLISECONDS = 15_000;
/** A few jobs teach V8 all that they can in this many rounds. */
const ROUNDS = 6;
const MOST_SAMPLES = 24;
const LARGEST_SAMPLE_BYTES = 1 << 20;

export class Practice {
  private readonly samples: { readonly job: Job; rounds: number }[] = [];
  private millisecondsLeft = PRACTICE_MILLISECONDS;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly arrivals: Int32Array) {}

  follow(job: Job): void {
    if (job.input.length <= LARGEST_SAMPLE_BYTES) this.samples.unshift({ job, rounds: 0 });
    this.samples.splice(MOST_SAMPLES);
    this.practiseAfter(QUIET_MILLISECONDS);
  }

  private practiseAfter(milliseconds: number): void {
    clearTimeout(this.timer);
    if (this.millisecondsLeft <= 0) this.samples.length = 0;
    if (this.samples.length === 0) return;
    const seen = Atomics.load(this.arrivals, 0);
    const isWanted = (): boolean => Atomics.load(this.arrivals, 0) !== seen;
    this.timer = setTimeout(() => {
      if (!isWanted()) this.practise(isWanted);
      this.practiseAfter(isWanted() ? QUIET_MILLISECONDS : 0);
    }, milliseconds);
  }

  private practise(isWanted: () => boolean): void {
    const [sample] = this.samples.splice(0, 1);
    if (++sample.rounds < ROUNDS) this.samples.push(sample);
    const giveWay = (): void => {
      if (isWanted()) throw new Error("a job has come");
    };
    const start = performance.now();
    perform(sample.job, {
      afterPass: giveWay,
      timer(_, work) {
        giveWay();
        return work();
      },
    });
    this.millisecondsLeft -= performance.now() - start;
  }
}
