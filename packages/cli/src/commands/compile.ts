import { invalid, printable } from "@wavesmith/diagnostics";
import { basename, extname, join } from "node:path";
import { isFolder, NULL_DEVICE, STANDARD_STREAM } from "../io/files.ts";
import { refuseOverwrites } from "../io/overwrites.ts";
import { chooseFormat, EXTENSIONS, type Format } from "../jobs/formats.ts";
import { MAX_DEFAULT_THREADS } from "../pool/size.ts";
import type { Command } from "./command.ts";
import type { Arguments } from "./flags.ts";
import { FP_CONTRACT_FLAG, fpContractOf, TARGET_FLAGS, targetOptions } from "./target-flags.ts";
import { loadBackends, TARGET_MODULE_FLAG, targetModuleFiles } from "./target-module.ts";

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
    { name: "listing", value: "FILE", help: "Also write the assembly, from the same compilation" },
    ...TARGET_FLAGS,
    FP_CONTRACT_FLAG,
    TARGET_MODULE_FLAG,
    {
      name: "jobs",
      alias: "j",
      value: "N",
      help: `How many threads to compile on (default: one for each core, up to ${MAX_DEFAULT_THREADS})`,
    },
    { name: "check", help: "Prove the allocation and the frames; exit 1 if wrong, 2 if not decided" },
    { name: "verify-each", help: "Run the verifier after every pass" },
    { name: "quiet", alias: "q", help: "Leave out the line for each function" },
  ],
  run(given) {
    const { files } = given;
    const threads = countThreads(given);
    const output = given.value("output") ?? STANDARD_STREAM;
    const format = chooseFormat(given.value("emit"), isFolder(output) ? "" : output);
    const outputs = outputsFor(files, output, format);
    const listing = given.value("listing");
    if (listing !== undefined && (files.length > 1 || format === "mir"))
      throw invalid({ message: "--listing needs one input, and an output of machine code" });
    const targetModule = given.value(TARGET_MODULE_FLAG.name);
    const backends = loadBackends(targetModule);
    refuseOverwrites([...files, ...targetModuleFiles(targetModule)], outputs.concat(listing ?? []));
    const options = {
      ...targetOptions(given),
      fpContract: fpContractOf(given),
      verifyEach: given.has("verify-each"),
    };
    const prefixOf = (file: string): string => (files.length > 1 ? `${printable(file)}: ` : "");
    const requests = files.map((file, index) => ({
      file,
      output: outputs[index],
      format,
      listing,
      options,
      check: given.has("check"),
      summaryPrefix: given.has("quiet") ? undefined : prefixOf(file),
    }));
    return { requests, threads, targetModule, backends, showsProgress: true };
  },
};

function countThreads(given: Arguments): number | undefined {
  const jobs = given.value("jobs");
  if (jobs !== undefined && !(/^[1-9]\d*$/.test(jobs) && Number(jobs) <= MAX_JOBS)) {
    throw invalid({ message: `--jobs takes a number from 1 to ${MAX_JOBS}, not '${jobs}'` });
  }
  if (given.files.length > 1 && given.files.includes(STANDARD_STREAM)) return 1;
  return jobs === undefined ? undefined : Number(jobs);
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

function outputsInFolder(files: readonly string[], folder: string, format: Format): string[] {
  return files.map((file) => {
    if (file === STANDARD_STREAM)
      throw invalid({ message: "standard input has no name to take in a folder" });
    return join(folder, `${basename(file, extname(file))}${EXTENSIONS[format]}`);
  });
}
