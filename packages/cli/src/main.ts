import { didYouMean, invalid } from "@wavesmith/diagnostics";
import { ccCommand } from "./cc/command.ts";
import { checkCommand } from "./commands/check.ts";
import { show, showVersion, startCommand, type Command, type Task } from "./commands/command.ts";
import { compileCommand } from "./commands/compile.ts";
import { explainCommand } from "./commands/explain.ts";
import { columns } from "./commands/flags.ts";
import { llcCommand } from "./commands/llc.ts";
import { reportFailure } from "./io/failure.ts";
import { perform } from "./jobs/perform.ts";
import { PlanRun } from "./jobs/plan.ts";
import { runKernelCommand } from "./run/command.ts";
import { serverCommand } from "./server/command.ts";

const COMMANDS: readonly Command[] = [
  compileCommand,
  explainCommand,
  checkCommand,
  runKernelCommand,
  ccCommand,
  llcCommand,
  serverCommand(start),
];

/** Runs the `wavesmith` command with these arguments, on this thread alone, and gives its exit status. */
export function main(args: readonly string[]): number {
  try {
    const task = start(args);
    if (typeof task === "number") return task;
    if (typeof task === "function") throw invalid({ message: `'${args[0]}' needs a process of its own` });
    const run = new PlanRun(task);
    return run.inTurn((job) => perform(job, run.surroundings(job)));
  } catch (error) {
    return reportFailure(error);
  }
}

export function start(args: readonly string[]): Task {
  const command = COMMANDS.find(({ name }) => name === args.at(0));
  return command ? startCommand(command, args.slice(1)) : startWithoutCommand(args);
}

function startWithoutCommand(args: readonly string[]): Task {
  const names = COMMANDS.map(({ name }) => name);
  const choices = `the commands are: ${names.join(" ")}; see wavesmith --help`;
  const first = args.at(0);
  if (first === undefined) throw invalid({ message: "no command was given", hint: choices });
  if (/^--?version$/.test(first)) return showVersion(args.includes("--verbose"));
  if (first === "help" && args.length > 1) return start([args[1], "--help"]);
  if (!/^(-h|-{0,2}help)$/.test(first)) {
    throw invalid({ message: `there is no command '${first}'`, hint: didYouMean(first, names) ?? choices });
  }
  return show(
    "Wavesmith: an AMDGPU compiler back end.\n",
    "Usage: wavesmith COMMAND [--help] ...\n",
    `Commands:\n${columns(COMMANDS.map(({ name, summary }) => [name, summary]))}\n`,
    `Examples:\n${COMMANDS.map(({ examples }) => `  ${examples[0]}`).join("\n")}\n`,
    "Exit status: 0 done, 1 bad input, 2 valid but unsupported, 70 a bug in Wavesmith.",
  );
}
