/** Reads DWARF's encodings. Whatever is damaged or unknown is a `RangeError`. */
import { DwarfForm } from "@wavesmith/amdgpu-machine";

/** By their names after `.debug_`. */
export type DebugSections = ReadonlyMap<string, Uint8Array>;

const VERSION = 5;
const LONGEST_NUMBER_BITS = 70;
/** So that many references to one endless string cost little. */
const LONGEST_STRING = 4096;

const FIXED_SIZES: ReadonlyMap<number, number> = new Map([
  [DwarfForm.Present, 0],
  [DwarfForm.Data1, 1],
  [DwarfForm.Flag, 1],
  [DwarfForm.StringIndex1, 1],
  [DwarfForm.Data2, 2],
  [DwarfForm.StringIndex2, 2],
  [DwarfForm.StringIndex3, 3],
  [DwarfForm.StringIndex4, 4],
  [DwarfForm.Data4, 4],
  [DwarfForm.StringOffset, 4],
  [DwarfForm.LineStringOffset, 4],
  [DwarfForm.SectionOffset, 4],
  [DwarfForm.Reference4, 4],
  [DwarfForm.SectionReference, 4],
  [DwarfForm.Data8, 8],
  [DwarfForm.Address, 8],
  [DwarfForm.Data16, 16],
]);
const VARIABLE_SIZES: ReadonlySet<number> = new Set([
  DwarfForm.Unsigned,
  DwarfForm.Signed,
  DwarfForm.StringIndex,
  DwarfForm.AddressIndex,
  DwarfForm.LocationListIndex,
  DwarfForm.RangeListIndex,
]);
const BLOCK_LENGTH_SIZES: ReadonlyMap<number, number> = new Map([
  [DwarfForm.Block1, 1],
  [DwarfForm.Block2, 2],
  [DwarfForm.Block4, 4],
]);

/** A value as it is stored: a number, an index, an offset, or where a string or a block starts. */
export interface Stored {
  readonly form: number;
  readonly value: number;
}

export class Cursor {
  private readonly bytes: Uint8Array;

  constructor(
    private readonly sections: DebugSections,
    name: string,
    public at = 0,
  ) {
    this.bytes = sections.get(name) ?? new Uint8Array();
  }

  get isAtEnd(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    if (!(this.at >= 0 && this.at < this.bytes.length)) throw new RangeError();
    return this.bytes[this.at++];
  }

  fixed(bytes: number): number {
    let value = 0;
    for (let index = 0; index < bytes; index++) value += this.byte() * 256 ** index;
    return value;
  }

  unsigned(): number {
    let value = 0;
    for (let shift = 0; shift < LONGEST_NUMBER_BITS; shift += 7) {
      const byte = this.byte();
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
    throw new RangeError();
  }

  signed(): number {
    const start = this.at;
    const value = this.unsigned();
    return this.bytes[this.at - 1] & 0x40 ? value - 2 ** (7 * (this.at - start)) : value;
  }

  /** Bytes that follow their number. */
  block(): Uint8Array {
    const length = this.unsigned();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** Reads a unit's length and version, and gives its end. */
  startUnit(): number {
    const end = this.fixed(4) + this.at;
    if (this.fixed(2) !== VERSION || end > this.bytes.length) throw new RangeError();
    return end;
  }

  stored(form: number): Stored {
    const size = FIXED_SIZES.get(form);
    if (size !== undefined) return { form, value: this.fixed(size) };
    if (VARIABLE_SIZES.has(form)) return { form, value: this.unsigned() };
    const value = this.at;
    if (form === DwarfForm.String) while (this.byte() !== 0);
    else {
      const length = this.blockLength(form);
      this.at += length;
    }
    return { form, value };
  }

  /** The string of a value that this cursor read. `offsetsBase` is where its unit's string offsets start. */
  text({ form, value }: Stored, offsetsBase = 0): string {
    if (form === DwarfForm.String) return this.stringAt(value);
    if (form === DwarfForm.LineStringOffset) return new Cursor(this.sections, "line_str").stringAt(value);
    const offset =
      form === DwarfForm.StringOffset
        ? value
        : new Cursor(this.sections, "str_offsets", offsetsBase + 4 * value).fixed(4);
    return new Cursor(this.sections, "str").stringAt(offset);
  }

  private stringAt(start: number): string {
    const bytes = this.bytes.subarray(start, start + LONGEST_STRING);
    return new TextDecoder().decode(bytes).split("\0", 1)[0];
  }

  private blockLength(form: number): number {
    if (form === DwarfForm.Block || form === DwarfForm.Expression) return this.unsigned();
    const size = BLOCK_LENGTH_SIZES.get(form);
    if (size === undefined) throw new RangeError();
    return this.fixed(size);
  }
}
