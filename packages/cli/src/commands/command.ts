import { existsSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import type { Installation } from "../installation.ts";
import { ExitStatus } from "../io/failure.ts";
import { readBytes, STDOUT, writeStream } from "../io/files.ts";
import type { Plan } from "../jobs/plan.ts";
import { describeFlags, parseFlags, type Arguments, type Dashes, type Flag } from "./flags.ts";

/** Work that takes a process of its own. It gives the exit status. */
export type Service = (installation: Installation) => Promise<number>;

/** The exit status of a command that has ended, or what it has yet to do. */
export type Task = number | Plan | Service;

/** One of the words that may follow `wavesmith`. */
export interface Command {
  readonly name: string;
  readonly usage: string;
  readonly summary: string;
  readonly examples: readonly string[];
  readonly flags: readonly Flag[];
  /** How its help spells long flags. Both ways are read. */
  readonly dashes: Dashes;
  run(given: Arguments): Task;
}

const COMMON_FLAGS: readonly Flag[] = [
  { name: "help", alias: "h", help: "Show this page" },
  { name: "version", help: "Show the version" },
];

export function startCommand(command: Command, args: readonly string[]): Task {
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

/** A last argument `@FILE` or `--flagfile=FILE` stands for that file's lines, as Bazel wants. */
export function withFlagFile(args: readonly string[]): readonly string[] {
  const last = args.at(-1) ?? "";
  const file = /^(?:@|--?flagfile=)(.+)/.exec(last)?.[1];
  if (file === undefined || !existsSync(file) || existsSync(last)) return args;
  const lines = new TextDecoder().decode(readBytes(file)).split(/[\r\n]/);
  return [...args.slice(0, -1), ...lines.filter((line) => line.trim() !== "")];
}

/** The hash of the bundle, which its loader gives. The sources have none. */
declare const BUILD: string | undefined;

/** The build is for tools that cache what Wavesmith writes, since one version may have many. */
export function showVersion(withBuild = false): number {
  const build = withBuild && typeof BUILD === "string" ? ` (build ${BUILD})` : "";
  return show(`wavesmith ${manifest.version}${build}`);
}

export function show(...paragraphs: string[]): number {
  writeStream(STDOUT, `${paragraphs.join("\n")}\n`);
  return ExitStatus.done;
}
