import { ByteWriter, utf8 } from "../object/elf/bytes.ts";
import type { Output } from "../object/output.ts";
import { debugLabel } from "../object/symbols.ts";

export const DWARF_VERSION = 5;
export const ADDRESS_BYTES = 8;
const OFFSET_BYTES = 4;

/** A place that only the linker knows: so many bytes after a label. */
export interface Place {
  readonly label: string;
  readonly offset: number;
}

/** The contents of a debug section, in DWARF's encodings. */
export class DebugSection extends ByteWriter {
  private readonly label: string;
  private readonly places: { readonly at: number; readonly bytes: number; readonly place: Place }[] = [];

  constructor(private readonly name: string) {
    super();
    this.label = debugLabel(name);
  }

  /** Where the next byte goes. */
  get here(): Place {
    return { label: this.label, offset: this.length };
  }

  unsigned(value: number): this {
    for (const byte of unsignedBytes(value)) this.u8(byte);
    return this;
  }

  signed(value: number | bigint): this {
    let rest = BigInt(value);
    for (; !Number.isSafeInteger(Number(rest)); rest >>= 7n) this.u8(0x80 | Number(rest & 0x7fn));
    for (const byte of signedBytes(Number(rest))) this.u8(byte);
    return this;
  }

  /** A zero would end the string early, so it is replaced. */
  string(text: string): this {
    return this.append(utf8(text.replaceAll("\0", "\ufffd"))).u8(0);
  }

  /** Of code or data. */
  address(place: Place): this {
    return this.refer(place, ADDRESS_BYTES);
  }

  /** Into a debug section. */
  offset(place: Place): this {
    return this.refer(place, OFFSET_BYTES);
  }

  /** Puts the length of what `write` adds before it. */
  sized(write: () => void): void {
    const start = this.u32(0).length;
    write();
    this.setU32(start - OFFSET_BYTES, this.length - start);
  }

  writeTo(output: Output): void {
    if (this.length === 0) return;
    output.switchTo({ name: `.debug_${this.name}`, kind: "debug" });
    output.label(this.label);
    let done = 0;
    for (const { at, bytes, place } of this.places) {
      output.bytes(this.bytes.subarray(done, at));
      output.address(place.label, BigInt(place.offset), bytes);
      done = at + bytes;
    }
    output.bytes(this.bytes.subarray(done));
  }

  private refer(place: Place, bytes: number): this {
    this.places.push({ at: this.length, bytes, place });
    return this.padTo(this.length + bytes);
  }
}

/** As ULEB128. */
export function unsignedBytes(value: number): number[] {
  return leb128(value, 0, 0x80);
}

/** As SLEB128. */
export function signedBytes(value: number): number[] {
  return leb128(value, -0x40, 0x40);
}

/** The last byte holds a number from `least` up to `limit`. */
function leb128(value: number, least: number, limit: number): number[] {
  const bytes: number[] = [];
  let rest = value;
  for (; rest < least || rest >= limit; rest = Math.floor(rest / 0x80)) bytes.push(0x80 | (rest & 0x7f));
  bytes.push(rest & 0x7f);
  return bytes;
}
