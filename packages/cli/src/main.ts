import { didYouMean, invalid } from "@wavesmith/diagnostics";
import manifest from "../package.json" with { type: "json" };
import { checkCommand } from "./check-command.ts";
import type { Command } from "./command.ts";
import { compileCommand } from "./compile-command.ts";
import { explainCommand } from "./explain-command.ts";
import { ExitStatus, reportFailure } from "./failure.ts";
import { STDOUT, writeStream } from "./files.ts";
import { columns, describeFlags, parseFlags, type Flag } from "./flags.ts";
import { llcCommand } from "./llc-command.ts";
import { runKernelCommand } from "./run-command.ts";

const COMMANDS: readonly Command[] = [
  compileCommand,
  explainCommand,
  checkCommand,
  runKernelCommand,
  llcCommand,
];

const COMMON_FLAGS: readonly Flag[] = [
  { name: "help", alias: "h", help: "Show this page" },
  { name: "version", help: "Show the version" },
];

/** Runs the `wavesmith` command with these arguments, and gives its exit status. */
export function main(args: readonly string[]): number {
  try {
    const command = COMMANDS.find(({ name }) => name === args.at(0));
    return command ? runCommand(command, args.slice(1)) : runWithoutCommand(args);
  } catch (error) {
    return reportFailure(error);
  }
}

function runCommand(command: Command, args: readonly string[]): number {
  const flags = [...command.flags, ...COMMON_FLAGS];
  const given = parseFlags(args, flags, command.dashes);
  if (given.has("version")) return showVersion();
  if (!given.has("help")) return command.run(given);
  return show(
    `Usage: wavesmith ${command.name} ${command.usage}\n`,
    `${command.summary}.\n`,
    `Flags:\n${describeFlags(flags, command.dashes)}\n`,
    `Examples:\n${command.examples.map((example) => `  ${example}`).join("\n")}`,
  );
}

function runWithoutCommand(args: readonly string[]): number {
  const names = COMMANDS.map(({ name }) => name);
  const choices = `the commands are: ${names.join(" ")}; see wavesmith --help`;
  const first = args.at(0);
  if (first === undefined) throw invalid({ message: "no command was given", hint: choices });
  if (/^--?version$/.test(first)) return showVersion();
  if (first === "help" && args.length > 1) return main([args[1], "--help"]);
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

function showVersion(): number {
  return show(`wavesmith ${manifest.version}`);
}

function show(...paragraphs: string[]): number {
  writeStream(STDOUT, `${paragraphs.join("\n")}\n`);
  return ExitStatus.done;
}
