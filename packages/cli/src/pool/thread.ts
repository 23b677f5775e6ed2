/** One thread of a pool. */
import { loadBackends } from "../commands/target-module.ts";
import { optimizeQuickly } from "../engine.ts";
import type { Installation } from "../installation.ts";
import { threadTasks, type Reply, type Tasks } from "./tasks.ts";

/** What a pool tells each of its threads as it starts. */
export interface ThreadSettings {
  /** The pool's own. A thread that finds other code on the disk does nothing. */
  readonly build: string | undefined;
  readonly targetModule: string | undefined;
  readonly optimizesQuickly: boolean;
  /** Its one cell counts the jobs that the pool has been given. */
  readonly arrivals: Int32Array;
}

interface Caller {
  readonly worker: { addAbortListener(listener: () => Promise<void>): void };
}

export async function serveThread({ build }: Installation): Promise<void> {
  const [{ default: workerpool }, threads] = await Promise.all([
    import("workerpool"),
    import("node:worker_threads"),
  ]);
  const settings = threads.workerData as ThreadSettings;
  if (settings.build !== build) throw new Error("the command was built again after its pool started");
  if (settings.optimizesQuickly) optimizeQuickly();
  const backends = loadBackends(settings.targetModule);
  const tasks = threadTasks({ backends }, () => Atomics.load(settings.arrivals, 0));
  let workedMilliseconds = 0;
  // Without a listener, a thread is ended when its task is cancelled, even if that task has ended by then.
  let isListening = false;
  const onCancel = (): Promise<void> => {
    isListening = false;
    return Promise.resolve();
  };
  workerpool.worker({
    run(this: Caller, name: keyof Tasks, args: unknown[]): Reply<unknown> {
      if (!isListening) this.worker.addAbortListener(onCancel);
      isListening = true;
      const start = performance.now();
      const result: unknown = Reflect.apply(Reflect.get(tasks, name), undefined, args);
      workedMilliseconds += performance.now() - start;
      return { result, thread: threads.threadId, workedMilliseconds };
    },
  });
}
