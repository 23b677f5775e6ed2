/** The sections of a 64-bit ELF file, for the GPU or the host. A damaged file may give a `RangeError`. */
import { Reader } from "./reader.ts";

export interface Section {
  readonly name: string;
  readonly type: number;
  /** The index of a related section, such as a symbol table's strings. */
  readonly link: number;
  /** It is no copy. */
  readonly contents: () => Uint8Array;
}

export const ELF_MAGIC = "\x7fELF";

const MACHINE_AMDGPU = 224;
/** Offsets of fields, and `size` of a whole record. */
const Header = { machine: 18, sections: 40, sectionCount: 60, sectionNames: 62 };
const SectionHeader = { type: 4, offset: 24, bytes: 32, link: 40, size: 64 };
/** Says that the first section's header has the index, which is too large for the file's header. */
const EXTENDED_INDEX = 0xffff;
/** No section that is looked for has a longer name. */
const MOST_NAME_BYTES = 128;

export function isForAmdgpu(file: Reader): boolean {
  return file.half(Header.machine) === MACHINE_AMDGPU;
}

export function readSections(file: Reader): Section[] {
  const first = file.long(Header.sections);
  if (first === 0) return [];
  const count = file.half(Header.sectionCount) || file.long(first + SectionHeader.bytes);
  const index = file.half(Header.sectionNames);
  const namesIndex = index === EXTENDED_INDEX ? file.word(first + SectionHeader.link) : index;
  const names = file.long(first + namesIndex * SectionHeader.size + SectionHeader.offset);
  return file.records(first, count, SectionHeader.size).map((header) => ({
    name: file.text(names + file.word(header), MOST_NAME_BYTES),
    type: file.word(header + SectionHeader.type),
    link: file.word(header + SectionHeader.link),
    contents: () =>
      file.slice(file.long(header + SectionHeader.offset), file.long(header + SectionHeader.bytes)),
  }));
}

/** By their names after `.debug_`. */
export function readDebugSections(bytes: Uint8Array): Map<string, Uint8Array> {
  const prefix = ".debug_";
  return new Map(
    readSections(new Reader(bytes))
      .filter(({ name }) => name.startsWith(prefix))
      .map(({ name, contents }) => [name.slice(prefix.length), contents()]),
  );
}
