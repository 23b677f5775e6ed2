/** The start of the command's own process. It imports nothing of the compiler, which a server may make needless. */
import { startCommand, withFlagFile, type Task } from "./command.ts";
import { compileCommand } from "./compile-command.ts";
import type * as core from "./core.ts";
import { reportFailure } from "./failure.ts";
import type { Installation } from "./installation.ts";
import type { Job, Outcome } from "./job.ts";
import { llcCommand } from "./llc-command.ts";
import { PlanRun, type Plan } from "./plan.ts";
import type { ThreadPool } from "./pool/pool.ts";
import { COLD_SHARE_BYTES, defaultThreads } from "./pool/size.ts";
import { THREAD_ARGUMENT, WORKER_ARGUMENT } from "./roles.ts";
import { Client } from "./server/client.ts";

/** All of the command that needs the compiler. */
export type Core = typeof core;

export interface Loadable extends Installation {
  /** It takes longer than a client's whole run. */
  load(): Core;
  /** Runs `wavesmith cc` with the arguments that follow. */
  runCc(args: readonly string[], installation: Loadable): Promise<number>;
}

/** Does what the process or the thread was started for. */
export async function runProcess(installation: Loadable): Promise<void> {
  const args = process.argv.slice(2);
  if (args[0] === THREAD_ARGUMENT) return installation.load().serveThread(installation);
  // All output is written by now, and tearing a large heap down would only take time.
  process.exit(await run(args, installation).catch(reportFailure));
}

async function run(args: readonly string[], installation: Loadable): Promise<number> {
  // Its arguments are another program's, `@FILE` among them.
  if (args[0] === "cc") return installation.runCc(args.slice(1), installation);
  const task = start(withFlagFile(args), installation);
  if (typeof task === "number") return task;
  return typeof task === "function" ? task(installation) : runPlan(task, installation);
}

function start(args: readonly string[], installation: Loadable): Task {
  const isWorker = args.includes(WORKER_ARGUMENT);
  const command = [compileCommand, llcCommand].find(({ name }) => name === args[0]);
  if (command && !isWorker) return startCommand(command, args.slice(1));
  const loaded = installation.load();
  if (isWorker)
    return loaded.start(["server", "--stdio", "--", ...args.filter((each) => each !== WORKER_ARGUMENT)]);
  if (args[0] !== "server") loaded.claimEngine();
  return loaded.start(args);
}

/** A job goes to the server, or else to a thread of this process, or else is done right here. */
async function runPlan(plan: Plan, installation: Loadable): Promise<number> {
  const { targetModule, watching } = plan;
  const run = new PlanRun(plan);
  const client = targetModule === undefined && !watching ? Client.open(installation) : undefined;
  let pool: ThreadPool | undefined;
  const onThread = async (job: Job): Promise<Outcome | undefined> => {
    if (plan.requests.length === 1 && job.input.length < 2 * COLD_SHARE_BYTES) return undefined;
    const threads = plan.threads ?? defaultThreads();
    if (threads === 1) return undefined;
    pool ??= new (installation.load().ThreadPool)(installation, { threads, targetModule });
    return pool.perform(job);
  };
  const here = (job: Job): Outcome => {
    const loaded = installation.load();
    if (!pool) loaded.claimEngine();
    return loaded.perform(job, run.surroundings(job));
  };
  const status = await run.atOnce(
    async (job) => (await client?.perform(job)) ?? (await onThread(job)) ?? here(job),
  );
  client?.close();
  return status;
}
