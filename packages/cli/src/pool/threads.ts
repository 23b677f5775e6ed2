/** Threads that do tasks. Each starts when it is first needed, and a task goes to the oldest that is free, which is the warmest. */
import type { Pool } from "workerpool";
import { THREAD_ARGUMENT } from "../roles.ts";
import type { Reply, Tasks } from "./tasks.ts";
import type { ThreadSettings } from "./thread.ts";

/** In mebibytes. Most garbage dies young, so a large nursery saves much collecting. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 96, maxOldGenerationSizeMb: 2048 };
/** A task that is cancelled has this long to end, which keeps its thread warm. */
const GRACE_MILLISECONDS = 200;

export class Threads {
  private readonly pool: Promise<Pool>;
  private readonly worked = new Map<number, number>();

  constructor(program: string, count: number, settings: ThreadSettings) {
    this.pool = import("workerpool").then(({ default: workerpool }) =>
      workerpool.pool(program, {
        workerType: "thread",
        maxWorkers: count,
        workerTerminateTimeout: GRACE_MILLISECONDS,
        workerThreadOpts: { argv: [THREAD_ARGUMENT], workerData: settings, resourceLimits: HEAP_LIMITS },
        // It does not say which one has gone. The others show themselves with their next tasks.
        onTerminateWorker: () => {
          this.worked.clear();
        },
      }),
    );
  }

  /** Throws if the task does, if it is cancelled, and if its thread dies or cannot start. */
  async run<Name extends keyof Tasks>(
    name: Name,
    args: Parameters<Tasks[Name]>,
    cancel?: AbortSignal,
  ): Promise<ReturnType<Tasks[Name]>> {
    const pool = await this.pool;
    cancel?.throwIfAborted();
    const task = pool.exec("run", [name, args]);
    const onAbort = (): void => void task.cancel();
    cancel?.addEventListener("abort", onAbort);
    try {
      const { result, thread, workedMilliseconds } = (await task) as Reply<ReturnType<Tasks[Name]>>;
      this.worked.set(thread, workedMilliseconds);
      return result;
    } finally {
      cancel?.removeEventListener("abort", onAbort);
    }
  }

  /** How many have worked for at least this long. */
  countWorked(milliseconds: number): number {
    return [...this.worked.values()].filter((each) => each >= milliseconds).length;
  }

  async close(): Promise<void> {
    await (await this.pool).terminate(true);
  }
}
