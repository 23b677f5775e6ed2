/** The start of the command's own process. It imports nothing of the compiler, which a server may make needless. */
import { startCommand, withFlagFile, type Task } from "./command.ts";
import { compileCommand } from "./compile-command.ts";
import { reportFailure } from "./failure.ts";
import type { Installation } from "./installation.ts";
import type { Job, Outcome } from "./job.ts";
import { llcCommand } from "./llc-command.ts";
import { PlanRun, type Plan } from "./plan.ts";
import type { ThreadPool } from "./pool/pool.ts";
import { COLD_SHARE_BYTES, defaultThreads } from "./pool/size.ts";
import { THREAD_ARGUMENT, WORKER_ARGUMENT } from "./roles.ts";
import { Client } from "./server/client.ts";

/** Does what the process or the thread was started for. */
export async function runProcess(installation: Installation): Promise<void> {
  const args = process.argv.slice(2);
  if (args[0] === THREAD_ARGUMENT) return installation.load().serveThread(installation);
  // All output is written by now, and tearing a large heap down would only take time.
  process.exit(await run(args, installation).catch(reportFailure));
}

async function run(args: readonly string[], installation: Installation): Promise<number> {
  const task = start(withFlagFile(args), installation);
  if (typeof task === "number") return task;
  return typeof task === "function" ? task(installation) : runPlan(task, installation);
}

function start(args: readonly string[], installation: Installation): Task {
  const isWorker = args.includes(WORKER_ARGUMENT);
  const command = [compileCommand, llcCommand].find(({ name }) => name === args[0]);
  if (command && !isWorker) return startCommand(command, args.slice(1));
  const core = installation.load();
  if (isWorker)
    return core.start(["server", "--stdio", "--", ...args.filter((each) => each !== WORKER_ARGUMENT)]);
  if (args[0] !== "server") core.claimEngine();
  return core.start(args);
}

/** A job goes to the server, or else to a thread of this process, or else is done right here. */
async function runPlan(plan: Plan, installation: Installation): Promise<number> {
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
    const core = installation.load();
    if (!pool) core.claimEngine();
    return core.perform(job, run.surroundings(job));
  };
  const status = await run.atOnce(
    async (job) => (await client?.perform(job)) ?? (await onThread(job)) ?? here(job),
  );
  client?.close();
  return status;
}
