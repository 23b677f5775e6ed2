/**
 * Serves the standard streams as one of Bazel's persistent workers, in JSON. A request is a command line, and its
 * response has the exit status and all that was printed. Requests run at once, and each is answered exactly once.
 */
import { invalid } from "@wavesmith/diagnostics";
import type { Task } from "../commands/command.ts";
import type { Installation } from "../installation.ts";
import { ExitStatus, reportFailure } from "../io/failure.ts";
import { captureStreams, STDOUT, writeStream } from "../io/files.ts";
import type { Job, Outcome } from "../jobs/job.ts";
import { perform } from "../jobs/perform.ts";
import { PlanRun, type Within } from "../jobs/plan.ts";
import { ThreadPool } from "../pool/pool.ts";
import { defaultThreads } from "../pool/size.ts";
import { jsonTexts } from "./json-stream.ts";

interface WorkRequest {
  readonly arguments: readonly string[];
  /** 0 from a caller that sends one request at a time. */
  readonly requestId: number;
  readonly cancel: boolean;
  /** Paths are taken from this folder. */
  readonly sandboxDir: string;
}

interface WorkResponse {
  readonly exitCode: number;
  readonly output: string;
  readonly requestId: number;
  readonly wasCancelled?: boolean;
}

type Start = (args: readonly string[]) => Task;

/** Ends when its input does, and every request is answered. */
export async function serveStreams(
  installation: Installation,
  start: Start,
  isForJit: boolean,
): Promise<number> {
  const pool = new ThreadPool(installation, {
    threads: defaultThreads(),
    isLasting: !isForJit,
    optimizesQuickly: isForJit,
  });
  const cancels = new Map<number, AbortController>();
  const underWay = new Set<Promise<void>>();
  for await (const text of jsonTexts(process.stdin.setEncoding("utf8"))) {
    const request = readRequest(text);
    const { requestId = 0 } = request ?? {};
    if (request?.cancel) cancels.get(requestId)?.abort();
    else {
      const cancel = new AbortController();
      // Responses with the id 0 can be told apart only by their order.
      const earlier = Promise.all(requestId === 0 ? [...underWay] : []);
      cancels.set(requestId, cancel);
      const answered = earlier.then(async () => {
        const response = await respond(request, start, pool, cancel.signal);
        if (cancels.get(requestId) === cancel) cancels.delete(requestId);
        writeStream(STDOUT, `${JSON.stringify(response)}\n`);
        underWay.delete(answered);
      });
      underWay.add(answered);
    }
  }
  await Promise.all(underWay);
  return ExitStatus.done;
}

/** A field that has its default value may be left out. Gives `undefined` for what is no request. */
function readRequest(text: string): WorkRequest | undefined {
  try {
    const fields = JSON.parse(text) as Partial<Record<keyof WorkRequest, unknown>>;
    const { arguments: words = [], requestId = 0, cancel = false, sandboxDir = "" } = fields;
    const isList = Array.isArray(words) && words.every((word) => typeof word === "string");
    if (!isList || typeof sandboxDir !== "string" || !Number.isInteger(Number(requestId))) return undefined;
    return { arguments: words, requestId: Number(requestId), cancel: cancel === true, sandboxDir };
  } catch {
    return undefined;
  }
}

async function respond(
  request: WorkRequest | undefined,
  start: Start,
  pool: ThreadPool,
  cancel: AbortSignal,
): Promise<WorkResponse> {
  const printed: Uint8Array[] = [];
  const { requestId = 0, sandboxDir = "" } = request ?? {};
  const within: Within = (step) => captureStreams(printed, () => inFolder(sandboxDir, step));
  let exitCode: number;
  try {
    if (!request)
      throw invalid({ message: "a request must be a JSON object, whose 'arguments' are a list of strings" });
    exitCode = await run(request.arguments, start, within, async (job) => {
      const outcome = await pool.perform(job, cancel);
      cancel.throwIfAborted();
      return outcome ?? perform(job);
    });
  } catch (error) {
    if (cancel.aborted) return { exitCode: ExitStatus.done, output: "", requestId, wasCancelled: true };
    exitCode = captureStreams(printed, () => reportFailure(error));
  }
  return { exitCode, output: Buffer.concat(printed).toString(), requestId };
}

async function run(
  args: readonly string[],
  start: Start,
  within: Within,
  onThread: (job: Job) => Promise<Outcome>,
): Promise<number> {
  const task = within(() => start(args));
  if (typeof task === "number") return task;
  if (typeof task === "function") throw invalid({ message: "a server cannot be asked to run a server" });
  const planRun = new PlanRun({ ...task, showsProgress: false });
  if (task.watching) return within(() => planRun.inTurn((job) => perform(job, planRun.surroundings(job))));
  return planRun.atOnce(onThread, within);
}

function inFolder<Result>(folder: string, step: () => Result): Result {
  if (folder === "") return step();
  const home = process.cwd();
  try {
    process.chdir(folder);
  } catch {
    throw invalid({ message: `cannot enter the sandbox '${folder}'` });
  }
  try {
    return step();
  } finally {
    process.chdir(home);
  }
}
