import { printable } from "@wavesmith/diagnostics";
import { hex } from "../fault.ts";
import { Code } from "../instructions/code.ts";
import { IMAGE_BASE } from "../machine/address-map.ts";
import { region, type Region } from "../machine/memory.ts";
import { type Processor, processorNamed } from "../machine/processor.ts";
import { type Descriptor, readDescriptor } from "./descriptor.ts";
import { damaged, type Image, loadImage } from "./elf.ts";
import { type KernelMetadata, readMetadata } from "./metadata.ts";

export interface LoadedKernel extends KernelMetadata {
  readonly descriptor: Descriptor;
}

/** A code object, read and relocated. Running it does not change it. */
export class Program {
  readonly processor: Processor;
  readonly image: Image;
  readonly kernels: ReadonlyMap<string, LoadedKernel>;
  readonly #code = new Map<number, Code>();

  constructor(bytes: Uint8Array) {
    this.image = loadImage(bytes, IMAGE_BASE);
    const notes = this.image.metadata.map(readMetadata);
    const kernels = notes.flatMap((note) => note.kernels);
    this.processor = processorNamed(notes[0].cpu);
    this.kernels = new Map(kernels.map((kernel) => [kernel.name, this.#withDescriptor(kernel)]));
  }

  code(waveSize: 32 | 64): Code {
    let code = this.#code.get(waveSize);
    if (!code) this.#code.set(waveSize, (code = new Code(this.image, { ...this.processor, waveSize })));
    return code;
  }

  /** Its memory, with a fresh copy of the variables. */
  instantiate(): Region[] {
    const { bytes, segments } = this.image;
    return segments.map(({ start, end, isWritable }) =>
      isWritable
        ? region("the program's variables", IMAGE_BASE + start, bytes.slice(start, end), true)
        : region("the program's code and constants", IMAGE_BASE + start, bytes.subarray(start, end), false),
    );
  }

  /** Such as `scale+0x1c`. */
  symbolAt(address: number): string {
    for (const symbol of this.image.symbols.values()) {
      const offset = address - symbol.address;
      if (offset >= 0 && offset < symbol.size) return `${printable(symbol.name)}+${hex(offset)}`;
    }
    return "no function";
  }

  #withDescriptor(kernel: KernelMetadata): LoadedKernel {
    const symbol = this.image.symbols.get(kernel.symbol);
    if (!symbol) throw damaged(`it lacks the kernel descriptor '${printable(kernel.symbol)}'`);
    return { ...kernel, descriptor: readDescriptor(this.image.bytes, symbol.address, this.processor) };
  }
}
