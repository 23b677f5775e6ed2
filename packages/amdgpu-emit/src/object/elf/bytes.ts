import { alignUp } from "@wavesmith/mir-core/internal";
import { unsupported } from "@wavesmith/diagnostics";

const FIRST_CAPACITY = 256;
const MAX_BYTES = 2 ** 30;
const DWORD_RANGE = 2 ** 32;

/** Little-endian bytes that grow at the end. */
export class ByteWriter {
  length = 0;
  private buffer = new Uint8Array(FIRST_CAPACITY);
  private view = new DataView(this.buffer.buffer);

  /** What has been written. It is no copy. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  u8(value: number): this {
    const at = this.grow(1);
    this.buffer[at] = value;
    return this;
  }

  u16(value: number): this {
    this.setU16(this.grow(2), value);
    return this;
  }

  u32(value: number): this {
    this.setU32(this.grow(4), value);
    return this;
  }

  /** A negative value is stored in two's complement. */
  u64(value: number | bigint): this {
    this.setU64(this.grow(8), value);
    return this;
  }

  append(bytes: Uint8Array): this {
    const at = this.grow(bytes.length);
    this.buffer.set(bytes, at);
    return this;
  }

  /** Adds zeros up to this length. */
  padTo(length: number): this {
    this.grow(length - this.length);
    return this;
  }

  align(bytes: number): this {
    return this.padTo(alignUp(this.length, bytes));
  }

  setU16(at: number, value: number): void {
    this.view.setUint16(at, value, true);
  }

  setU32(at: number, value: number): void {
    this.view.setUint32(at, value, true);
  }

  setU64(at: number, value: number | bigint): void {
    if (typeof value === "bigint") {
      this.view.setBigUint64(at, value, true);
      return;
    }
    this.setU32(at, value);
    this.setU32(at + 4, highDword(value));
  }

  /** Makes room, and gives its start. */
  private grow(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length <= this.buffer.length) return start;
    if (this.length > MAX_BYTES) throw unsupported({ message: "the code object would be larger than 1 GiB" });
    const larger = new Uint8Array(Math.max(this.length, 2 * this.buffer.length));
    larger.set(this.buffer);
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
    return start;
  }
}

export function highDword(value: number): number {
  return Math.floor(value / DWORD_RANGE);
}

const ENCODER = new TextEncoder();

export function utf8(text: string): Uint8Array {
  return ENCODER.encode(text);
}

/** Names, each ended by a zero. The empty one comes first. */
export class StringTable {
  readonly contents = new ByteWriter().u8(0);

  /** Gives the name's offset. */
  add(name: string): number {
    const offset = this.contents.length;
    this.contents.append(utf8(name)).u8(0);
    return offset;
  }
}
