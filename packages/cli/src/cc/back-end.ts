/** Compiles clang's bitcode: on the server if one answers, and else in this process. */
import { ExitStatus } from "../failure.ts";
import { readBytes, STDERR, writeOutput, writeStream } from "../files.ts";
import type { Job, Outcome, Request } from "../job.ts";
import type { ThreadPool } from "../pool/pool.ts";
import { defaultThreads } from "../pool/size.ts";
import type { Loadable } from "../process.ts";
import { Client } from "../server/client.ts";
import { firstError } from "./fallback.ts";
import type { Settings } from "./settings.ts";

export interface Order extends Pick<Request, "format" | "options"> {
  /** What messages call it. */
  readonly subject: string;
  readonly bitcode: string;
  readonly output: string;
}

/** A signal has to wait for the main thread, so more bitcode than this, a few seconds' worth, goes to another. */
const MOST_BYTES_ON_MAIN_THREAD = 256 << 10;

export class BackEnd {
  private client: Client | undefined;
  private pool: ThreadPool | undefined;

  constructor(
    private readonly installation: Loadable,
    private readonly settings: Settings,
  ) {}

  /** Writes the output, or else gives the reason why not. */
  async compile({ subject, bitcode, output, format, options }: Order): Promise<string | undefined> {
    const { status, contents, messages } = await this.perform({
      file: subject,
      input: readBytes(bitcode),
      output,
      format,
      options,
      check: this.settings.checks,
      summaryPrefix: this.settings.reports ? `${subject}: ` : undefined,
      hasColour: false,
    });
    if (status !== ExitStatus.done || !contents)
      return firstError(messages.at(-1)?.[1] ?? "").replace(`${subject}: `, "");
    writeOutput(output, contents);
    // Standard output is the compiler's.
    for (const [, text] of messages) writeStream(STDERR, text);
    return undefined;
  }

  close(): void {
    this.client?.close();
  }

  private async perform(job: Job): Promise<Outcome> {
    this.client ??= Client.open(this.installation);
    return (await this.client?.perform(job)) ?? (await this.onThread(job)) ?? this.here(job);
  }

  private async onThread(job: Job): Promise<Outcome | undefined> {
    if (job.input.length <= MOST_BYTES_ON_MAIN_THREAD) return undefined;
    this.pool ??= new (this.installation.load().ThreadPool)(this.installation, { threads: defaultThreads() });
    return this.pool.perform(job);
  }

  private here(job: Job): Outcome {
    const core = this.installation.load();
    core.claimEngine();
    return core.perform(job);
  }
}
