/** Writes assembly for llvm-mc. */
import { hex, quoteSymbol, type InstructionSet, type MachineInstruction } from "@wavesmith/amdgpu-machine";
import { printable } from "@wavesmith/diagnostics";
import type { Identity } from "./identity.ts";
import type { KernelDescriptor, LinkerSymbol, MetadataMap, Output, Section } from "./output.ts";
import { printYaml } from "./yaml.ts";

const SECTION_FLAGS: Readonly<Record<Section["kind"], string>> = {
  code: '"ax",@progbits',
  constants: '"a",@progbits',
  data: '"aw",@progbits',
  zeros: '"aw",@nobits',
  note: '"a",@note',
  debug: '"",@progbits',
};
const BYTES_PER_LINE = 16;
const PIECES_PER_CHUNK = 4096;
const LINE = "\n\t";

export class AssemblyOutput implements Output {
  private readonly chunks: string[] = [];
  /** Each starts with its line break, so that an instruction costs no concatenation of its own. */
  private pieces: string[] = [];
  private section: Section | undefined;
  /** Numbers the symbol that is being defined, to tell its labels from those of others. */
  private definition = 0;
  private readonly blockLabel = (id: number): string => `.LBB${this.definition}_${id}`;

  constructor({ targetId, version }: Identity) {
    this.pieces.push(`\t.amdgcn_target ${JSON.stringify(targetId)}`);
    this.directive(`.amdhsa_code_object_version ${version}`);
  }

  /** The text, in pieces. */
  finish(): string[] {
    return [...this.chunks, `${this.pieces.join("")}\n`];
  }

  switchTo(section: Section): void {
    if (section.name === this.section?.name) return;
    this.section = section;
    this.directive(`.section\t${quoteSymbol(section.name)},${SECTION_FLAGS[section.kind]}`);
  }

  align(bytes: number, word?: number): void {
    const power = Math.log2(bytes);
    this.directive(word === undefined ? `.p2align\t${power}` : `.p2alignl\t${power}, ${hex(word)}`);
  }

  define(symbol: LinkerSymbol, write: () => void): void {
    const name = this.describe(symbol);
    this.label(name);
    write();
    const end = `.Lend${this.definition}`;
    this.label(end);
    this.directive(`.size\t${name}, ${end}-${name}\n`);
    this.definition++;
  }

  declare({ name, binding, visibility }: LinkerSymbol): void {
    if (visibility !== "default") this.directive(`.${visibility}\t${quoteSymbol(name)}`);
    if (binding === "weak") this.directive(`.weak\t${quoteSymbol(name)}`);
  }

  common(symbol: LinkerSymbol, size: number, alignment: number): void {
    this.directive(`.comm\t${this.describe(symbol)},${size},${Math.log2(alignment)}`);
  }

  alias(symbol: LinkerSymbol, target: string, offset: number, size: number | undefined): void {
    const name = this.describe(symbol);
    this.directive(`.set\t${name}, ${quoteSymbol(target)}${signed(offset)}`);
    if (size !== undefined) this.directive(`.size\t${name}, ${size}`);
  }

  absolute(name: string, value: number): void {
    const quoted = quoteSymbol(name);
    this.directive(`.hidden\t${quoted}`);
    this.directive(`.globl\t${quoted}`);
    this.directive(`.set\t${quoted}, ${value}`);
  }

  label(name: string): void {
    this.pieces.push(`\n${name}:`);
  }

  block(id: number): void {
    this.label(this.blockLabel(id));
  }

  instruction(instructions: InstructionSet, instruction: MachineInstruction): void {
    this.directive(instructions.print(instruction, this.blockLabel));
  }

  comment(text: string): void {
    this.directive(`;${printable(text)}`);
  }

  bytes(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += BYTES_PER_LINE) {
      this.directive(`.byte\t${bytes.subarray(at, at + BYTES_PER_LINE).join(",")}`);
    }
  }

  fill(count: number, word: number): void {
    this.directive(`.fill\t${count}, 4, ${hex(word)}`);
  }

  zeros(bytes: number): void {
    this.directive(`.zero\t${bytes}`);
  }

  address(symbol: string, addend: bigint, bytes: number): void {
    this.directive(`${bytes === 8 ? ".quad" : ".long"}\t${quoteSymbol(symbol)}${signed(addend)}`);
  }

  descriptor(kernel: LinkerSymbol, { directives }: KernelDescriptor): void {
    this.directive(`.amdhsa_kernel ${quoteSymbol(kernel.name)}`);
    for (const [name, value] of directives) this.directive(`\t.amdhsa_${name} ${value}`);
    this.directive(".end_amdhsa_kernel");
  }

  metadata(document: MetadataMap): void {
    this.directive('.section\t".note.GNU-stack","",@progbits');
    this.directive(`.amdgpu_metadata\n${printYaml(document)}`);
    this.directive(".end_amdgpu_metadata");
  }

  /** Writes a symbol's attributes, and gives its name as assembly spells it. */
  private describe(symbol: LinkerSymbol): string {
    const name = quoteSymbol(symbol.name);
    this.declare(symbol);
    if (symbol.binding === "global") this.directive(`.globl\t${name}`);
    this.directive(`.type\t${name},@${symbol.type}`);
    return name;
  }

  private directive(text: string): void {
    if (this.pieces.push(LINE, text) < PIECES_PER_CHUNK) return;
    this.chunks.push(this.pieces.join(""));
    this.pieces = [];
  }
}

function signed(offset: number | bigint): string {
  return offset > 0 ? `+${offset}` : offset < 0 ? String(offset) : "";
}
