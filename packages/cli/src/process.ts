/** The start of the command's own process. It imports nothing of the compiler, which a server may make needless. */
import { startCommand, withFlagFile, type Task } from "./commands/command.ts";
import { compileCommand } from "./commands/compile.ts";
import { llcCommand } from "./commands/llc.ts";
import { reportFailure } from "./io/failure.ts";
import { Dispatcher } from "./jobs/dispatcher.ts";
import { PlanRun, type Plan } from "./jobs/plan.ts";
import type { Loadable } from "./loadable.ts";
import { COLD_SHARE_BYTES, defaultThreads } from "./pool/size.ts";
import { THREAD_ARGUMENT, WORKER_ARGUMENT } from "./roles.ts";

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

async function runPlan(plan: Plan, installation: Loadable): Promise<number> {
  const { targetModule, watching } = plan;
  const run = new PlanRun(plan);
  const dispatcher = new Dispatcher(installation, {
    usesServer: targetModule === undefined && !watching,
    targetModule,
    threadsFor(job) {
      if (plan.requests.length === 1 && job.input.length < 2 * COLD_SHARE_BYTES) return 0;
      const threads = plan.threads ?? defaultThreads();
      return threads === 1 ? 0 : threads;
    },
    surroundings: (job) => run.surroundings(job),
  });
  const status = await run.atOnce((job) => dispatcher.perform(job));
  dispatcher.close();
  return status;
}
