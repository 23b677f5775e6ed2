import { isBitcode } from "@wavesmith/llvm-ir";
import { isFile, readBytes } from "../io/files.ts";

/** `mixed` is an archive that holds both kinds, or whose members are elsewhere. */
export type Contents = "bitcode" | "machine code" | "mixed" | "nothing";

const ARCHIVE = "!<arch>\n";
const THIN_ARCHIVE = "!<thin>\n";
const ELF = "\x7fELF";
const HEADER_BYTES = 60;
const SIZE_FIELD = [48, 58] as const;

/** What a word of a link's command line adds to the link. */
export function contentsOf(word: string): Contents {
  if (!isFile(word)) return "nothing";
  const bytes = readBytes(word);
  if (startsWith(bytes, THIN_ARCHIVE)) return "mixed";
  const kinds = new Set((startsWith(bytes, ARCHIVE) ? membersOf(bytes) : [bytes]).map(kindOf));
  kinds.delete("nothing");
  return kinds.size > 1 ? "mixed" : ([...kinds].at(0) ?? "nothing");
}

function kindOf(bytes: Buffer): Contents {
  if (isBitcode(bytes)) return "bitcode";
  return startsWith(bytes, ELF) ? "machine code" : "nothing";
}

function membersOf(archive: Buffer): Buffer[] {
  const members: Buffer[] = [];
  for (let at = ARCHIVE.length; at + HEADER_BYTES <= archive.length;) {
    const size = Number(archive.toString("latin1", at + SIZE_FIELD[0], at + SIZE_FIELD[1]));
    if (!Number.isInteger(size) || size < 0) break;
    at += HEADER_BYTES;
    members.push(archive.subarray(at, at + size));
    at += size + (size % 2);
  }
  return members;
}

function startsWith(bytes: Buffer, magic: string): boolean {
  return bytes.toString("latin1", 0, magic.length) === magic;
}
