/** Compiles clang's bitcode: on the server if one answers, and else in this process. */
import { ExitStatus } from "../io/failure.ts";
import { readBytes, STDERR, writeOutput, writeStream } from "../io/files.ts";
import { Dispatcher } from "../jobs/dispatcher.ts";
import type { Job, Outcome, Request } from "../jobs/job.ts";
import type { Loadable } from "../loadable.ts";
import { defaultThreads } from "../pool/size.ts";
import { firstError } from "./fallback.ts";
import type { Settings } from "./settings.ts";

export interface Order extends Pick<Request, "format" | "options"> {
  /** What messages call it. */
  readonly subject: string;
  readonly bitcode: string;
  readonly output: string;
}

/** The main thread compiles a quarter faster than another, but keeps a signal waiting. This much bitcode takes it several seconds. */
const MOST_BYTES_ON_MAIN_THREAD = 256 << 10;

export class BackEnd {
  private dispatcher: Dispatcher | undefined;

  constructor(
    private readonly installation: Loadable,
    private readonly settings: Settings,
  ) {}

  /** Writes the output, or else gives the reason why not. */
  async compile({ subject, bitcode, output, format, options }: Order): Promise<string | undefined> {
    const { status, contents, messages } = await this.perform({
      file: subject,
      input: readBytes(bitcode),
      // The job writes nothing, and only names its output.
      output: subject,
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
    this.dispatcher?.close();
  }

  /** Only a launch that compiles looks for the server. */
  private perform(job: Job): Promise<Outcome> {
    this.dispatcher ??= new Dispatcher(this.installation, {
      usesServer: true,
      threadsFor: ({ input }) => (input.length > MOST_BYTES_ON_MAIN_THREAD ? defaultThreads() : 0),
    });
    return this.dispatcher.perform(job);
  }
}
