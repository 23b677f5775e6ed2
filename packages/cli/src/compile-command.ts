import { compile, compileAndCheck, type Backend, type FunctionReport } from "@wavesmith/compiler";
import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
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
import { loadBackends, TARGET_MODULE_FLAG } from "./target-module.ts";
import { describeVerdicts, VERDICT_STATUS } from "./verdicts.ts";

/** The outputs that llc must still make, with the flag that asks it for them. */
const MACHINE_CODE = new Map([
  [".s", "-o kernel.s"],
  [".o", "-filetype=obj -o kernel.o"],
  [".hsaco", "-filetype=obj -o kernel.o && ld.lld -shared kernel.o -o kernel.hsaco"],
]);

export const compileCommand: Command = {
  name: "compile",
  usage: "FILE... [--cpu CPU] [-o OUT]",
  summary: "Allocate registers and lower frames, from wherever the MIR stands",
  examples: [
    "wavesmith compile kernel.mir -o framed.mir",
    "wavesmith compile a.mir b.mir --cpu gfx942 -o build/",
    "llc -mcpu=gfx1200 -stop-before=greedy kernel.ll -o - | wavesmith compile - --cpu gfx1200",
  ],
  dashes: "--",
  flags: [
    { name: "output", alias: "o", value: "OUT", help: "A .mir file, or a folder (default: standard output)" },
    { name: "cpu", value: "CPU", help: "Such as gfx942 (default: what the file says)" },
    { name: "triple", value: "TRIPLE", help: "Such as amdgcn-amd-amdhsa (default: what the file says)" },
    { name: "features", value: "+A,-B", isList: true, help: "Added to those that the file gives" },
    TARGET_MODULE_FLAG,
    { name: "check", help: "Prove the output against the input; exit 1 if wrong, 2 if not decided" },
    { name: "verify-each", help: "Run the verifier after every pass" },
    { name: "quiet", alias: "q", help: "Leave out the line for each function" },
  ],
  run(given) {
    const outputs = outputsFor(given.files, given.value("output") ?? STANDARD_STREAM);
    const backends = loadBackends(given);
    // One bad file does not hold up the rest. The worst status is the run's.
    const statuses = given.files.map((file, index) => compileFile(file, outputs[index], given, backends));
    return statuses.reduce((a, b) => Math.max(a, b), ExitStatus.done);
  },
};

function outputsFor(files: readonly string[], output: string): string[] {
  if (files.length === 0)
    throw invalid({ message: "no input file was given", hint: "see wavesmith compile --help" });
  if (isFolder(output)) return outputsInFolder(files, output);
  if (files.length > 1 && output !== "/dev/null") {
    throw invalid({ message: "several inputs need a folder to go to", hint: "name one that exists with -o" });
  }
  const llcFlags = MACHINE_CODE.get(extname(output));
  if (llcFlags === undefined) return files.map(() => output);
  throw unsupported({
    message: `Wavesmith writes MIR, not ${extname(output)} files`,
    hint: `write framed.mir, then finish it with: llc -mcpu=CPU -start-after=prologepilog framed.mir ${llcFlags}`,
  });
}

function outputsInFolder(files: readonly string[], folder: string): string[] {
  const taken = new Set<string>();
  return files.map((file) => {
    if (file === STANDARD_STREAM)
      throw invalid({ message: "standard input has no name to take in a folder" });
    const output = join(folder, `${basename(file, extname(file))}.mir`);
    if (taken.has(output)) throw invalid({ message: `two inputs would both be written to '${output}'` });
    if (isSameFile(file, output))
      throw invalid({ message: `'${file}' would be overwritten by its own output` });
    taken.add(output);
    return output;
  });
}

function compileFile(file: string, output: string, given: Arguments, backends: Backend[]): number {
  let verdictStatus: number = ExitStatus.done;
  const status = withSource(file, (text) => {
    const options = {
      backends,
      cpu: given.value("cpu"),
      triple: given.value("triple"),
      features: given.value("features"),
      verifyEach: given.has("verify-each"),
    };
    const checked = given.has("check") ? compileAndCheck(text, options) : undefined;
    const result = checked ?? compile(text, options);
    const prefix = given.files.length > 1 ? `${printable(file)}: ` : "";
    const lines = given.has("quiet") ? [] : result.reports().map((each) => `${prefix}${summarise(each)}\n`);
    writeOutput(output, result.chunks());
    writeStream(isStandardOutput(output) ? STDERR : STDOUT, lines.join(""));
    if (!checked) return;
    verdictStatus = VERDICT_STATUS[checked.check.verdict];
    const isProved = checked.check.verdict === "proved";
    if (isProved && given.has("quiet")) return;
    const source = {
      name: isStandardOutput(output) ? "<stdout>" : output,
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
