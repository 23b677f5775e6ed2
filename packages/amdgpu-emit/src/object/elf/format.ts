/** ELF64's numbers and records, as far as relocatable and linked objects share them. */
import { unsupported } from "@wavesmith/diagnostics";
import type { Identity } from "../identity.ts";
import type { Section } from "../output.ts";
import { ByteWriter, StringTable } from "./bytes.ts";
import { sizeOf, type ObjectSection, type ObjectSymbol } from "./model.ts";

export const FileType = { Relocatable: 1, Shared: 3 } as const;

export const SectionType = {
  Contents: 1,
  Symbols: 2,
  Strings: 3,
  Relocations: 4,
  Hash: 5,
  Dynamic: 6,
  Note: 7,
  Zeros: 8,
  DynamicSymbols: 11,
  GnuHash: 0x6ffffff6,
} as const;

export const SectionFlag = { Write: 1, Allocate: 2, Execute: 4, InfoLink: 0x40 } as const;

/** The sizes of records. */
export const Bytes = {
  Header: 64,
  Segment: 56,
  Section: 64,
  Symbol: 24,
  Relocation: 24,
  Address: 8,
} as const;

const MAGIC = [0x7f, 0x45, 0x4c, 0x46];
const CLASS_64 = 2;
const LITTLE_ENDIAN = 1;
const ELF_VERSION = 1;
const OS_ABI_HSA = 64;
/** The header's ABI version counts from this code object version. */
const FIRST_HSA_VERSION = 2;
const IDENTIFICATION_BYTES = 16;
const EM_AMDGPU = 224;
const SECTION_UNDEFINED = 0;
/** Section indices from here on have special meanings. */
const FIRST_RESERVED_SECTION = 0xff00;
const SPECIAL_SECTIONS = { undefined: SECTION_UNDEFINED, absolute: 0xfff1, common: 0xfff2 } as const;

const BINDINGS = { local: 0, global: 1, weak: 2 };
const SYMBOL_TYPES = { none: 0, object: 1, function: 2 };
const VISIBILITIES = { default: 0, hidden: 2, protected: 3 };
const BINDING_SHIFT = 4;

const KINDS: Readonly<Record<Section["kind"], readonly [type: number, flags: number]>> = {
  code: [SectionType.Contents, SectionFlag.Allocate | SectionFlag.Execute],
  constants: [SectionType.Contents, SectionFlag.Allocate],
  data: [SectionType.Contents, SectionFlag.Allocate | SectionFlag.Write],
  zeros: [SectionType.Zeros, SectionFlag.Allocate | SectionFlag.Write],
  debug: [SectionType.Contents, 0],
  note: [SectionType.Note, SectionFlag.Allocate],
};

/** A section of the file. Its place and its contents are filled in as they become known. */
export interface FileSection {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly alignment: number;
  readonly entryBytes?: number;
  readonly link?: FileSection;
  info?: number;
  contents: ByteWriter;
  /** In memory. */
  size: number;
  index: number;
  offset: number;
  address: number;
}

type Description = Pick<
  FileSection,
  "name" | "type" | "flags" | "alignment" | "entryBytes" | "link" | "info"
>;

export function fileSection(
  description: Description,
  contents = new ByteWriter(),
  size = contents.length,
): FileSection {
  return { ...description, contents, size, index: 0, offset: 0, address: 0 };
}

export function fromObject(section: ObjectSection): FileSection {
  const { name, kind, alignment, contents } = section;
  const [type, flags] = KINDS[kind];
  return fileSection({ name, type, flags, alignment }, contents, sizeOf(section));
}

/** Index 0 stands for no section. */
export function numberSections(sections: readonly FileSection[]): void {
  sections.forEach((section, index) => (section.index = index + 1));
}

/** A symbol table with its names. */
export class SymbolTable {
  readonly section: FileSection;
  readonly names: FileSection;
  /** The local ones first, as ELF requires. */
  readonly symbols: readonly ObjectSymbol[];
  private readonly indices: ReadonlyMap<string, number>;
  private readonly nameOffsets: readonly number[];

  constructor(symbols: readonly ObjectSymbol[], kind: "static" | "dynamic") {
    const locals = symbols.filter(({ binding }) => binding === "local");
    this.symbols = locals.concat(symbols.filter(({ binding }) => binding !== "local"));
    this.indices = new Map(this.symbols.map(({ name }, index) => [name, index + 1]));
    const strings = new StringTable();
    this.nameOffsets = this.symbols.map(({ name }) => strings.add(name));
    const isDynamic = kind === "dynamic";
    const flags = isDynamic ? SectionFlag.Allocate : 0;
    const namesName = isDynamic ? ".dynstr" : ".strtab";
    this.names = fileSection(
      { name: namesName, type: SectionType.Strings, flags, alignment: 1 },
      strings.contents,
    );
    const description = {
      name: isDynamic ? ".dynsym" : ".symtab",
      type: isDynamic ? SectionType.DynamicSymbols : SectionType.Symbols,
      flags,
      alignment: Bytes.Address,
      entryBytes: Bytes.Symbol,
      link: this.names,
      info: locals.length + 1,
    };
    this.section = fileSection(
      description,
      new ByteWriter().padTo(Bytes.Symbol),
      (symbols.length + 1) * Bytes.Symbol,
    );
  }

  indexOf(name: string): number {
    const index = this.indices.get(name);
    if (index === undefined) throw new Error(`${name} is not in ${this.section.name}`);
    return index;
  }

  /** Once sections have their numbers and addresses. */
  write(placed: (section: ObjectSection) => FileSection): void {
    this.symbols.forEach(({ binding, type, visibility, section, value, size }, index) => {
      const base = typeof section === "string" ? 0 : placed(section).address;
      this.section.contents
        .u32(this.nameOffsets[index])
        .u8((BINDINGS[binding] << BINDING_SHIFT) | SYMBOL_TYPES[type])
        .u8(VISIBILITIES[visibility])
        .u16(typeof section === "string" ? SPECIAL_SECTIONS[section] : placed(section).index)
        .u64(base + value)
        .u64(size);
    });
  }
}

export function relocationSection(
  name: string,
  flags: number,
  symbols: SymbolTable,
  count: number,
): FileSection {
  const layout = { alignment: Bytes.Address, entryBytes: Bytes.Relocation };
  const description = { name, type: SectionType.Relocations, flags, link: symbols.section, ...layout };
  return fileSection(description, undefined, count * Bytes.Relocation);
}

export function writeRelocation(
  table: FileSection,
  place: number,
  type: number,
  symbol: number,
  addend: bigint,
): void {
  table.contents.u64(place).u32(type).u32(symbol).u64(addend);
}

export interface ElfFile {
  readonly identity: Identity;
  readonly type: number;
  readonly programHeaders: Uint8Array;
  /** Numbered, and in the file's order. Those whose `offset` is 0 go wherever there is room. */
  readonly sections: readonly FileSection[];
}

export function writeElf(file: ElfFile): Uint8Array {
  const strings = new StringTable();
  const names = fileSection(
    { name: ".shstrtab", type: SectionType.Strings, flags: 0, alignment: 1 },
    strings.contents,
  );
  const sections = [...file.sections, names];
  const sectionCount = sections.length + 1;
  if (sectionCount >= FIRST_RESERVED_SECTION) {
    throw unsupported({
      message: `the object would have ${sectionCount} sections, and the limit is ${FIRST_RESERVED_SECTION - 1}`,
    });
  }
  const nameOffsets = sections.map(({ name }) => strings.add(name));
  names.size = strings.contents.length;

  const output = new ByteWriter().padTo(Bytes.Header).append(file.programHeaders);
  for (const section of sections) {
    if (section.offset === 0) section.offset = output.align(section.alignment).length;
    if (section.type !== SectionType.Zeros) output.padTo(section.offset).append(section.contents.bytes);
  }
  const tableOffset = output.align(Bytes.Address).length;
  output.padTo(tableOffset + Bytes.Section);
  sections.forEach(({ type, flags, address, offset, size, link, info, alignment, entryBytes }, index) => {
    output.u32(nameOffsets[index]).u32(type).u64(flags).u64(address).u64(offset).u64(size);
    output
      .u32(link?.index ?? 0)
      .u32(info ?? 0)
      .u64(alignment)
      .u64(entryBytes ?? 0);
  });
  output.bytes.set(fileHeader(file, tableOffset, sectionCount));
  return output.bytes.slice();
}

function fileHeader(
  { identity, type, programHeaders }: ElfFile,
  tableOffset: number,
  sectionCount: number,
): Uint8Array {
  const segments = programHeaders.length / Bytes.Segment;
  const abiVersion = identity.version - FIRST_HSA_VERSION;
  const header = new ByteWriter();
  header.append(Uint8Array.of(...MAGIC, CLASS_64, LITTLE_ENDIAN, ELF_VERSION, OS_ABI_HSA, abiVersion));
  header.padTo(IDENTIFICATION_BYTES).u16(type).u16(EM_AMDGPU).u32(ELF_VERSION);
  header
    .u64(0)
    .u64(segments > 0 ? Bytes.Header : 0)
    .u64(tableOffset)
    .u32(identity.elfFlags);
  header
    .u16(Bytes.Header)
    .u16(segments > 0 ? Bytes.Segment : 0)
    .u16(segments);
  return header
    .u16(Bytes.Section)
    .u16(sectionCount)
    .u16(sectionCount - 1).bytes;
}

/** Finds where each of an object's sections went. */
export function placesOf(
  sections: ReadonlyMap<ObjectSection, FileSection>,
): (section: ObjectSection) => FileSection {
  return (section) => {
    const placed = sections.get(section);
    if (!placed) throw new Error(`${section.name} has no place in the file`);
    return placed;
  };
}
