import { invalid } from "@wavesmith/diagnostics";
import { createRequire } from "node:module";
import { basename, extname, join } from "node:path";
import type { Command } from "./command.ts";
import { compileFile, type Outcome } from "./compile-file.ts";
import { ExitStatus } from "./failure.ts";
import { isFolder, NULL_DEVICE, STANDARD_STREAM, writeStream } from "./files.ts";
import type { Arguments } from "./flags.ts";
import { chooseFormat, type Format } from "./formats.ts";
import { refuseOverwrites } from "./overwrites.ts";
import { Progress } from "./progress.ts";
import { FP_CONTRACT_FLAG, TARGET_FLAGS } from "./target-flags.ts";
import { loadBackends, TARGET_MODULE_FLAG, targetModuleFiles } from "./target-module.ts";
import { isHelperThread, shareTasks, type Tasks } from "./threads.ts";

/** Each thread has a heap of its own, and warms its own copy of the compiler up. */
const MAX_DEFAULT_JOBS = 8;
const MAX_JOBS = 256;

export const compileCommand: Command = {
  name: "compile",
  usage: "FILE... [--cpu CPU] [-o OUT]",
  summary: "Compile LLVM IR or MIR to a code object, an object, assembly or framed MIR",
  examples: [
    "wavesmith compile kernel.ll -o kernel.hsaco",
    "wavesmith compile kernel.mir -o framed.mir",
    "wavesmith compile kernels/*.ll --cpu gfx942 --emit obj --jobs 4 -o build/",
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
    ...TARGET_FLAGS,
    FP_CONTRACT_FLAG,
    TARGET_MODULE_FLAG,
    {
      name: "jobs",
      alias: "j",
      value: "N",
      help: `How many files to compile at once (default: one for each core, up to ${MAX_DEFAULT_JOBS})`,
    },
    { name: "check", help: "Prove the allocation and the frames; exit 1 if wrong, 2 if not decided" },
    { name: "verify-each", help: "Run the verifier after every pass" },
    { name: "quiet", alias: "q", help: "Leave out the line for each function" },
  ],
  run(given) {
    const threads = countThreads(given);
    const progress = threads > 1 && isHelperThread() ? undefined : new Progress();
    let status: number = ExitStatus.done;
    // One bad file does not hold up the rest. The worst status is the run's.
    const tasks = planTasks(given, progress, (each) => (status = Math.max(status, each)));
    if (threads > 1) shareTasks(tasks, threads, ["compile", ...given.words]);
    else for (let index = 0; index < tasks.count; index++) tasks.deliver(tasks.perform(index));
    return status;
  },
};

function countThreads(given: Arguments): number {
  const jobs = given.value("jobs");
  if (jobs !== undefined && !(/^[1-9]\d*$/.test(jobs) && Number(jobs) <= MAX_JOBS)) {
    throw invalid({ message: `--jobs takes a number from 1 to ${MAX_JOBS}, not '${jobs}'` });
  }
  if (given.files.length < 2 || given.files.includes(STANDARD_STREAM)) return 1;
  if (jobs !== undefined) return Math.min(Number(jobs), given.files.length);
  const os = createRequire(process.execPath)("node:os") as typeof import("node:os");
  return Math.min(os.availableParallelism(), MAX_DEFAULT_JOBS, given.files.length);
}

function planTasks(
  given: Arguments,
  progress: Progress | undefined,
  noteStatus: (status: number) => void,
): Tasks<Outcome> {
  const { files } = given;
  const output = given.value("output") ?? STANDARD_STREAM;
  const format = chooseFormat(given.value("emit"), isFolder(output) ? "" : output);
  const outputs = outputsFor(files, output, format);
  const backends = loadBackends(given);
  refuseOverwrites([...files, ...targetModuleFiles(given)], outputs);
  let done = 0;
  const count = (): string => (files.length > 1 ? `[${done}/${files.length}] ` : "");
  return {
    count: files.length,
    perform: (index) =>
      compileFile({
        file: files[index],
        output: outputs[index],
        format,
        given,
        backends,
        afterPass: ({ label, after }) => {
          progress?.show(() => `${count()}${basename(files[index])}: ${label} on ${after.name}`);
        },
        beforeOutput: () => {
          progress?.erase();
        },
      }),
    deliver({ status, messages }) {
      progress?.erase();
      for (const [stream, text] of messages) writeStream(stream, text);
      noteStatus(status);
      done++;
    },
    idle: () => {
      progress?.show(() => count() + basename(files[done]));
    },
  };
}

function outputsFor(files: readonly string[], output: string, format: Format): string[] {
  if (files.length === 0)
    throw invalid({ message: "no input file was given", hint: "see wavesmith compile --help" });
  if (isFolder(output)) return outputsInFolder(files, output, format);
  if (files.length > 1 && output !== NULL_DEVICE) {
    throw invalid({ message: "several inputs need a folder to go to", hint: "name one that exists with -o" });
  }
  return files.map(() => output);
}

function outputsInFolder(files: readonly string[], folder: string, { extension }: Format): string[] {
  return files.map((file) => {
    if (file === STANDARD_STREAM)
      throw invalid({ message: "standard input has no name to take in a folder" });
    return join(folder, `${basename(file, extname(file))}${extension}`);
  });
}
