import { Fault, loadCodeObject, type CodeObject, type Kernel } from "@wavesmith/amdgpu-emulator";
import { didYouMean, invalid, printable } from "@wavesmith/diagnostics";
import type { Command } from "./command.ts";
import { ExitStatus, reportFailure } from "./failure.ts";
import { readBytes, STDERR, writeStream } from "./files.ts";
import type { Arguments } from "./flags.ts";
import { describeArguments, readArguments } from "./run/arguments.ts";
import { deliver, planOutputs } from "./run/outputs.ts";

export const runKernelCommand: Command = {
  name: "run",
  usage: "CODE.hsaco KERNEL [ARGUMENT...] [--grid X,Y,Z] --block X,Y,Z",
  summary: "Run a kernel on the CPU. Arguments are numbers, 1,2,3, zeros:N, range:N, .npy or raw files",
  examples: [
    "wavesmith run sum.hsaco sum range:64 zeros:1 64 --block 64 --print 1",
    "wavesmith run scale.hsaco scale float:2.5 x.npy zeros:16x16 --grid 4 --block 64 --save 2=y.npy",
  ],
  dashes: "--",
  flags: [
    { name: "grid", value: "X,Y,Z", help: "How many work-groups (default: 1)" },
    { name: "block", value: "X,Y,Z", help: "How many work-items in each (default: what the kernel demands)" },
    {
      name: "print",
      value: "ARGUMENT",
      isList: true,
      help: "Print a buffer, by its name or its place from 0",
    },
    { name: "save", value: "ARGUMENT=FILE", isList: true, help: "Write a buffer to a .npy or raw file" },
    { name: "lds", value: "BYTES", help: "Dynamic LDS, beyond what the kernel and its arguments take" },
    { name: "steps", value: "COUNT", help: "Stop after this many instructions (default: 100000000)" },
  ],
  run(given) {
    const path = given.files.at(0);
    if (path === undefined) throw invalid({ message: "run takes a code object and the name of a kernel" });
    const bytes = readBytes(path);
    try {
      launch(loadCodeObject(bytes), given);
      return ExitStatus.done;
    } catch (error) {
      return error instanceof Fault
        ? reportFault(error, path)
        : reportFailure(error, { name: path, text: "" });
    }
  },
};

/** The kernel that calls constructors. The runtime launches it when it loads a code object. */
const INITIALIZER = "amdgcn.device.init";

function launch(code: CodeObject, given: Arguments): void {
  const kernel = findKernel(code, given.files.at(1));
  const passed = readArguments(kernel, given.files.slice(2));
  const block = extent(given, "block") ?? kernel.requiredBlock;
  if (!block) {
    throw invalid({
      message: "--block is missing",
      hint: "give the work-items in a group, as in --block 64",
    });
  }
  const outputs = planOutputs(kernel, passed, given.value("print"), given.value("save"));
  if (kernel.name !== INITIALIZER && code.kernels.some(({ name }) => name === INITIALIZER))
    code.launch(INITIALIZER, { grid: 1, block: 1, stepLimit: count(given, "steps") });
  code.launch(kernel.name, {
    grid: extent(given, "grid") ?? 1,
    block,
    arguments: passed.map(({ value }) => value),
    dynamicLds: count(given, "lds"),
    stepLimit: count(given, "steps"),
  });
  for (const output of outputs) deliver(output);
}

function findKernel({ kernels }: CodeObject, wanted: string | undefined): Kernel {
  const kernel = kernels.find(({ name }) => name === wanted);
  if (kernel) return kernel;
  if (kernels.length === 0) throw invalid({ message: "the code object holds no kernel" });
  const names = kernels.map(({ name }) => name);
  const choices =
    kernels.length === 1 ? describeArguments(kernels[0]) : `the kernels are: ${names.join(" ")}`;
  if (wanted === undefined) throw invalid({ message: "no kernel was named", hint: choices });
  throw invalid({ message: `there is no kernel '${wanted}'`, hint: didYouMean(wanted, names) ?? choices });
}

function extent(given: Arguments, flag: string): number[] | undefined {
  const text = given.value(flag);
  if (text === undefined || /^\d+([,x]\d+){0,2}$/.test(text)) return text?.split(/[,x]/).map(Number);
  throw invalid({ message: `--${flag} takes one to three whole numbers, as in 64 or 8,8, not '${text}'` });
}

function count(given: Arguments, flag: string): number | undefined {
  const text = given.value(flag);
  if (text === undefined) return undefined;
  if (/^\d+(e\d+)?$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw invalid({ message: `--${flag} takes a whole number, not '${text}'` });
}

function reportFault({ kind, message }: Fault, path: string): number {
  const lines = `${path}: error: ${message}`.split("\n");
  if (kind === "step-limit") lines.push("  hint: if the kernel does end, allow it more with --steps");
  writeStream(STDERR, lines.map((line) => `${printable(line)}\n`).join(""));
  return kind === "unknown-instruction" ? ExitStatus.unsupported : ExitStatus.invalid;
}
