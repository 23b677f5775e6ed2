/**
 * What `compile` and `llc` make of a command line, and the reading and writing around its jobs.
 * Outputs are written as their jobs end, and messages in the order of the files. One bad file does not hold up the rest.
 */
import { basename } from "node:path";
import { ExitStatus, failure, report } from "../io/failure.ts";
import { inputName, readBytes, STDERR, writeOutput } from "../io/files.ts";
import { hasColour } from "../io/terminal.ts";
import { defaultThreads } from "../pool/size.ts";
import type { Job, Outcome, Request } from "./job.ts";
import type { Surroundings } from "./perform.ts";
import { Progress } from "./progress.ts";

export interface Plan extends Pick<Surroundings, "backends" | "watching"> {
  readonly requests: readonly Request[];
  /** How many threads may work on them; `undefined` leaves that to the machine. */
  readonly threads: number | undefined;
  /** Where `backends` come from. */
  readonly targetModule: string | undefined;
  readonly showsProgress: boolean;
}

/** Runs a step that reads, writes or prints. */
export type Within = <Result>(step: () => Result) => Result;

const PROGRESS_MILLISECONDS = 200;

export class PlanRun {
  /** The worst so far. */
  status: number = ExitStatus.done;
  private readonly progress: Progress | undefined;
  private readonly unreported = new Map<number, Outcome>();
  private reported = 0;

  constructor(private readonly plan: Plan) {
    this.progress = plan.showsProgress ? new Progress() : undefined;
  }

  /** Does the jobs on this thread, one after another. */
  inTurn(perform: (job: Job) => Outcome): number {
    for (const index of this.plan.requests.keys()) {
      const job = this.read(index);
      if (job) this.finish(index, perform(job));
    }
    return this.status;
  }

  /** Keeps as many jobs under way as the plan allows. */
  async atOnce(perform: (job: Job) => Promise<Outcome>, within: Within = (step) => step()): Promise<number> {
    const { requests, threads } = this.plan;
    const left = requests.keys();
    const work = async (): Promise<void> => {
      for (const index of left) {
        const job = within(() => this.read(index));
        if (!job) continue;
        const outcome = await perform(job);
        within(() => {
          this.finish(index, outcome);
        });
      }
    };
    const ticks =
      this.progress &&
      setInterval(() => {
        this.show(requests[this.reported].file);
      }, PROGRESS_MILLISECONDS);
    try {
      await Promise.all(requests.slice(0, requests.length > 1 ? (threads ?? defaultThreads()) : 1).map(work));
    } finally {
      clearInterval(ticks);
    }
    return this.status;
  }

  /** For a job that is done on this thread. */
  surroundings({ file }: Job): Surroundings {
    const { backends, watching } = this.plan;
    return {
      backends,
      watching,
      afterPass: ({ label, after }) => {
        this.show(file, () => `: ${label} on ${after.name}`);
      },
    };
  }

  private show(file: string, detail = (): string => ""): void {
    const { length } = this.plan.requests;
    this.progress?.show(
      () => `${length > 1 ? `[${this.reported}/${length}] ` : ""}${basename(file)}${detail()}`,
    );
  }

  /** A file that cannot be read gives no job. */
  private read(index: number): Job | undefined {
    const request = this.plan.requests[index];
    try {
      return { ...request, input: readBytes(request.file), hasColour: hasColour(STDERR) };
    } catch (error) {
      this.finish(index, failure(error));
      return undefined;
    }
  }

  private finish(index: number, outcome: Outcome): void {
    this.progress?.erase();
    this.unreported.set(index, write(this.plan.requests[index], outcome));
    for (let next; (next = this.unreported.get(this.reported)); this.unreported.delete(this.reported++))
      this.status = Math.max(this.status, report(next));
  }
}

/** Gives what is left to say. */
function write({ file, output, listing }: Request, { contents, assembly, ...rest }: Outcome): Outcome {
  try {
    if (assembly !== undefined && listing !== undefined) writeOutput(listing, [assembly]);
    if (contents && output !== undefined) writeOutput(output, contents);
    return rest;
  } catch (error) {
    return failure(error, { name: inputName(file), text: "" });
  }
}
