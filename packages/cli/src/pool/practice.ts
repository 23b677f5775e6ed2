/**
 * Warms idle threads up. V8 needs many seconds of work before it has optimized the compiler, so the last few jobs are
 * done over again, and their outcomes thrown away. One thread practises at a time, until as many are warm as are wanted.
 */
import type { Job } from "../jobs/job.ts";
import type { Threads } from "./threads.ts";

/** Of work or practice, after which a thread gains little more. */
const PRACTISED_MILLISECONDS = 15_000;
/** The pause between two files of a build is shorter. */
const QUIET_MILLISECONDS = 300;
/** A few jobs teach V8 all that they can in this many rounds. */
const ROUNDS = 8;
const MOST_SAMPLES = 24;
const LARGEST_SAMPLE_BYTES = 1 << 20;

export class Practice {
  /** How many threads should be warm. */
  wanted = 1;
  private readonly samples: { readonly job: Job; rounds: number }[] = [];
  private timer: NodeJS.Timeout | undefined;
  private underWay: Promise<unknown> | undefined;

  constructor(private readonly arrivals: Int32Array) {}

  /** Ends once no thread practises, so that a job need not go to a colder one. */
  async makeWay(job: Job): Promise<void> {
    if (job.input.length <= LARGEST_SAMPLE_BYTES) this.samples.unshift({ job, rounds: 0 });
    this.samples.splice(MOST_SAMPLES);
    clearTimeout(this.timer);
    Atomics.add(this.arrivals, 0, 1);
    await this.underWay;
  }

  resume(threads: Threads): void {
    this.timer = setTimeout(() => void this.practise(threads), QUIET_MILLISECONDS);
  }

  private async practise(threads: Threads): Promise<void> {
    const arrivals = Atomics.load(this.arrivals, 0);
    while (arrivals === Atomics.load(this.arrivals, 0)) {
      const warm = threads.countWorked(PRACTISED_MILLISECONDS);
      const sample = warm < this.wanted ? this.samples.shift() : undefined;
      if (!sample) return;
      if (++sample.rounds < ROUNDS) this.samples.push(sample);
      // Tasks that come together go to the threads in turn, so the warm ones each get one that gives way at once.
      const counts = [...new Array<number>(warm).fill(arrivals - 1), arrivals];
      this.underWay = Promise.allSettled(counts.map((count) => threads.run("practise", [sample.job, count])));
      await this.underWay;
    }
  }
}
