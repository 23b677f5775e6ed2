import { compile, compileAndCheck, type Backend, type FunctionReport } from "@wavesmith/compiler";
import { invalid, printable } from "@wavesmith/diagnostics";
import { basename, extname, join } from "node:path";
import type { Command } from "./command.ts";
import { ExitStatus, withSource } from "./failure.ts";
import {
  isFolder,
  isSameFile,
  isStandardOutput,
  STANDARD_STREAM,
  STDERR,
  STDOUT,
  writeOutput,
  writeStream,
} from "./files.ts";
import type { Arguments } from "./flags.ts";
import { chooseFormat, languageOf, MIR, type Format } from "./formats.ts";
import { loadBackends, TARGET_MODULE_FLAG } from "./target-module.ts";
import { describeVerdicts, VERDICT_STATUS } from "./verdicts.ts";

export const compileCommand: Command = {
  name: "compile",
  usage: "FILE... [--cpu CPU] [-o OUT]",
  summary: "Compile LLVM IR or MIR to a code object, an object, assembly or framed MIR",
  examples: [
    "wavesmith compile kernel.ll -o kernel.hsaco",
    "wavesmith compile kernel.mir -o framed.mir",
    "wavesmith compile a.ll b.mir --cpu gfx942 --emit obj -o build/",
    "llc -mcpu=gfx1200 -stop-before=greedy kernel.ll -o - | wavesmith compile - --cpu gfx1200",
  ],
  dashes: "--",
  flags: [
    {
      name: "output",
      alias: "o",
      value: "OUT",
      help: "A .hsaco, .o, .s or .mir file, or a folder (default: standard output)",
    },
    {
      name: "emit",
      value: "FORMAT",
      help: "hsaco, obj, asm or mir (default: as OUT's extension says, or mir)",
    },
    { name: "cpu", value: "CPU", help: "Such as gfx942 (default: what the file says)" },
    { name: "triple", value: "TRIPLE", help: "Such as amdgcn-amd-amdhsa (default: what the file says)" },
    { name: "features", value: "+A,-B", isList: true, help: "Added to those that the file gives" },
    TARGET_MODULE_FLAG,
    { name: "check", help: "Prove the allocation and the frames; exit 1 if wrong, 2 if not decided" },
    { name: "verify-each", help: "Run the verifier after every pass" },
    { name: "quiet", alias: "q", help: "Leave out the line for each function" },
  ],
  run(given) {
    const output = given.value("output") ?? STANDARD_STREAM;
    const format = chooseFormat(given.value("emit"), isFolder(output) ? "" : output);
    const outputs = outputsFor(given.files, output, format);
    const backends = loadBackends(given);
    // One bad file does not hold up the rest. The worst status is the run's.
    const statuses = given.files.map((file, index) =>
      compileFile(file, outputs[index], format, given, backends),
    );
    return statuses.reduce((a, b) => Math.max(a, b), ExitStatus.done);
  },
};

function outputsFor(files: readonly string[], output: string, format: Format): string[] {
  if (files.length === 0)
    throw invalid({ message: "no input file was given", hint: "see wavesmith compile --help" });
  if (isFolder(output)) return outputsInFolder(files, output, format);
  if (files.length > 1 && output !== "/dev/null") {
    throw invalid({ message: "several inputs need a folder to go to", hint: "name one that exists with -o" });
  }
  return files.map(() => output);
}

function outputsInFolder(files: readonly string[], folder: string, { extension }: Format): string[] {
  const taken = new Set<string>();
  return files.map((file) => {
    if (file === STANDARD_STREAM)
      throw invalid({ message: "standard input has no name to take in a folder" });
    const output = join(folder, `${basename(file, extname(file))}${extension}`);
    if (taken.has(output)) throw invalid({ message: `two inputs would both be written to '${output}'` });
    if (isSameFile(file, output))
      throw invalid({ message: `'${file}' would be overwritten by its own output` });
    taken.add(output);
    return output;
  });
}

function compileFile(
  file: string,
  output: string,
  format: Format,
  given: Arguments,
  backends: Backend[],
): number {
  let verdictStatus: number = ExitStatus.done;
  const status = withSource(file, (text) => {
    const options = {
      backends,
      language: languageOf(file, text),
      cpu: given.value("cpu"),
      triple: given.value("triple"),
      features: given.value("features"),
      verifyEach: given.has("verify-each"),
    };
    const checked = given.has("check") ? compileAndCheck(text, options) : undefined;
    const result = checked ?? compile(text, options);
    const prefix = given.files.length > 1 ? `${printable(file)}: ` : "";
    const contents = format.write(result);
    const reports = given.has("quiet")
      ? []
      : result.reports(format === MIR ? result.module : result.finalModule());
    const lines = reports.map((each) => `${prefix}${summarise(each)}\n`);
    writeOutput(output, contents);
    writeStream(isStandardOutput(output) ? STDERR : STDOUT, lines.join(""));
    if (!checked) return;
    verdictStatus = VERDICT_STATUS[checked.check.verdict];
    const isProved = checked.check.verdict === "proved";
    if (isProved && given.has("quiet")) return;
    const written = isStandardOutput(output) ? "<stdout>" : output;
    const source = {
      // A finding's line is one of the framed MIR.
      name: format === MIR || isProved ? written : "<framed MIR>",
      text: isProved ? "" : result.text(),
    };
    writeStream(
      isProved && !isStandardOutput(output) ? STDOUT : STDERR,
      describeVerdicts(checked.check, source),
    );
  });
  return Math.max(status, verdictStatus);
}

function summarise({
  name,
  registers,
  spills,
  scratchBytes,
  hasDynamicStack,
  occupancy,
}: FunctionReport): string {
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
  return `${printable(name)}: ${figures.join("; ")}`;
}
