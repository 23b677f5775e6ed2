/** Does jobs on threads: each on one, or its functions spread over several while those would be idle. */
import type { Installation } from "../installation.ts";
import { ExitStatus } from "../io/failure.ts";
import type { Job, Outcome } from "../jobs/job.ts";
import { Practice } from "./practice.ts";
import { COLD_SHARE_BYTES, WARM_SHARE_BYTES } from "./size.ts";
import type { ThreadSettings } from "./thread.ts";
import { Threads } from "./threads.ts";

export interface PoolOptions {
  readonly threads: number;
  readonly targetModule?: string;
  /** Whether it will live long enough for practice to pay. */
  readonly isLasting?: boolean;
  readonly optimizesQuickly?: boolean;
}

/** After this much work, a thread does a share sooner than a warmer one does two. */
const WARM_MILLISECONDS = 8000;
/** More threads than this are not warmed up only for the sake of shares. */
const MOST_PRACTISED = 4;
/** For each thread. V8 is slow to give back what a huge job took, so past this the threads are replaced. */
const MOST_RESTING_BYTES = 768 << 20;

export class ThreadPool {
  private threads: Threads | undefined;
  private readonly settings: ThreadSettings;
  private readonly practice: Practice | undefined;
  private underWay = 0;

  constructor(
    private readonly installation: Installation,
    private readonly options: PoolOptions,
  ) {
    const arrivals = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const { targetModule, optimizesQuickly = false } = options;
    this.settings = { build: installation.build, targetModule, optimizesQuickly, arrivals };
    this.practice = options.isLasting ? new Practice(arrivals) : undefined;
  }

  /** Gives `undefined` if the job was cancelled, if its thread died or could not start, and after an internal error. */
  async perform(job: Job, cancel?: AbortSignal): Promise<Outcome | undefined> {
    this.underWay++;
    const threads = (this.threads ??= new Threads(
      this.installation.program,
      this.options.threads,
      this.settings,
    ));
    try {
      await this.practice?.makeWay(job);
      const outcome =
        (await this.spread(threads, job, cancel)) ?? (await threads.run("perform", [job], cancel));
      return outcome.status === ExitStatus.internal ? undefined : outcome;
    } catch {
      return undefined;
    } finally {
      if (--this.underWay === 0) this.rest(threads);
    }
  }

  /** Gives only a success. Errors are left to one thread, which finds them all and in their order. */
  private async spread(
    threads: Threads,
    job: Job,
    cancel: AbortSignal | undefined,
  ): Promise<Outcome | undefined> {
    const count = this.countShares(threads, job);
    if (count < 2) return undefined;
    try {
      const division = await threads.run("divide", [job, count], cancel);
      if (!division) return undefined;
      const shares = await Promise.all(
        division.map((_, index) => threads.run("compileShare", [job, division, index], cancel)),
      );
      const outcome = await threads.run("perform", [job, shares], cancel);
      return outcome.status === ExitStatus.done ? outcome : undefined;
    } catch {
      return undefined;
    }
  }

  private countShares(threads: Threads, { input, format, check, options }: Job): number {
    const isWholeRun = Object.values(options.passes ?? {}).every((boundary) => boundary === undefined);
    if (format === "mir" || check || !isWholeRun || this.options.targetModule !== undefined) return 1;
    const worthwhile = Math.min(Math.floor(input.length / WARM_SHARE_BYTES), this.options.threads);
    if (this.practice && worthwhile > this.practice.wanted && hasSeveralFunctions(input))
      this.practice.wanted = Math.min(worthwhile, MOST_PRACTISED);
    const usable = Math.max(
      threads.countWorked(WARM_MILLISECONDS),
      Math.floor(input.length / COLD_SHARE_BYTES),
    );
    return Math.min(worthwhile, Math.min(usable, this.options.threads) - (this.underWay - 1));
  }

  private rest(threads: Threads): void {
    if (process.memoryUsage.rss() <= this.options.threads * MOST_RESTING_BYTES)
      this.practice?.resume(threads);
    else {
      this.threads = undefined;
      threads.close().catch(() => undefined);
    }
  }
}

/** Bitcode is taken to have. */
function hasSeveralFunctions(input: Uint8Array): boolean {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  const first = bytes.indexOf("\ndefine ");
  return first < 0 || bytes.includes("\ndefine ", first + 1);
}
