import { Fault, type Print } from "@wavesmith/amdgpu-emulator";
import { invalid, printable } from "@wavesmith/diagnostics";
import type { Command } from "../commands/command.ts";
import type { Arguments } from "../commands/flags.ts";
import { ExitStatus, reportFailure } from "../io/failure.ts";
import { readBytes, STDERR, STDOUT, writeStream } from "../io/files.ts";
import { readArguments } from "./arguments.ts";
import { loadUnits } from "./device-code.ts";
import { findKernel, INITIALIZER, type Found } from "./kernels.ts";
import { deliver, planOutputs } from "./outputs.ts";
import { signatureOf } from "./signature.ts";

export const runKernelCommand: Command = {
  name: "run",
  usage: "FILE KERNEL [ARGUMENT...] [--grid X,Y,Z] --block X,Y,Z",
  summary: "Run a kernel of a code object or a HIP program on the CPU",
  examples: [
    "wavesmith run sum.hsaco sum range:64 zeros:1 64 --block 64 --print 1",
    "wavesmith run scale.hsaco scale float:2.5 x.npy zeros:16x16 --grid 4 --block 64 --save 2=y.npy",
    "wavesmith run app 'fill<float>' zeros:8 1.5 --cpu gfx942 --block 8 --print 0",
    "wavesmith run app step '{float*:1,2,3,4, int:4}' --block 4 --print 0.0",
  ],
  dashes: "--",
  flags: [
    { name: "cpu", value: "CPU", help: "Whose code to run, if the file has code for several" },
    { name: "grid", value: "X,Y,Z", help: "How many work-groups (default: 1)" },
    { name: "block", value: "X,Y,Z", help: "How many work-items in each (default: what the kernel demands)" },
    {
      name: "print",
      value: "ARGUMENT",
      isList: true,
      help: "Print a buffer, by its name or its place from 0; 2.0 is a struct's first field",
    },
    { name: "save", value: "ARGUMENT=FILE", isList: true, help: "Write a buffer to a .npy or raw file" },
    { name: "lds", value: "BYTES", help: "Dynamic LDS, beyond what the kernel and its arguments take" },
    { name: "steps", value: "COUNT", help: "Stop after this many instructions (default: 100000000)" },
  ],
  run(given) {
    const path = given.files.at(0);
    if (path === undefined)
      throw invalid({ message: "run takes a code object or a HIP program, and the name of a kernel" });
    const bytes = readBytes(path);
    try {
      launch(findKernel(loadUnits(bytes, given.value("cpu")), given.files.at(1)), given);
      return ExitStatus.done;
    } catch (error) {
      return error instanceof Fault
        ? reportFault(error, path)
        : reportFailure(error, { name: path, text: "" });
    }
  },
};

const print: Print = (text, stream) => {
  writeStream(stream === "stdout" ? STDOUT : STDERR, text);
};

function launch({ code, kernel }: Found, given: Arguments): void {
  const signature = signatureOf(kernel);
  const { values, buffers } = readArguments(signature, given.files.slice(2));
  const block = extent(given, "block") ?? kernel.requiredBlock;
  if (!block) {
    throw invalid({
      message: "--block is missing",
      hint: "give the work-items in a group, as in --block 64",
    });
  }
  const outputs = planOutputs(signature, buffers, given.value("print"), given.value("save"));
  const common = { stepLimit: count(given, "steps"), print };
  if (kernel.name !== INITIALIZER && code.kernels.some(({ name }) => name === INITIALIZER))
    code.launch(INITIALIZER, { ...common, grid: 1, block: 1 });
  code.launch(kernel.name, {
    ...common,
    grid: extent(given, "grid") ?? 1,
    block,
    arguments: values,
    dynamicLds: count(given, "lds"),
  });
  for (const output of outputs) deliver(output);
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
