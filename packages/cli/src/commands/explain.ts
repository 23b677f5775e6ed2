import { demangle, invalid, printable, type Source } from "@wavesmith/diagnostics";
import {
  AllocatedError,
  explain,
  findRegressions,
  readBaseline,
  renderHtml,
  renderText,
  type Baseline,
  type Explanation,
  type Requirements,
} from "@wavesmith/explain";
import { findSourceFiles } from "@wavesmith/llvm-ir";
import { statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { ExitStatus, reportFailure } from "../io/failure.ts";
import { isStandardOutput, STANDARD_STREAM, STDERR, STDOUT, writeOutput, writeStream } from "../io/files.ts";
import { refuseOverwrites } from "../io/overwrites.ts";
import { readSource } from "../io/source.ts";
import { hasColour } from "../io/terminal.ts";
import { languageOf } from "../jobs/formats.ts";
import type { Command } from "./command.ts";
import type { Arguments } from "./flags.ts";
import { FP_CONTRACT_FLAG, fpContractOf, TARGET_FLAGS, targetOptions } from "./target-flags.ts";

const FORMATS = ["json", "html"] as const;
type Format = (typeof FORMATS)[number] | "text";
const LARGEST_SOURCE_BYTES = 16 << 20;

export const explainCommand: Command = {
  name: "explain",
  usage: "FILE [--function NAME] [--json | --html] [-o OUT]",
  summary: "Say what fills a kernel's registers, what spills and why, and what would help",
  examples: [
    "wavesmith explain kernel.ll",
    "wavesmith explain library.ll --function 'gemm*' -o report.html",
    "wavesmith explain before-greedy.mir --allocated framed-by-llc.mir",
    "wavesmith explain kernel.ll --max-spills 0 --min-occupancy 4 --baseline old.json",
  ],
  dashes: "--",
  flags: [
    {
      name: "function",
      alias: "f",
      value: "NAME,...",
      isList: true,
      help: "Only these, by symbol or C++ name; * stands for any text",
    },
    { name: "lds", value: "BYTES", help: "The dynamic LDS of the launch, which Triton calls shared" },
    { name: "full", help: "List every value, and report on every function in full" },
    { name: "json", help: "Write JSON" },
    { name: "html", help: "Write a page with the pressure, the live ranges, the source and the code" },
    {
      name: "output",
      alias: "o",
      value: "OUT",
      help: "A file; .json and .html choose the format (default: standard output)",
    },
    { name: "allocated", value: "FILE", help: "Explain this allocation, from llc -stop-after=prologepilog" },
    { name: "no-advice", help: "Do not compile again with other attributes" },
    { name: "max-spills", value: "DWORDS", help: "Exit 1 if a function spills more" },
    { name: "min-occupancy", value: "WAVES", help: "Exit 1 if a kernel has less" },
    {
      name: "baseline",
      value: "OLD.json",
      help: "Exit 1 if spills, scratch or occupancy are worse than there",
    },
    ...TARGET_FLAGS,
    FP_CONTRACT_FLAG,
  ],
  run(given) {
    const output = given.value("output") ?? STANDARD_STREAM;
    checkFiles(given, output);
    const format = chooseFormat(given, output);
    const limits = { maxSpills: countOf(given, "max-spills"), minOccupancy: countOf(given, "min-occupancy") };
    const source = readSource(given.files[0]);
    const allocated = optionalSource(given, "allocated");
    const saved = optionalSource(given, "baseline");
    let baseline: Baseline | undefined;
    try {
      baseline = saved && readBaseline(saved.text);
    } catch (error) {
      return reportFailure(error, saved);
    }
    const sourceFiles: string[] = [];
    let explanation: Explanation;
    try {
      explanation = explainSource(source, allocated, format, given, sourceFiles);
    } catch (error) {
      return reportFailure(error, error instanceof AllocatedError ? allocated : source);
    }
    refuseOverwrites(sourceFiles, [output]);
    writeOutput(output, [render(explanation, format, given, output)]);
    return judge(explanation, { ...limits, baseline });
  },
};

function checkFiles(given: Arguments, output: string): void {
  if (given.files.length !== 1)
    throw invalid({ message: "explain takes one file", hint: "see wavesmith explain --help" });
  const inputs = [given.files[0], given.value("allocated"), given.value("baseline")].flatMap(
    (each) => each ?? [],
  );
  if (inputs.filter((each) => each === STANDARD_STREAM).length > 1)
    throw invalid({ message: "only one file can be standard input" });
  refuseOverwrites(inputs, [output]);
}

function chooseFormat(given: Arguments, output: string): Format {
  const asked = FORMATS.filter((each) => given.has(each));
  if (asked.length > 1) throw invalid({ message: "--json and --html cannot both be given" });
  return asked.at(0) ?? FORMATS.find((each) => extname(output) === `.${each}`) ?? "text";
}

function countOf(given: Arguments, flag: string): number | undefined {
  const text = given.value(flag);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw invalid({ message: `--${flag} takes a whole number, not '${printable(text)}'` });
}

/** A comma of a C++ name does not end it: one between brackets, or one that a space follows after an open bracket. */
function patternsOf(list: string | undefined): string[] | undefined {
  if (list === undefined) return undefined;
  const ends = [-1];
  const endsAtOpenings: number[] = [];
  for (const { 0: mark, index } of list.matchAll(/[<(>)]|, ?/g)) {
    if (mark === "<" || mark === "(") endsAtOpenings.push(ends.length);
    else if (mark === ">" || mark === ")") ends.length = endsAtOpenings.pop() ?? ends.length;
    else if (mark === "," || endsAtOpenings.length === 0) ends.push(index);
  }
  return ends.map((end, at) => list.slice(end + 1, ends.at(at + 1)).trim());
}

function optionalSource(given: Arguments, flag: string): Source | undefined {
  const path = given.value(flag);
  return path === undefined ? undefined : readSource(path);
}

/** Adds the source files that it reads to `sourceFiles`. */
function explainSource(
  { name, text }: Source,
  allocated: Source | undefined,
  format: Format,
  given: Arguments,
  sourceFiles: string[],
): Explanation {
  const read = (path: string): string | undefined => {
    const contents = readIfPresent(path);
    if (contents !== undefined) sourceFiles.push(path);
    return contents;
  };
  // A source that has moved since it was compiled has often moved with the input. Of two with one name, either may have.
  let names: ReadonlyMap<string, string> | undefined;
  const readMoved = (path: string): string | undefined => {
    names ??= new Map(findSourceFiles(text).map((each) => [each.path, each.name]));
    const moved = names.get(path) ?? path;
    return moved === basename(moved) ? read(join(dirname(name), moved)) : undefined;
  };
  return explain(text, {
    file: name,
    language: languageOf(name, text),
    ...targetOptions(given),
    fpContract: fpContractOf(given),
    functions: patternsOf(given.value("function")),
    dynamicLds: countOf(given, "lds"),
    allocated: allocated?.text,
    advice: !given.has("no-advice"),
    timeline: format === "html",
    readSource: (path) => read(path) ?? readMoved(path),
  });
}

/** The report can do without a source, so one that cannot be read is no error. */
function readIfPresent(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SOURCE_BYTES ? readSource(path).text : undefined;
  } catch {
    return undefined;
  }
}

function render(explanation: Explanation, format: Format, given: Arguments, output: string): string {
  if (format === "json") return `${JSON.stringify(explanation, undefined, 2)}\n`;
  if (format === "html") return renderHtml(explanation);
  return renderText(explanation, {
    colour: isStandardOutput(output) && hasColour(STDOUT),
    full: given.has("full"),
  });
}

function judge(explanation: Explanation, requirements: Requirements): number {
  const say = (kind: string, name: string, message: string): void => {
    writeStream(STDERR, `${printable(explanation.file)}: ${kind}: '${printable(name)}': ${message}\n`);
  };
  for (const { name, displayName } of explanation.functions) {
    if (requirements.baseline?.has(name) === false) say("note", displayName, "it is not in the baseline");
  }
  const regressions = findRegressions(explanation, requirements);
  for (const each of regressions) say("error", demangle(each.function), each.message);
  return regressions.length > 0 ? ExitStatus.invalid : ExitStatus.done;
}
