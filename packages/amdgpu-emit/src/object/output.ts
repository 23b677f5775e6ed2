/** Where a module goes, piece by piece. One implementation writes assembly and the other bytes, so the two agree. */
import type { InstructionSet, MachineInstruction } from "@wavesmith/amdgpu-machine";

export interface Section {
  readonly name: string;
  /** `zeros` takes no room in the file, and `debug` none in memory. */
  readonly kind: "code" | "constants" | "data" | "zeros" | "note" | "debug";
}

export const TEXT: Section = { name: ".text", kind: "code" };
export const RODATA: Section = { name: ".rodata", kind: "constants" };
export const RELRO: Section = { name: ".data.rel.ro", kind: "data" };
export const DATA: Section = { name: ".data", kind: "data" };
export const BSS: Section = { name: ".bss", kind: "zeros" };

export interface LinkerSymbol {
  readonly name: string;
  readonly type: "function" | "object";
  readonly binding: "local" | "global" | "weak";
  readonly visibility: "default" | "hidden" | "protected";
}

/** The 64 bytes that tell the hardware how to start a kernel. */
export interface KernelDescriptor {
  /** As the assembler takes them, without their `.amdhsa_`. */
  readonly directives: ReadonlyMap<string, number>;
  /** The distance to the code is left to a relocation. */
  readonly words: Readonly<Uint32Array>;
}

export type MetadataValue = string | number | boolean | readonly MetadataValue[] | MetadataMap;

/** An entry that is `undefined` is left out. */
export interface MetadataMap {
  readonly [key: string]: MetadataValue | undefined;
}

export interface Output {
  switchTo(section: Section): void;
  /** Pads code with `s_nop` and data with zeros, unless `word` says otherwise. */
  align(bytes: number, word?: number): void;
  /** Defines a symbol that spans all that `write` adds. */
  define(symbol: LinkerSymbol, write: () => void): void;
  /** Gives the binding and visibility of a symbol that is defined elsewhere. */
  declare(symbol: LinkerSymbol): void;
  /** Leaves it to the linker to find room, which other objects may share. */
  common(symbol: LinkerSymbol, size: number, alignment: number): void;
  /** A second name for a place at or after a symbol that is defined already. */
  alias(symbol: LinkerSymbol, target: string, offset: number, size: number | undefined): void;
  /** A hidden symbol that stands for a number. */
  absolute(name: string, value: number): void;
  /** Names the current place, for this object alone. */
  label(name: string): void;
  /** Starts a block of the function that is being defined. */
  block(id: number): void;
  instruction(instructions: InstructionSet, instruction: MachineInstruction): void;
  /** One line for the reader of assembly. */
  comment(text: string): void;
  bytes(bytes: Uint8Array): void;
  /** Repeats a dword. */
  fill(count: number, word: number): void;
  zeros(bytes: number): void;
  address(symbol: string, addend: bigint, bytes: number): void;
  descriptor(kernel: LinkerSymbol, descriptor: KernelDescriptor): void;
  metadata(document: MetadataMap): void;
}

/** The name of the symbol of a kernel's descriptor. */
export function descriptorName(kernel: string): string {
  return `${kernel}.kd`;
}
