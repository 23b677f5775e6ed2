import { didYouMean, invalid, printable } from "@wavesmith/diagnostics";
import type { CodeObject, Kernel, Launch, LaunchResult } from "./api.ts";
import { bindArguments } from "./launch/arguments.ts";
import { Dispatch, scratchBytesOf } from "./launch/dispatch.ts";
import { checkBlock, geometryOf } from "./launch/geometry.ts";
import { launchRegions } from "./launch/packet.ts";
import { type LoadedKernel, Program } from "./loader/program.ts";
import { Garbage } from "./machine/garbage.ts";
import { Memory, region, type Region } from "./machine/memory.ts";
import { Heap } from "./runtime/heap.ts";
import { Runtime } from "./runtime/runtime.ts";

const DEFAULT_STEP_LIMIT = 100_000_000;

/** What one launch leaves for the next. */
interface Lasting {
  readonly image: readonly Region[];
  readonly heap: Heap;
}

/** Loads a linked code object (`.hsaco`). Throws a `CompileError` if the bytes are not one. */
export function loadCodeObject(bytes: Uint8Array): CodeObject {
  const program = new Program(bytes);
  let lasting: Lasting | undefined;
  return {
    cpu: program.target.cpu,
    kernels: [...program.kernels.values()].map(describe),
    launch: (name, options) =>
      launch(
        program,
        (lasting ??= { image: program.instantiate(), heap: new Heap() }),
        kernelNamed(program, name),
        options,
      ),
  };
}

function describe(kernel: LoadedKernel): Kernel {
  return {
    name: kernel.name,
    arguments: kernel.arguments.map(({ name, typeName, kind, size }) => ({ name, typeName, kind, size })),
    waveSize: kernel.descriptor.waveSize,
    maxBlockSize: kernel.maxBlockSize,
    requiredBlock: kernel.requiredBlock,
  };
}

function kernelNamed({ kernels }: Program, name: string): LoadedKernel {
  const kernel = kernels.get(name);
  if (kernel) return kernel;
  throw invalid({
    message: `the code object has no kernel '${printable(name)}'`,
    hint: didYouMean(name, [...kernels.keys()]),
  });
}

function checkCount(value: number, what: string): void {
  if (!Number.isInteger(value) || value < 0)
    throw invalid({ message: `${what} must be a whole number, not ${value}` });
}

function launch(
  program: Program,
  { image, heap }: Lasting,
  kernel: LoadedKernel,
  options: Launch,
): LaunchResult {
  const { arguments: values = [], dynamicLds = 0, stepLimit = DEFAULT_STEP_LIMIT } = options;
  const { descriptor, hidden } = kernel;
  const geometry = geometryOf(options.grid, options.block);
  checkBlock(geometry, kernel);
  checkCount(dynamicLds, "the size of dynamic LDS");
  if (stepLimit !== Infinity) checkCount(stepLimit, "the step limit");
  const { kernarg, buffers, ldsBytes } = bindArguments(kernel, values, dynamicLds);
  const available = program.target.processor.computeUnit.ldsBytes;
  if (ldsBytes > available) {
    throw invalid({
      message: `the launch needs ${ldsBytes} bytes of LDS, and a work-group has ${available}`,
    });
  }
  const sizes = {
    ldsBytes,
    dynamicLdsBytes: ldsBytes - descriptor.ldsBytes,
    scratchBytes: scratchBytesOf(descriptor),
  };
  const global = new Memory([
    ...buffers,
    ...launchRegions({ geometry, kernarg, hidden, ...sizes }),
    ...image,
  ]);
  const lds = region("LDS", 0, new Uint8Array(ldsBytes), true);
  const garbage = new Garbage(0);
  const prepare = (): void => {
    garbage.fill(lds.view);
  };
  const dispatch = new Dispatch({
    program,
    descriptor,
    geometry,
    global,
    lds: new Memory([lds]),
    host: new Runtime(global, heap, kernel.printfFormats, options.print),
    garbage,
    stepLimit,
    prepare,
  });
  dispatch.run();
  return { steps: dispatch.steps };
}
