/** One thread of a pool. */
import type { Installation } from "../installation.ts";
import type { Job } from "../job.ts";
import { perform } from "../perform.ts";
import { loadBackends } from "../target-module.ts";
import { Practice } from "./practice.ts";
import type { ThreadSettings } from "./settings.ts";

export async function serveThread({ build }: Installation): Promise<void> {
  const [{ default: workerpool }, threads] = await Promise.all([
    import("workerpool"),
    import("node:worker_threads"),
  ]);
  const settings = threads.workerData as ThreadSettings;
  if (settings.build !== build) throw new Error("the command was built again after its pool started");
  const backends = loadBackends(settings.targetModule);
  const practice = settings.arrivals && new Practice(settings.arrivals);
  // Without a listener, a thread is ended when its job is cancelled, even if that job has ended by then.
  let isListening = false;
  const onCancel = (): Promise<void> => {
    isListening = false;
    return Promise.resolve();
  };
  workerpool.worker({
    perform(this: { worker: { addAbortListener(listener: () => Promise<void>): void } }, job: Job) {
      if (!isListening) this.worker.addAbortListener(onCancel);
      isListening = true;
      const outcome = perform(job, { backends });
      practice?.follow(job);
      return outcome;
    },
  });
}
