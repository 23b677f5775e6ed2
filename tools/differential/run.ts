/** One run of one function of one code object. */
import { hex } from "@wavesmith/amdgpu-machine";
import { Fault } from "@wavesmith/amdgpu-emulator";
import {
  bufferAddress,
  Dispatch,
  EXIT_ADDRESS,
  Garbage,
  geometryOf,
  Heap,
  IMAGE_BASE,
  launchRegions,
  type LoadedKernel,
  type Program,
  type Region,
  Runtime,
  RUNTIME_BASE,
  volume,
  type Wave,
} from "@wavesmith/amdgpu-emulator/internal";
import { Call, descriptorFor, HIDDEN_BYTES, HIDDEN_SLOTS, lanesOf } from "./call.ts";
import { describeTexel, madeUpImages } from "./images.ts";
import { MadeUpMemory } from "./made-up-memory.ts";
import type { Observation, SpaceName } from "./observation.ts";
import { leavesOf } from "./subject.ts";
import { LDS_WINDOW, mix, type Trial } from "./trial.ts";

const BUFFER_WINDOW = bufferAddress(1) - bufferAddress(0);
/** A function's work-group leaves some lanes off, and is two waves of 32. */
const FUNCTION_BLOCK = [8, 5];

/** These bits make a float of any width large. */
const HUGE = 0x60006000;

const garbages = new Map<number, Garbage>();

function garbageOf(seed: number): Garbage {
  const garbage = garbages.get(seed) ?? new Garbage(seed);
  garbages.set(seed, garbage);
  return garbage;
}

/** The parameter whose buffer is nearest to an address. */
function parameterAt(address: number): number {
  return Math.round((address - bufferAddress(0)) / BUFFER_WINDOW);
}

function ldsParameterAt(address: number): number {
  return Math.round(address / LDS_WINDOW) - 1;
}

/** The program and what the runtime provides keep their bounds. */
function mayBeMadeUp(address: number): boolean {
  return (address >= 0 && address < IMAGE_BASE / 2) || (address > EXIT_ADDRESS && address < RUNTIME_BASE);
}

export function describeAddress(space: SpaceName, address: number): string {
  if (space === "image") return describeTexel(address);
  if (space === "lds")
    return `byte ${address - (ldsParameterAt(address) + 1) * LDS_WINDOW} of argument ${ldsParameterAt(address)}, in LDS`;
  const parameter = parameterAt(address);
  return parameter < 0
    ? hex(address)
    : `byte ${address - bufferAddress(parameter)} of argument ${parameter} (${hex(address)})`;
}

/** Other garbage is huge, so that even a large sum changes in every byte if a term of it was never written. */
function ldsContents(trial: Trial, garbage: number, address: number): number {
  const parameter = ldsParameterAt(address);
  if (parameter >= 0) return trial.memory(parameter, address);
  return garbage === 0
    ? trial.dword(trial.subject.floats.at(0) ?? "integer", mix(0), address)
    : mix(garbage, address) | HUGE;
}

function kernelArguments(trial: Trial, kernel: LoadedKernel): Uint8Array {
  const { fn, layout } = trial.subject;
  const kernarg = new Uint8Array(kernel.kernargBytes);
  for (const parameter of fn.arguments) {
    const slot = kernel.arguments.at(parameter.id);
    if (!slot) continue;
    leavesOf(parameter.pointeeType ?? parameter.type, layout).forEach((leaf, index) => {
      const { buffer } = Int32Array.from(trial.argument(parameter, leaf, index, 0));
      kernarg.set(new Uint8Array(buffer, 0, Math.ceil(leaf.bits / 8)), slot.offset + leaf.offset);
    });
  }
  return kernarg;
}

function blockFor({ profile }: Trial, kernel: LoadedKernel | undefined): readonly number[] {
  if (!kernel) return FUNCTION_BLOCK;
  const fits = volume(geometryOf(1, profile.block).block) <= kernel.maxBlockSize;
  return kernel.requiredBlock ?? (fits ? profile.block : [kernel.maxBlockSize]);
}

export class Run {
  readonly memories: Readonly<Record<SpaceName, MadeUpMemory>>;
  readonly dispatch: Dispatch;
  /** How many work-groups have started. */
  groups = 0;
  /** What it has printed, on both streams. */
  printed = "";
  readonly heap = new Heap();
  readonly #variables: readonly Region[];
  readonly #call: Call | undefined;
  readonly #lanes = new Map<Wave, number[]>();

  /** `garbage` seeds all that the function may not count on: registers, scratch and its own LDS. */
  constructor(
    private readonly program: Program,
    private readonly trial: Trial,
    stepLimit: number,
    garbage = 0,
  ) {
    const { subject, profile } = trial;
    const kernel = program.kernels.get(subject.fn.name);
    const descriptor =
      kernel?.descriptor ??
      descriptorFor(subject, program, program.image.symbols.get(subject.fn.name)?.address ?? 0);
    const geometry = geometryOf(kernel ? profile.grid : 1, blockFor(trial, kernel));
    const kernarg = kernel ? kernelArguments(trial, kernel) : new Uint8Array(HIDDEN_BYTES);
    const { ldsBytes, scratchBytes } = descriptor;
    const provided = launchRegions({
      geometry,
      kernarg,
      hidden: kernel?.hidden ?? HIDDEN_SLOTS,
      ldsBytes,
      dynamicLdsBytes: 0,
      scratchBytes,
    });
    const image = program.instantiate();
    this.#variables = image.filter(({ isWritable }) => isWritable);
    this.#call = kernel ? undefined : new Call(trial, program);
    this.memories = {
      global: new MadeUpMemory(
        (address) => trial.memory(Math.abs(parameterAt(address)), address | 0),
        mayBeMadeUp,
        [...provided, ...image],
      ),
      lds: new MadeUpMemory(
        (address) => ldsContents(trial, garbage, address),
        () => true,
      ),
      image: new MadeUpMemory(
        () => 0,
        () => true,
      ),
    };
    const { global, lds } = this.memories;
    const prepare = (waves: readonly Wave[]): void => {
      this.groups++;
      for (const wave of this.#call ? waves : []) {
        this.#lanes.set(wave, lanesOf(wave));
        this.#call?.enter(wave);
      }
    };
    const images = madeUpImages(this.memories.image);
    this.dispatch = new Dispatch({
      program,
      descriptor,
      geometry,
      global,
      lds,
      host: new Runtime(global, this.heap, kernel?.printfFormats ?? [], (text) => (this.printed += text)),
      images,
      garbage: garbageOf(garbage),
      stepLimit,
      prepare,
    });
  }

  /** Gives the fault, if it did not reach its end. */
  finish(): Fault | undefined {
    try {
      this.dispatch.run();
      return undefined;
    } catch (error) {
      if (error instanceof Fault) return error;
      throw error;
    }
  }

  /** The pages whose contents outlast the function. */
  dirtyPages(space: SpaceName): number[] {
    const outlasts = (start: number): boolean =>
      space !== "lds" || (this.#call !== undefined && ldsParameterAt(start) >= 0);
    return [...this.memories[space].pages.values()]
      .filter(({ isDirty, start }) => isDirty && outlasts(start))
      .map(({ start }) => start);
  }

  observePage(space: SpaceName, address: number): Observation {
    const { dwords } = this.memories[space].page(address);
    return {
      dwords,
      floats: this.trial.subject.floats,
      name: (index) => describeAddress(space, address + 4 * index),
      home: { space, address },
    };
  }

  /** A block that this run lacks is seen as zeros. */
  observeBlock({ start, end }: Region): Observation {
    const dwords = new Int32Array(Math.ceil((end - start) / 4));
    const own = this.heap.blocks.get(start);
    if (own?.end === end) new Uint8Array(dwords.buffer).set(new Uint8Array(own.view.buffer));
    return {
      dwords,
      floats: this.trial.subject.floats,
      name: (index) => `byte ${4 * index} of the block from malloc at ${hex(start)}`,
      home: { space: "global", address: start },
    };
  }

  /** `undefined` if the name is not that of a variable. */
  observeVariable(name: string): Observation | undefined {
    const symbol = this.program.image.symbols.get(name);
    const address = IMAGE_BASE + (symbol?.address ?? 0);
    const home = this.#variables.find(({ start, end }) => address >= start && address < end);
    if (!symbol || !home) return undefined;
    const dwords = new Int32Array(Math.ceil(symbol.size / 4));
    new Uint8Array(dwords.buffer).set(new Uint8Array(home.view.buffer, address - home.start, symbol.size));
    return {
      dwords,
      floats: this.trial.subject.floats,
      name: (index) => `byte ${4 * index} of @${name}`,
      home: { space: "global", address },
    };
  }

  observeCall(): Observation[] {
    return [...this.#lanes].flatMap(([wave, lanes]) => this.#call?.observe(wave, lanes) ?? []);
  }
}
