/** Reads a linked ELF file as a loader does: segments, dynamic relocations, symbols and notes. */
import { alignUp } from "@wavesmith/mir-core/internal";
import { type CompileError, invalid, printable, unsupported } from "@wavesmith/diagnostics";
import { Reader } from "./reader.ts";
import { ELF_MAGIC, isForAmdgpu, readSections } from "./sections.ts";

export interface Segment {
  readonly start: number;
  readonly end: number;
  readonly isWritable: boolean;
  readonly isExecutable: boolean;
}

export interface ElfSymbol {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  readonly isFunction: boolean;
}

/** A file as it is in memory. Addresses count from the start of `bytes`. */
export interface Image {
  readonly bytes: Uint8Array;
  readonly segments: readonly Segment[];
  readonly symbols: ReadonlyMap<string, ElfSymbol>;
  /** The MessagePack of each metadata note. A linker keeps one for each object. */
  readonly metadata: readonly Uint8Array[];
}

const SHARED_OBJECT = 3;
const METADATA_NOTE = 32;
const MAX_IMAGE_BYTES = 2 ** 30;

/** Offsets of fields, and `size` of a whole record. */
const Header = { type: 16, segments: 32, segmentCount: 56, size: 64 };
const ProgramHeader = { flags: 4, offset: 8, address: 16, fileBytes: 32, memoryBytes: 40, size: 56 };
const SymbolEntry = { info: 4, section: 6, value: 8, bytes: 16, size: 24 };
const RelocationEntry = { type: 8, symbol: 12, addend: 16, size: 24 };
const NoteHeader = { descriptionBytes: 4, type: 8, size: 12 };

const SegmentType = { Load: 1, Dynamic: 2, Note: 4 };
const SegmentFlag = { Execute: 1, Write: 2 };
const SectionType = { Symbols: 2, DynamicSymbols: 11 };
const SymbolType = { Object: 1, Function: 2, Mask: 0xf };
const WEAK_BINDING = 2;
const DynamicTag = { End: 0, Strings: 5, Symbols: 6, Relocations: 7, RelocationBytes: 8 };
const DYNAMIC_ENTRY_BYTES = 16;
const RelocationType = { None: 0, AbsoluteLow: 1, AbsoluteHigh: 2, Absolute64: 3, Relative64: 13 };

export function damaged(what: string): CompileError {
  return invalid({ message: `the code object is damaged: ${what}` });
}

/** Loads a file, relocated for `base`. */
export function loadImage(bytes: Uint8Array, base: number): Image {
  const file = new Reader(bytes);
  checkHeader(file);
  try {
    const headers = file.records(
      file.long(Header.segments),
      file.half(Header.segmentCount),
      ProgramHeader.size,
    );
    const ofType = (type: number): number[] => headers.filter((header) => file.word(header) === type);
    const image = copySegments(file, ofType(SegmentType.Load));
    for (const header of ofType(SegmentType.Dynamic)) {
      relocate(new Reader(image.bytes), file.long(header + ProgramHeader.address), base);
    }
    return { ...image, symbols: readSymbols(file), metadata: findMetadata(file, ofType(SegmentType.Note)) };
  } catch (error) {
    throw error instanceof RangeError ? damaged("it refers to bytes past its end") : error;
  }
}

function checkHeader(file: Reader): void {
  if (file.bytes.length < Header.size || !file.startsWith(ELF_MAGIC)) {
    throw invalid({
      message: "this is not a code object: it has no ELF header",
      hint: "IR must first be compiled to a .hsaco file",
    });
  }
  if (!isForAmdgpu(file)) throw invalid({ message: "this ELF file is not for AMDGPU" });
  if (file.half(Header.type) !== SHARED_OBJECT) {
    throw invalid({
      message: "this code object is not linked",
      hint: "compile to a .hsaco file, or link with ld.lld -shared",
    });
  }
}

function copySegments(file: Reader, headers: readonly number[]): Pick<Image, "bytes" | "segments"> {
  const segments = headers.map((header): Segment => {
    const start = file.long(header + ProgramHeader.address);
    const flags = file.word(header + ProgramHeader.flags);
    return {
      start,
      end: start + file.long(header + ProgramHeader.memoryBytes),
      isWritable: (flags & SegmentFlag.Write) !== 0,
      isExecutable: (flags & SegmentFlag.Execute) !== 0,
    };
  });
  const size = segments.reduce((most, { end }) => Math.max(most, end), 0);
  if (size > MAX_IMAGE_BYTES) {
    throw unsupported({
      message: `the code object needs ${size} bytes of memory, and the limit is ${MAX_IMAGE_BYTES}`,
    });
  }
  const bytes = new Uint8Array(size);
  headers.forEach((header, index) => {
    const contents = file.slice(
      file.long(header + ProgramHeader.offset),
      file.long(header + ProgramHeader.fileBytes),
    );
    bytes.set(contents, segments[index].start);
  });
  return { bytes, segments };
}

function relocate(image: Reader, dynamic: number, base: number): void {
  const tags = new Map<number, number>();
  for (let at = dynamic; image.long(at) !== DynamicTag.End; at += DYNAMIC_ENTRY_BYTES) {
    tags.set(image.long(at), image.long(at + 8));
  }
  const tag = (name: number): number => tags.get(name) ?? 0;
  const symbolAddress = (index: number): number => {
    const symbol = tag(DynamicTag.Symbols) + index * SymbolEntry.size;
    if (image.half(symbol + SymbolEntry.section) !== 0) return base + image.long(symbol + SymbolEntry.value);
    if (index === 0 || image.bytes[symbol + SymbolEntry.info] >> 4 === WEAK_BINDING) return 0;
    const name = image.text(tag(DynamicTag.Strings) + image.word(symbol));
    throw invalid({ message: `the code object needs '${printable(name)}', which it does not define` });
  };
  const count = Math.floor(tag(DynamicTag.RelocationBytes) / RelocationEntry.size);
  for (const entry of image.records(tag(DynamicTag.Relocations), count, RelocationEntry.size)) {
    const type = image.word(entry + RelocationEntry.type);
    const origin =
      type === RelocationType.Relative64 ? base : symbolAddress(image.word(entry + RelocationEntry.symbol));
    patch(
      image.view,
      image.long(entry),
      type,
      BigInt(origin) + image.view.getBigInt64(entry + RelocationEntry.addend, true),
    );
  }
}

function patch(view: DataView, at: number, type: number, value: bigint): void {
  if (type === RelocationType.Absolute64 || type === RelocationType.Relative64)
    view.setBigInt64(at, value, true);
  else if (type === RelocationType.AbsoluteLow) view.setInt32(at, Number(BigInt.asIntN(32, value)), true);
  else if (type === RelocationType.AbsoluteHigh) view.setInt32(at, Number(value >> 32n), true);
  else if (type !== RelocationType.None)
    throw unsupported({ message: `the emulator cannot apply a dynamic relocation of type ${type}` });
}

function readSymbols(file: Reader): Map<string, ElfSymbol> {
  const sections = readSections(file);
  const symbols = new Map<string, ElfSymbol>();
  // A linked file has at most one of each.
  for (const wanted of [SectionType.DynamicSymbols, SectionType.Symbols]) {
    const section = sections.find(({ type }) => type === wanted);
    if (!section) continue;
    const table = new Reader(section.contents());
    const strings = new Reader(sections.at(section.link)?.contents() ?? new Uint8Array());
    for (const entry of table.records(
      0,
      Math.floor(table.bytes.length / SymbolEntry.size),
      SymbolEntry.size,
    )) {
      const kind = table.bytes[entry + SymbolEntry.info] & SymbolType.Mask;
      if (table.half(entry + SymbolEntry.section) === 0) continue;
      if (kind !== SymbolType.Function && kind !== SymbolType.Object) continue;
      const name = strings.text(table.word(entry));
      const [address, size] = [table.long(entry + SymbolEntry.value), table.long(entry + SymbolEntry.bytes)];
      symbols.set(name, { name, address, size, isFunction: kind === SymbolType.Function });
    }
  }
  return symbols;
}

function findMetadata(file: Reader, headers: readonly number[]): Uint8Array[] {
  const notes: Uint8Array[] = [];
  for (const header of headers) {
    let at = file.long(header + ProgramHeader.offset);
    for (const end = at + file.long(header + ProgramHeader.fileBytes); at < end;) {
      const description = at + NoteHeader.size + alignUp(file.word(at), 4);
      const length = file.word(at + NoteHeader.descriptionBytes);
      if (file.word(at + NoteHeader.type) === METADATA_NOTE) notes.push(file.slice(description, length));
      at = description + alignUp(length, 4);
    }
  }
  if (notes.length > 0) return notes;
  throw invalid({
    message: "the code object has no metadata note",
    hint: "compile for the triple amdgcn-amd-amdhsa",
  });
}
