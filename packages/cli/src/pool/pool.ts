/** Threads that do jobs. Each starts when it is first needed, and a job goes to the oldest that is free, which is the warmest. */
import type { Pool } from "workerpool";
import { ExitStatus } from "../failure.ts";
import type { Installation } from "../installation.ts";
import type { Job, Outcome } from "../job.ts";
import { THREAD_ARGUMENT } from "../roles.ts";
import type { ThreadSettings } from "./settings.ts";

export interface PoolOptions {
  readonly threads: number;
  readonly targetModule?: string;
  /** Whether it will live long enough for practice to pay. */
  readonly isLasting?: boolean;
}

/** In mebibytes. Most garbage dies young, so a large nursery saves much collecting. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: 2048 };
/** A job that is cancelled has this long to end, which keeps its thread warm. */
const GRACE_MILLISECONDS = 200;
/** For each thread. V8 is slow to give back what a huge job took, so past this the threads are replaced. */
const MOST_RESTING_BYTES = 768 << 20;

export class ThreadPool {
  private pool: Promise<Pool> | undefined;
  private readonly settings: ThreadSettings;
  private underWay = 0;

  constructor(
    private readonly installation: Installation,
    private readonly options: PoolOptions,
  ) {
    const cell = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const { targetModule, isLasting } = options;
    this.settings = { build: installation.build, targetModule, arrivals: isLasting ? cell : undefined };
  }

  /** Gives `undefined` if the job was cancelled, if its thread died or could not start, and after an internal error. */
  async perform(job: Job, cancel?: AbortSignal): Promise<Outcome | undefined> {
    this.underWay++;
    if (this.settings.arrivals) Atomics.add(this.settings.arrivals, 0, 1);
    try {
      const pool = await (this.pool ??= this.open());
      cancel?.throwIfAborted();
      const task = pool.exec("perform", [job]);
      cancel?.addEventListener("abort", () => void task.cancel());
      const outcome = (await task) as Outcome;
      return outcome.status === ExitStatus.internal ? undefined : outcome;
    } catch {
      return undefined;
    } finally {
      if (--this.underWay === 0) await this.shed();
    }
  }

  private async open(): Promise<Pool> {
    const { default: workerpool } = await import("workerpool");
    return workerpool.pool(this.installation.program, {
      workerType: "thread",
      maxWorkers: this.options.threads,
      workerTerminateTimeout: GRACE_MILLISECONDS,
      workerThreadOpts: { argv: [THREAD_ARGUMENT], workerData: this.settings, resourceLimits: HEAP_LIMITS },
    });
  }

  private async shed(): Promise<void> {
    if (process.memoryUsage.rss() <= this.options.threads * MOST_RESTING_BYTES) return;
    const { pool } = this;
    this.pool = undefined;
    await (await pool)?.terminate(true);
  }
}
