import type { Loadable } from "../loadable.ts";
import type { ThreadPool } from "../pool/pool.ts";
import { Client } from "../server/client.ts";
import type { Job, Outcome } from "./job.ts";
import type { Surroundings } from "./perform.ts";

export interface Dispatching {
  readonly usesServer: boolean;
  readonly targetModule?: string;
  /** The size of the pool that a job should go to, or 0 to do it on this thread. */
  threadsFor(job: Job): number;
  surroundings?(job: Job): Surroundings;
}

/** A job goes to the server, or else to a thread of this process, or else is done right here. */
export class Dispatcher {
  private readonly client: Client | undefined;
  private pool: ThreadPool | undefined;

  constructor(
    private readonly installation: Loadable,
    private readonly dispatching: Dispatching,
  ) {
    this.client = dispatching.usesServer ? Client.open(installation) : undefined;
  }

  async perform(job: Job): Promise<Outcome> {
    return (await this.client?.perform(job)) ?? (await this.onThread(job)) ?? this.here(job);
  }

  close(): void {
    this.client?.close();
  }

  private async onThread(job: Job): Promise<Outcome | undefined> {
    const { installation, dispatching } = this;
    const threads = dispatching.threadsFor(job);
    if (threads === 0) return undefined;
    this.pool ??= new (installation.load().ThreadPool)(installation, {
      threads,
      targetModule: dispatching.targetModule,
    });
    return this.pool.perform(job);
  }

  private here(job: Job): Outcome {
    const core = this.installation.load();
    if (!this.pool) core.claimEngine();
    return core.perform(job, this.dispatching.surroundings?.(job));
  }
}
