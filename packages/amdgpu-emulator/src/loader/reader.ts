import { joinDwords } from "../numbers/integers.ts";

/** A symbol and its name in the metadata must match, whatever they start with. */
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Little-endian fields. Reading past the end is a `RangeError`. */
export class Reader {
  readonly view: DataView;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  half(at: number): number {
    return this.view.getUint16(at, true);
  }

  word(at: number): number {
    return this.view.getUint32(at, true);
  }

  long(at: number): number {
    return joinDwords(this.word(at), this.word(at + 4));
  }

  slice(at: number, length: number): Uint8Array {
    if (at + length > this.bytes.length) throw new RangeError();
    return this.bytes.subarray(at, at + length);
  }

  /** It ends at a zero, at the end of the bytes, or after `most` of them. */
  text(at: number, most = Infinity): string {
    if (at > this.bytes.length) throw new RangeError();
    const rest = this.bytes.subarray(at, at + most);
    const end = rest.indexOf(0);
    return UTF8.decode(end < 0 ? rest : rest.subarray(0, end));
  }

  /** Whether the bytes start with these characters. */
  startsWith(magic: string): boolean {
    for (let at = 0; at < magic.length; at++) if (this.bytes[at] !== magic.charCodeAt(at)) return false;
    return true;
  }

  /** Where each record of a table starts. */
  records(at: number, count: number, size: number): number[] {
    this.slice(at, count * size);
    return Array.from({ length: count }, (_, index) => at + index * size);
  }
}
