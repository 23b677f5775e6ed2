/** Finds the module in a file of bitcode. Use-list orders, summaries and the linker's symbol table are passed over. */
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { Bitstream, type Block } from "./bitstream.ts";
import { damaged, TextBudget, unknown } from "./errors.ts";
import { ModuleReader } from "./module.ts";
import type { SurveyedBodies } from "./outline.ts";
import { escaped } from "./spelling.ts";
import { BlockId, Tables } from "./tables.ts";

const MAGIC = [0x42, 0x43, 0xc0, 0xde];
const WRAPPER_MAGIC = [0xde, 0xc0, 0x17, 0x0b];
const Wrapper = { offset: 8, size: 12, length: 20 } as const;
const Identification = { producer: 1, epoch: 2 } as const;
const OLDEST = 14;
const NEWEST = 22;
/** The first line of the text. It has no file's name, so that output does not depend on one. */
const OPENING = "; ModuleID = '<bitcode>'\n";

function startsWith(bytes: Uint8Array, magic: readonly number[]): boolean {
  return magic.every((byte, index) => bytes[index] === byte);
}

export function isBitcode(bytes: Uint8Array): boolean {
  return startsWith(bytes, MAGIC) || startsWith(bytes, WRAPPER_MAGIC);
}

export interface Outline {
  readonly text: string;
  readonly tables: Tables;
  readonly bodies: SurveyedBodies;
}

function unwrapped(bytes: Uint8Array): Uint8Array {
  if (startsWith(bytes, MAGIC)) return bytes;
  if (bytes.length < Wrapper.length) throw damaged("its wrapper is cut short");
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const offset = view.getUint32(Wrapper.offset, true);
  const inner = bytes.subarray(offset, offset + view.getUint32(Wrapper.size, true));
  if (!startsWith(inner, MAGIC)) throw damaged("its wrapper holds no bitcode");
  return inner;
}

export function readOutline(file: Uint8Array): Outline {
  const bytes = unwrapped(file);
  const stream = new Bitstream(bytes);
  const blocks = stream.topLevel();
  const only = (id: number, what: string): Block => {
    const found = blocks.filter((block) => block.id === id);
    if (found.length === 0) throw damaged(`it has no ${what}`);
    if (found.length > 1)
      throw invalid({ message: "this bitcode holds several modules", hint: "join them with llvm-link" });
    return found[0];
  };
  checkProducer(stream, only(BlockId.identification, "identification"));
  const module = only(BlockId.module, "module");
  const strings = stream.read(only(BlockId.strings, "string table")).records.at(0)?.blob ?? new Uint8Array();
  const tables = new Tables(stream, new TextBudget(bytes.length));
  const reader = new ModuleReader(tables, strings);
  return { text: OPENING + reader.read(module), tables, bodies: reader.bodies };
}

/** Another version may give a known record a new meaning, so it is refused even if every code is known. */
function checkProducer(stream: Bitstream, identification: Block): void {
  for (const record of stream.read(identification).records) {
    if (record.code === Identification.epoch && record.next() !== 0)
      throw unknown("a newer epoch than LLVM 22's");
    if (record.code !== Identification.producer) continue;
    const version = Number(/^LLVM(\d+)\./.exec(escaped(record.take()))?.[1]);
    if (version < OLDEST || version > NEWEST) {
      throw unsupported({
        message: `this bitcode is from LLVM ${version}, which is ${version > NEWEST ? "newer" : "older"} than the versions that are read (${OLDEST} to ${NEWEST})`,
        hint:
          version > NEWEST
            ? "try its text, from that version's llvm-dis"
            : "upgrade it with a newer LLVM's opt",
      });
    }
  }
}
