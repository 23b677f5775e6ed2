/** Runs a kernel in the emulator, and compares every byte of its buffers with the host's. */
import type { ArgumentValue, CodeObject } from "@wavesmith/amdgpu-emulator";
import { Random } from "../testing/random.ts";
import { type Gpu, targetOf } from "./gpus.ts";
import type { Argument, Elements, Kernel } from "./kernel.ts";

/** Far more than any kernel needs, and few enough that a loop without end is soon found. */
const STEP_LIMIT = 3_000_000;
const SHOWN_DIFFERENCES = 4;

function isBuffer(argument: Argument): argument is Elements {
  return ArrayBuffer.isView(argument);
}

function passed(argument: Argument): ArgumentValue {
  return typeof argument !== "object" || isBuffer(argument) ? argument : argument.localBytes;
}

function differences(found: Argument, expected: Argument, position: number): string[] {
  if (!isBuffer(found) || !isBuffer(expected)) return [];
  const wrong = [...found.keys()].filter((at) => !Object.is(found[at], expected[at]));
  if (wrong.length === 0) return [];
  const shown = wrong.slice(0, SHOWN_DIFFERENCES).map((at) => `[${at}] is ${found[at]}, not ${expected[at]}`);
  return [`argument ${position}: ${wrong.length} of ${found.length} are wrong: ${shown.join("; ")}`];
}

/** One line for each buffer that is wrong. Throws if the emulator stops the kernel. */
export function judge(code: CodeObject, kernel: Kernel, gpu: Gpu, seed = 1): string[] {
  const expected = kernel.inputs(new Random(seed));
  kernel.host(expected, targetOf(gpu));
  const found = kernel.inputs(new Random(seed));
  code.launch(kernel.name, {
    grid: kernel.grid.map((items, axis) => items / kernel.block[axis]),
    block: kernel.block,
    arguments: found.map(passed),
    stepLimit: STEP_LIMIT,
  });
  return found.flatMap((argument, position) => differences(argument, expected[position], position));
}
