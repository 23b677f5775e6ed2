/** Does a job. */
import {
  compile,
  compileAndCheck,
  type Backend,
  type CheckedResult,
  type CompileOptions,
  type CompileResult,
  type FunctionReport,
} from "@wavesmith/compiler";
import { printable, readableNames } from "@wavesmith/diagnostics";
import { ExitStatus, failure, type Input } from "../io/failure.ts";
import { isStandardOutput, NULL_DEVICE, outputName, STDERR, STDOUT, type Stream } from "../io/files.ts";
import { inFull, sourceOf } from "../io/source.ts";
import { languageOf, type Format } from "./formats.ts";
import type { Job, Outcome } from "./job.ts";
import { PassWatcher, type Watching } from "./pass-watcher.ts";
import { describeVerdicts, VERDICT_STATUS } from "./verdicts.ts";

/** What only the thread that does a job can give it. */
export interface Surroundings extends Pick<CompileOptions, "afterPass" | "timer" | "shares"> {
  readonly backends?: readonly Backend[];
  readonly watching?: Watching;
}

const WRITERS: Readonly<Record<Format, (result: CompileResult) => Iterable<string | Uint8Array>>> = {
  hsaco: (result) => [result.codeObject()],
  obj: (result) => [result.object()],
  asm: (result) => result.assemblyChunks(),
  mir: (result) => result.chunks(),
};

export function perform(job: Job, surroundings: Surroundings = {}): Outcome {
  let source: Input | undefined;
  try {
    source = sourceOf(job.file, job.input);
    return compileSource(job, source, surroundings);
  } catch (error) {
    return failure(error, source, job.hasColour);
  }
}

export function optionsOf({ options, file }: Job, text: string): CompileOptions {
  return { ...options, language: options.language ?? languageOf(file, text) };
}

function compileSource(job: Job, source: Input, { watching, ...surroundings }: Surroundings): Outcome {
  const { text, bitcode: input = text } = source;
  const { format, output, summaryPrefix } = job;
  const given = { ...optionsOf(job, text), ...surroundings };
  const watcher = watching && new PassWatcher(watching, text, given);
  const isForMachineCode = format !== "mir" || given.passes === undefined;
  const options = { ...given, ...watcher?.options(), isForMachineCode };
  const checked = job.check ? compileAndCheck(input, options) : undefined;
  const result = checked ?? compile(input, options);
  const finished = format === "mir" ? result.module : result.finalModule();
  const write = (): Uint8Array[] => Array.from(WRITERS[format](result), (chunk) => Buffer.from(chunk));
  const contents = output === undefined ? undefined : (watcher?.timer("write", write) ?? write());
  const assembly = job.listing === undefined ? undefined : result.assembly();
  watcher?.finish();

  const stream = [output ?? NULL_DEVICE, job.listing ?? NULL_DEVICE].some(isStandardOutput) ? STDERR : STDOUT;
  const messages: [Stream, string][] = [];
  if (summaryPrefix !== undefined)
    messages.push([stream, summaries(result.reports(finished), summaryPrefix)]);
  if (!checked) return { status: ExitStatus.done, contents, assembly, messages };
  const { verdict } = checked.check;
  if (verdict !== "proved" || summaryPrefix !== undefined)
    messages.push([verdict === "proved" ? stream : STDERR, describeCheck(job, source, checked)]);
  return { status: VERDICT_STATUS[verdict], contents, assembly, messages };
}

/** Findings cite a text that the user has: the framed MIR if it is kept, and else the input. */
function describeCheck({ format, output = NULL_DEVICE }: Job, source: Input, checked: CheckedResult): string {
  const name = outputName(output);
  if (checked.check.verdict === "proved") return describeVerdicts(checked.check, { name, text: "" });
  return format === "mir" && output !== NULL_DEVICE
    ? describeVerdicts(checked.check, { name, text: checked.text() })
    : describeVerdicts(checked.inputCheck, inFull(source));
}

function summaries(reports: readonly FunctionReport[], prefix: string): string {
  const names = readableNames(reports.map(({ name }) => name));
  return reports
    .map((each) => `${prefix}${printable(names.get(each.name) ?? each.name)}: ${summarise(each)}\n`)
    .join("");
}

function summarise({ registers, spills, scratchBytes, hasDynamicStack, occupancy }: FunctionReport): string {
  const used = Object.entries(registers).map(([bank, count]) => `${count} ${bank}`);
  const spilled = Object.entries(spills).flatMap(([place, count]) =>
    count > 0 ? `${count} to ${place}` : [],
  );
  const figures = [
    used.join(", "),
    spilled.length > 0 ? `spills ${spilled.join(", ")}` : "no spills",
    `scratch ${scratchBytes}${hasDynamicStack ? "+" : ""} bytes`,
  ];
  if (occupancy !== undefined) figures.push(`occupancy ${occupancy}`);
  return figures.join("; ");
}
