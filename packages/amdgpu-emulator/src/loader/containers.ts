/**
 * Finds the device code in what a HIP build makes. An archive holds host files, a host file's sections hold runs of
 * containers, and a container is an offload bundle, a compressed one, or an offload binary of clang's new driver.
 *
 * Nothing nests deeper than that, and the parts of a whole may not add up to more than it. So the work is bounded by
 * the size of the file, and of what it decompresses to.
 */
import { type CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import type { Decompress, DeviceCode } from "../api.ts";
import { Reader } from "./reader.ts";
import { ELF_MAGIC, isForAmdgpu, readSections } from "./sections.ts";

const Magic = {
  Archive: "!<arch>\n",
  Bundle: "__CLANG_OFFLOAD_BUNDLE__",
  Compressed: "CCOB",
  OffloadBinary: "\x10\xff\x10\xad",
};
const CONTAINER_SECTIONS = [".hip_fatbin", ".llvm.offloading"];
/** The bytes that follow the magic of a 64-bit, little-endian ELF file. */
const ELF_64_LITTLE = "\x02\x01";

/** Offsets of fields, and `size` of a whole record. */
const MemberHeader = { bytes: 48, end: 58, size: 60 };
const BundleHeader = { count: 24, size: 32 };
const BundleEntry = { offset: 0, bytes: 8, idBytes: 16, size: 24 };
const CompressedHeader = { version: 4, method: 6, bytes: 8 };
const BinaryHeader = { version: 4, bytes: 8, entry: 16 };
const BinaryEntry = { strings: 8, stringCount: 16, image: 24, imageBytes: 32 };
const StringPair = { value: 8, size: 16 };

/** By a compressed bundle's version: the width of each of its two sizes, which a hash follows. */
const SIZE_BYTES = new Map([
  [2, 4],
  [3, 8],
]);
const HASH_BYTES = 8;
const METHODS = ["zlib", "zstd"] as const;
const MOST_NAME_BYTES = 128;
const GIBIBYTE = 2 ** 30;

/** What a container holds, and how long it is. */
interface Container {
  readonly codes: readonly DeviceCode[];
  readonly length: number;
}

function damaged(what: string): CompileError {
  return invalid({ message: `the file is damaged: ${what}` });
}

/**
 * The AMDGPU code in an offload bundle or binary, or in a host object, library or executable: one for each target and
 * translation unit. Gives `undefined` for any other file, such as a code object. Throws a `CompileError` for a damaged one.
 */
export function unbundle(bytes: Uint8Array, decompress?: Decompress): DeviceCode[] | undefined {
  const file = new Reader(bytes);
  const search = new Search(decompress);
  try {
    if (!file.startsWith(Magic.Archive)) return search.inFile(file);
    return membersOf(file).flatMap((member) => search.inFile(member) ?? []);
  } catch (error) {
    throw error instanceof RangeError ? damaged("it refers to bytes past its end") : error;
  }
}

class Search {
  #decompressedBytes = 0;

  constructor(private readonly decompress: Decompress | undefined) {}

  inFile(file: Reader): DeviceCode[] | undefined {
    if (file.startsWith(ELF_MAGIC + ELF_64_LITTLE)) return isForAmdgpu(file) ? undefined : this.#inHost(file);
    const isContainer = [Magic.Bundle, Magic.Compressed, Magic.OffloadBinary].some((magic) =>
      file.startsWith(magic),
    );
    return isContainer ? this.#inRun(file.bytes) : undefined;
  }

  #inHost(file: Reader): DeviceCode[] {
    const sections = readSections(file)
      .filter(({ name }) => CONTAINER_SECTIONS.includes(name) || name.startsWith(Magic.Bundle))
      .map(({ name, contents }) => ({ name, bytes: contents() }));
    requireApart(sections, file.bytes.length);
    // With -fgpu-rdc, the old driver gives each entry of a bundle a section of its own.
    return sections.flatMap(({ name, bytes }) =>
      name.startsWith(Magic.Bundle) ? entryNamed(name, bytes) : this.#inRun(bytes),
    );
  }

  /** A linker puts the containers of its inputs one after another, with zeros between them. */
  #inRun(bytes: Uint8Array): DeviceCode[] {
    const containers: Container[] = [];
    for (let at = 0; at < bytes.length;) {
      if (bytes[at] === 0) at++;
      else {
        const container = this.#container(new Reader(bytes.subarray(at)));
        containers.push(container);
        at += container.length;
      }
    }
    return containers.flatMap(({ codes }) => codes);
  }

  #container(file: Reader): Container {
    if (file.startsWith(Magic.Compressed)) return this.#compressed(file);
    return file.startsWith(Magic.OffloadBinary) ? readOffloadBinary(file) : readBundle(file);
  }

  #compressed(file: Reader): Container {
    const version = file.half(CompressedHeader.version);
    const width = SIZE_BYTES.get(version);
    if (width === undefined) throw unknownVersion("a compressed bundle", version);
    const [length, size] = [0, width].map((offset) =>
      width === 4 ? file.word(CompressedHeader.bytes + offset) : file.long(CompressedHeader.bytes + offset),
    );
    const start = CompressedHeader.bytes + 2 * width + HASH_BYTES;
    const method = METHODS.at(file.half(CompressedHeader.method));
    if (!method || length <= start) throw damaged("the header of a compressed bundle makes no sense");
    if (!this.decompress) throw unsupported({ message: `the device code is compressed with ${method}` });
    if ((this.#decompressedBytes += size) > GIBIBYTE)
      throw unsupported({ message: "the device code decompresses to more than 1 GiB" });
    const bundle = this.decompress(method, file.slice(start, length - start), size);
    if (bundle?.length !== size) throw damaged("a compressed bundle does not decompress");
    return { codes: readBundle(new Reader(bundle)).codes, length };
  }
}

function unknownVersion(what: string, version: number): CompileError {
  return unsupported({
    message: `the file holds ${what} of version ${version}`,
    hint: "take the code object out with the tools of the clang that made it",
  });
}

function requireApart(parts: readonly { bytes: Uint8Array }[], length: number): void {
  if (parts.reduce((sum, { bytes }) => sum + bytes.length, 0) > length) throw damaged("its parts overlap");
}

function membersOf(archive: Reader): Reader[] {
  const members: Reader[] = [];
  for (let at = Magic.Archive.length; at < archive.bytes.length;) {
    const digits = archive.text(at + MemberHeader.bytes, MemberHeader.end - MemberHeader.bytes);
    if (!/^\d+ *$/.test(digits)) throw damaged("a member of the archive has no size");
    const size = Number(digits);
    members.push(new Reader(archive.slice(at + MemberHeader.size, size)));
    at += MemberHeader.size + size + (size % 2);
  }
  return members;
}

/** An id is such as `hipv4-amdgcn-amd-amdhsa--gfx942:xnack-`. That of the host or of another GPU gives nothing. */
function entryNamed(id: string, bytes: Uint8Array): DeviceCode[] {
  const target = /-amdgcn-.*?-(gfx.+)$/.exec(id)?.[1];
  return target === undefined || bytes.length === 0 ? [] : [{ target, bytes }];
}

function readBundle(file: Reader): Container {
  if (!file.startsWith(Magic.Bundle)) throw damaged("something else lies where an offload bundle should");
  const codes: DeviceCode[] = [];
  let [at, end] = [BundleHeader.size, 0];
  for (let left = file.long(BundleHeader.count); left > 0; left--) {
    const [offset, size, idBytes] = [BundleEntry.offset, BundleEntry.bytes, BundleEntry.idBytes].map(
      (field) => file.long(at + field),
    );
    const id = new Reader(file.slice(at + BundleEntry.size, idBytes)).text(0, MOST_NAME_BYTES);
    codes.push(...entryNamed(id, file.slice(offset, size)));
    at += BundleEntry.size + idBytes;
    end = Math.max(end, offset + size);
  }
  requireApart(codes, end);
  return { codes, length: Math.max(at, end) };
}

function readOffloadBinary(rest: Reader): Container {
  const version = rest.word(BinaryHeader.version);
  if (version !== 1) throw unknownVersion("an offload binary", version);
  const file = new Reader(rest.slice(0, rest.long(BinaryHeader.bytes)));
  const entry = file.long(BinaryHeader.entry);
  const field = (offset: number): number => file.long(entry + offset);
  const textAt = (pointer: number): string => file.text(file.long(pointer), MOST_NAME_BYTES);
  const strings = new Map(
    file
      .records(field(BinaryEntry.strings), field(BinaryEntry.stringCount), StringPair.size)
      .map((pair) => [textAt(pair), textAt(pair + StringPair.value)]),
  );
  const id = ["offload", strings.get("triple"), strings.get("arch")].join("-");
  const image = file.slice(field(BinaryEntry.image), field(BinaryEntry.imageBytes));
  return { codes: entryNamed(id, image), length: file.bytes.length };
}
