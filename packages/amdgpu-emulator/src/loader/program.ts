import { amdgpuTarget, hex, processorNamed, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { demangle, printable, unsupported } from "@wavesmith/diagnostics";
import { CallFrames } from "../dwarf/call-frames.ts";
import { SourceMap, unlessDamaged } from "../dwarf/source-map.ts";
import { unwind } from "../dwarf/unwind.ts";
import type { StackFrame } from "../fault.ts";
import { Code } from "../instructions/code.ts";
import { IMAGE_BASE } from "../machine/address-map.ts";
import { region, type Region } from "../machine/memory.ts";
import type { Wave } from "../machine/wave.ts";
import { type Descriptor, readDescriptor } from "./descriptor.ts";
import { damaged, type Image, loadImage } from "./elf.ts";
import { type KernelMetadata, readMetadata } from "./metadata.ts";
import { readDebugSections } from "./sections.ts";

export interface LoadedKernel extends KernelMetadata {
  readonly descriptor: Descriptor;
}

function targetFor(cpu: string): AmdgpuTarget {
  if (processorNamed(cpu)?.code) return amdgpuTarget({ cpu });
  throw unsupported({
    message: `the emulator cannot run code for '${printable(cpu)}'`,
    hint: "it runs the CPUs from gfx900 to gfx1201, and their generic targets",
  });
}

/** A code object, read and relocated. Running it does not change it. */
export class Program {
  /** Its CPU, with the usual features. */
  readonly target: AmdgpuTarget;
  readonly image: Image;
  readonly kernels: ReadonlyMap<string, LoadedKernel>;
  readonly #code = new Map<AmdgpuTarget, Code>();

  constructor(private readonly bytes: Uint8Array) {
    this.image = loadImage(bytes, IMAGE_BASE);
    const notes = this.image.metadata.map(readMetadata);
    const kernels = notes.flatMap((note) => note.kernels);
    this.target = targetFor(notes[0].cpu);
    this.kernels = new Map(kernels.map((kernel) => [kernel.name, this.#withDescriptor(kernel)]));
  }

  /** Its instructions, as they behave in the mode that a descriptor sets. */
  code({ waveSize, spansTwoUnits }: Descriptor): Code {
    const features = `+wavefrontsize${waveSize},${spansTwoUnits ? "-" : "+"}cumode`;
    const target = amdgpuTarget({ cpu: this.target.cpu, features });
    let code = this.#code.get(target);
    if (!code) this.#code.set(target, (code = new Code(this.image, target)));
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
      if (offset >= 0 && offset < symbol.size)
        return `${printable(demangle(symbol.name, { signature: false }))}+${hex(offset)}`;
    }
    return "no function";
  }

  /** DWARF is read only now, so it costs nothing until a kernel is stopped. */
  backtrace(wave: Wave): StackFrame[] {
    const sections = unlessDamaged(() => readDebugSections(this.bytes)) ?? new Map<string, Uint8Array>();
    const unwound = unlessDamaged(() => unwind(new CallFrames(sections), wave, wave.current));
    const calls = unwound?.isComplete ? unwound.callers.map(({ address }) => address) : wave.calls.sites();
    const sourceMap = new SourceMap(sections);
    return [wave.current, ...calls].flatMap((address) => {
      const frames = sourceMap.framesAt(address);
      if (frames.length === 0) frames.push({ address, name: undefined, isInlined: false, source: undefined });
      return frames.map((frame) => ({ ...frame, name: frame.name ?? this.symbolAt(address) }));
    });
  }

  #withDescriptor(kernel: KernelMetadata): LoadedKernel {
    const symbol = this.image.symbols.get(kernel.symbol);
    if (!symbol) throw damaged(`it lacks the kernel descriptor '${printable(kernel.symbol)}'`);
    return { ...kernel, descriptor: readDescriptor(this.image.bytes, symbol.address, this.target.processor) };
  }
}
