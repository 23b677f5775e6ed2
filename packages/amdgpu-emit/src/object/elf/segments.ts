/** Gives a linked object's sections their addresses, and writes the program headers. */
import { alignUp } from "@wavesmith/mir-core/internal";
import { ByteWriter } from "./bytes.ts";
import { Bytes, SectionType, type FileSection } from "./format.ts";

const PAGE_BYTES = 0x1000;
const SegmentType = {
  Load: 1,
  Dynamic: 2,
  Note: 4,
  Headers: 6,
  Stack: 0x6474e551,
  Relro: 0x6474e552,
} as const;
const Access = { Execute: 1, Write: 2, Read: 4 } as const;
const WRITABLE = Access.Read | Access.Write;

/** The sections of each loaded segment, in order. */
export interface Loads {
  readonly constants: readonly FileSection[];
  readonly code: readonly FileSection[];
  /** Written by the loader, and read-only from then on. */
  readonly relocated: readonly FileSection[];
  /** Sections of zeros come last. */
  readonly data: readonly FileSection[];
}

interface Extent {
  readonly offset: number;
  readonly address: number;
  readonly fileBytes: number;
  readonly memoryBytes: number;
  readonly alignment: number;
}

const NOWHERE: Extent = { offset: 0, address: 0, fileBytes: 0, memoryBytes: 0, alignment: 0 };

export function layOutSegments({ constants, code, relocated, data }: Loads): Uint8Array {
  const loads = [
    { access: Access.Read, sections: constants },
    { access: Access.Read | Access.Execute, sections: code },
    { access: WRITABLE, sections: relocated },
    { access: WRITABLE, sections: data },
  ].filter(({ sections }) => sections.length > 0);
  const notes = constants.filter(({ type }) => type === SectionType.Note);
  const dynamic = relocated.filter(({ type }) => type === SectionType.Dynamic);
  const headerBytes = (loads.length + Object.keys(SegmentType).length - 1) * Bytes.Segment;
  assignAddresses(
    loads.map(({ sections }) => sections),
    Bytes.Header + headerBytes,
  );

  const headers = new ByteWriter();
  const add = (
    type: number,
    access: number,
    { offset, address, fileBytes, memoryBytes, alignment }: Extent,
  ): void => {
    headers
      .u32(type)
      .u32(access)
      .u64(offset)
      .u64(address)
      .u64(address)
      .u64(fileBytes)
      .u64(memoryBytes)
      .u64(alignment);
  };
  const own = {
    offset: Bytes.Header,
    address: Bytes.Header,
    fileBytes: headerBytes,
    memoryBytes: headerBytes,
  };
  add(SegmentType.Headers, Access.Read, { ...own, alignment: Bytes.Address });
  for (const { access, sections } of loads) {
    const extent = sections === constants ? fromFileStart(extentOf(sections)) : extentOf(sections);
    const alignment = Math.max(extent.alignment, PAGE_BYTES);
    add(SegmentType.Load, access, { ...(sections === relocated ? toPageEnd(extent) : extent), alignment });
  }
  add(SegmentType.Dynamic, WRITABLE, extentOf(dynamic));
  add(SegmentType.Relro, Access.Read, { ...toPageEnd(extentOf(relocated)), alignment: 1 });
  add(SegmentType.Stack, WRITABLE, NOWHERE);
  add(SegmentType.Note, Access.Read, extentOf(notes));
  return headers.bytes;
}

/** Segments follow each other closely in the file, but in memory each starts on a page of its own. */
function assignAddresses(loads: readonly (readonly FileSection[])[], start: number): void {
  let offset = start;
  let addressEnd = 0;
  for (const sections of loads) {
    const step = sections.reduce((most, { alignment }) => Math.max(most, alignment), PAGE_BYTES);
    const shift = addressEnd === 0 ? 0 : alignUp(addressEnd, step) - Math.floor(offset / step) * step;
    let end = offset;
    for (const section of sections) {
      section.offset = alignUp(end, section.alignment);
      section.address = section.offset + shift;
      end = section.offset + section.size;
      if (section.type !== SectionType.Zeros) offset = end;
    }
    addressEnd = end + shift;
  }
}

function extentOf(sections: readonly FileSection[]): Extent {
  const [{ offset, address }] = sections;
  const reach = (last: FileSection | undefined): number => (last ? last.address + last.size - address : 0);
  return {
    offset,
    address,
    fileBytes: reach(sections.findLast(({ type }) => type !== SectionType.Zeros)),
    memoryBytes: reach(sections.at(-1)),
    alignment: sections.reduce((most, { alignment }) => Math.max(most, alignment), 1),
  };
}

/** The first segment also maps the headers. */
function fromFileStart({ offset, fileBytes, alignment }: Extent): Extent {
  return { offset: 0, address: 0, fileBytes: offset + fileBytes, memoryBytes: offset + fileBytes, alignment };
}

/** Only whole pages can be protected. */
function toPageEnd(extent: Extent): Extent {
  return {
    ...extent,
    memoryBytes: alignUp(extent.address + extent.memoryBytes, PAGE_BYTES) - extent.address,
  };
}
