/** Does the assembler's job: encodes instructions, resolves branches, and notes what is left for the linker. */
import { encode } from "@msgpack/msgpack";
import { alignUp } from "@wavesmith/mir-core/internal";
import {
  DWORD_BYTES,
  type CodeSink,
  type Expression,
  type InstructionSet,
  type MachineInstruction,
  type SymbolVariant,
} from "@wavesmith/amdgpu-machine";
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { S_NOP } from "./code.ts";
import { DESCRIPTOR_BYTES, ENTRY_OFFSET_FIELD } from "./descriptor.ts";
import { utf8 } from "./elf/bytes.ts";
import {
  emptySection,
  RelocationType,
  sizeOf,
  type ObjectFile,
  type ObjectSection,
  type ObjectSymbol,
} from "./elf/model.ts";
import type { Identity } from "./identity.ts";
import { descriptorName, TEXT } from "./output.ts";
import type { KernelDescriptor, LinkerSymbol, MetadataMap, Output, Section } from "./output.ts";

const RELOCATIONS: Readonly<Record<SymbolVariant, number>> = {
  "rel32@lo": RelocationType.Rel32Lo,
  "rel32@hi": RelocationType.Rel32Hi,
  gotpcrel: RelocationType.GotPcRel,
  "gotpcrel32@lo": RelocationType.GotPcRel32Lo,
  "gotpcrel32@hi": RelocationType.GotPcRel32Hi,
  "abs32@lo": RelocationType.Abs32Lo,
  "abs32@hi": RelocationType.Abs32Hi,
};
const NOTE: Section = { name: ".note", kind: "note" };
const NOTE_OWNER = "AMDGPU\0";
const NT_AMDGPU_METADATA = 32;
/** A branch holds a signed count of dwords in 16 bits. */
const BRANCH_DWORDS = 0x8000;

export class BinaryOutput implements Output, CodeSink {
  private readonly sections = new Map<string, ObjectSection>();
  private readonly symbols = new Map<string, ObjectSymbol>();
  private section = this.open(TEXT);
  private readonly blockOffsets = new Map<number, number>();
  private branches: { readonly offset: number; readonly block: number }[] = [];

  constructor(private readonly identity: Identity) {}

  finish(): ObjectFile {
    return { identity: this.identity, sections: [...this.sections.values()], symbols: this.symbols };
  }

  switchTo(section: Section): void {
    this.section = this.open(section);
  }

  align(bytes: number, word?: number): void {
    const { section } = this;
    section.alignment = Math.max(section.alignment, bytes);
    const padding = alignUp(sizeOf(section), bytes) - sizeOf(section);
    const words = section.kind === "code" ? Math.floor(padding / DWORD_BYTES) : 0;
    this.zeros(padding - words * DWORD_BYTES);
    this.fill(words, word ?? S_NOP);
  }

  define(symbol: LinkerSymbol, write: () => void): void {
    const { section } = this;
    const value = sizeOf(section);
    write();
    this.symbols.set(symbol.name, { ...symbol, section, value, size: sizeOf(section) - value });
    this.resolveBranches();
  }

  declare(symbol: LinkerSymbol): void {
    this.symbols.set(symbol.name, { ...symbol, type: "none", section: "undefined", value: 0, size: 0 });
  }

  common(symbol: LinkerSymbol, size: number, alignment: number): void {
    this.symbols.set(symbol.name, { ...symbol, section: "common", value: alignment, size });
  }

  alias(symbol: LinkerSymbol, target: string, offset: number, size: number | undefined): void {
    const { section, value, size: targetSize } = this.defined(target);
    this.symbols.set(symbol.name, { ...symbol, section, value: value + offset, size: size ?? targetSize });
  }

  absolute(name: string, value: number): void {
    const symbol = { name, type: "none", binding: "global", visibility: "hidden" } as const;
    this.symbols.set(name, { ...symbol, section: "absolute", value, size: 0 });
  }

  label(name: string): void {
    const { section } = this;
    const symbol = { name, type: "none", binding: "local", visibility: "default" } as const;
    this.symbols.set(name, { ...symbol, section, value: sizeOf(section), size: 0 });
  }

  block(id: number): void {
    this.blockOffsets.set(id, this.section.contents.length);
  }

  instruction(instructions: InstructionSet, instruction: MachineInstruction): void {
    instructions.encode(instruction, this);
  }

  dword(value: number): void {
    this.section.contents.u32(value);
  }

  fixup(kind: "literal" | "branch", value: Expression): void {
    if (kind === "branch" && value.kind === "block") {
      this.branches.push({ offset: this.section.contents.length, block: value.block });
    } else if (kind === "literal" && value.kind === "symbol" && value.variant) {
      this.relocate(RELOCATIONS[value.variant], value.name, BigInt(value.offset));
    } else throw unsupported({ message: "no relocation gives the value of this operand" });
  }

  comment(): void {
    // Bytes have no room for one.
  }

  bytes(bytes: Uint8Array): void {
    this.section.contents.append(bytes);
  }

  fill(count: number, word: number): void {
    for (let left = count; left > 0; left--) this.dword(word);
  }

  zeros(bytes: number): void {
    const { section } = this;
    if (section.kind === "zeros") section.reserved += bytes;
    else section.contents.padTo(section.contents.length + bytes);
  }

  address(symbol: string, addend: bigint, bytes: number): void {
    this.relocate(bytes === 8 ? RelocationType.Abs64 : RelocationType.Abs32, symbol, addend);
    this.zeros(bytes);
  }

  descriptor(kernel: LinkerSymbol, { words }: KernelDescriptor): void {
    const { section } = this;
    const value = sizeOf(section);
    const name = descriptorName(kernel.name);
    this.symbols.set(name, { ...kernel, name, type: "object", section, value, size: DESCRIPTOR_BYTES });
    // The distance to the code is fixed at link time, so no other object may replace the code.
    if (kernel.visibility === "default") {
      this.symbols.set(kernel.name, { ...this.defined(kernel.name), visibility: "protected" });
    }
    this.relocate(RelocationType.Rel64, kernel.name, BigInt(ENTRY_OFFSET_FIELD), ENTRY_OFFSET_FIELD);
    for (const word of words) this.dword(word);
  }

  metadata(document: MetadataMap): void {
    const packed = encode(document, { sortKeys: true, ignoreUndefined: true });
    this.switchTo(NOTE);
    this.align(DWORD_BYTES);
    const { contents } = this.section;
    contents.u32(NOTE_OWNER.length).u32(packed.length).u32(NT_AMDGPU_METADATA);
    contents.append(utf8(NOTE_OWNER)).align(DWORD_BYTES).append(packed).align(DWORD_BYTES);
  }

  private open({ name, kind }: Section): ObjectSection {
    let section = this.sections.get(name);
    if (!section) this.sections.set(name, (section = emptySection({ name, kind })));
    if (section.kind === kind) return section;
    throw unsupported({ message: `the section '${name}' would hold both ${section.kind} and ${kind}` });
  }

  private defined(name: string): ObjectSymbol {
    const symbol = this.symbols.get(name);
    if (!symbol) throw new Error(`${name} is not defined yet`);
    return symbol;
  }

  private relocate(type: number, symbol: string, addend: bigint, ahead = 0): void {
    this.section.relocations.push({ offset: sizeOf(this.section) + ahead, type, symbol, addend });
  }

  private resolveBranches(): void {
    for (const { offset, block } of this.branches) {
      const distance = ((this.blockOffsets.get(block) ?? NaN) - offset - DWORD_BYTES) / DWORD_BYTES;
      if (!(distance >= -BRANCH_DWORDS && distance < BRANCH_DWORDS)) {
        throw invalid({ message: `a branch cannot reach bb.${block}`, hint: "run branch-relaxation first" });
      }
      this.section.contents.setU16(offset, distance);
    }
    this.branches = [];
    this.blockOffsets.clear();
  }
}
