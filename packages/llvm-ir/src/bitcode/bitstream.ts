/**
 * LLVM's bitstream container: nested blocks of records, which abbreviations pack. A block is read one level at a time,
 * and its inner blocks are passed over by their length. Every count is checked against the bits that are left before
 * anything is allocated for it.
 */
import { damaged, entryOf } from "./errors.ts";

const Builtin = { end: 0, block: 1, abbreviation: 2, record: 3, count: 4 } as const;
const Encoding = { literal: 0, fixed: 1, vbr: 2, array: 3, char6: 4, blob: 5 } as const;
const CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const BLOCK_INFO = 0;
const SET_BLOCK_ID = 1;
const WORD_BITS = 32;
/** The most bits that one unaligned read of four bytes holds. */
const QUICK_BITS = 24;
const MOST_FIELDS = 64;
const NO_BYTES: Uint8Array = new Uint8Array();

interface Field {
  readonly encoding: number;
  /** A width, or a literal's value. */
  readonly value: number;
}

export interface Block {
  readonly kind: "block";
  readonly id: number;
  readonly idWidth: number;
  /** In bits. */
  readonly start: number;
  readonly end: number;
}

/** A record, and a cursor over its operands. */
export class BitRecord {
  readonly kind = "record";
  code = 0;
  /** Rounded above 2^53, where `exact` has the value. */
  readonly operands: number[] = [];
  exact: Map<number, bigint> | undefined = undefined;
  blob = NO_BYTES;
  position = 0;

  get left(): number {
    return this.operands.length - this.position;
  }

  next(): number {
    if (this.left <= 0) throw damaged(`a record of code ${this.code} is too short`);
    return this.operands[this.position++];
  }

  /** Older writers leave out the last operands, which are then zero. */
  optional(): number {
    return this.left > 0 ? this.next() : 0;
  }

  nextBig(): bigint {
    const value = this.next();
    return this.exact?.get(this.position - 1) ?? BigInt(value);
  }

  /** The sign is in the lowest bit, and minus zero stands for the least 64-bit number. */
  nextSigned(): bigint {
    const value = this.nextBig();
    if (value === 1n) return -(2n ** 63n);
    return value & 1n ? -(value >> 1n) : value >> 1n;
  }

  /** An integer in signed words, the lowest first. */
  nextWide(words: number, bits: number): bigint {
    const digits: string[] = [];
    while (digits.length < words)
      digits.push(BigInt.asUintN(64, this.nextSigned()).toString(16).padStart(16, "0"));
    return BigInt.asIntN(bits, BigInt(`0x0${digits.reverse().join("")}`));
  }

  take(count = this.left): number[] {
    if (count > this.left) throw damaged(`a record of code ${this.code} is too short`);
    return this.operands.slice(this.position, (this.position += count));
  }

  /** Calls `read` until the operands are used up. */
  repeat<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    while (this.left > 0) items.push(read());
    return items;
  }
}

export type Entry = Block | BitRecord;

export class Bitstream {
  private position = 0;
  private end = 0;
  /** The abbreviations that every block of an id starts with. */
  private readonly shared = new Map<number, Field[][]>();

  constructor(private readonly bytes: Uint8Array) {}

  /** The blocks after the magic number. What follows them is padding. */
  topLevel(): Block[] {
    const blocks: Block[] = [];
    this.position = WORD_BITS;
    this.end = this.bytes.length * 8;
    while (this.position < this.end && this.fixed(2) === Builtin.block) blocks.push(this.skipBlock());
    return blocks;
  }

  records(block: Block): BitRecord[] {
    return this.entries(block).filter((entry) => entry.kind === "record");
  }

  entries(block: Block): Entry[] {
    const entries = this.read(block);
    for (const entry of entries) if (entry.kind === "block" && entry.id === BLOCK_INFO) this.read(entry);
    return entries;
  }

  private read(block: Block): Entry[] {
    this.position = block.start;
    this.end = block.end;
    const entries: Entry[] = [];
    const own = [...(this.shared.get(block.id) ?? [])];
    let defined = own;
    for (let id = this.fixed(block.idWidth); id !== Builtin.end; id = this.fixed(block.idWidth)) {
      if (id === Builtin.block) entries.push(this.skipBlock());
      else if (id === Builtin.abbreviation) {
        if (defined.push(this.abbreviation()) > MOST_FIELDS && defined !== own)
          throw damaged("too many abbreviations");
      } else {
        const record =
          id === Builtin.record
            ? this.plainRecord()
            : this.packedRecord(entryOf(own, id - Builtin.count, "abbreviation"));
        if (block.id === BLOCK_INFO && record.code === SET_BLOCK_ID)
          this.shared.set(record.next(), (defined = []));
        entries.push(record);
      }
    }
    return entries;
  }

  private skipBlock(): Block {
    const id = this.vbr(8);
    const idWidth = this.vbr(4);
    if (idWidth > WORD_BITS) throw damaged("a block's header is malformed");
    this.align();
    const bits = this.fixed(WORD_BITS) * WORD_BITS;
    const start = this.position;
    this.position += this.available(bits);
    return { kind: "block", id, idWidth, start, end: this.position };
  }

  private abbreviation(): Field[] {
    const count = this.vbr(5);
    if (count === 0 || count > MOST_FIELDS) throw damaged("an abbreviation is malformed");
    return Array.from({ length: count }, () => {
      if (this.fixed(1)) return { encoding: Encoding.literal, value: this.vbr(8) };
      const encoding = this.fixed(3);
      if (encoding !== Encoding.fixed && encoding !== Encoding.vbr) return { encoding, value: 0 };
      const value = this.vbr(5);
      if (value > WORD_BITS) throw damaged("an abbreviation is malformed");
      return { encoding: value === 0 ? Encoding.literal : encoding, value };
    });
  }

  private plainRecord(): BitRecord {
    const record = new BitRecord();
    record.code = this.vbr(6);
    for (let left = this.available(this.vbr(6)); left > 0; left--) record.operands.push(this.vbr(6, record));
    return record;
  }

  private packedRecord(fields: readonly Field[]): BitRecord {
    const record = new BitRecord();
    record.code = this.scalar(fields[0], record);
    for (let index = 1; index < fields.length; index++) {
      const field = fields[index];
      if (field.encoding === Encoding.array) {
        const element = entryOf(fields, ++index, "field");
        if (element.encoding === Encoding.literal) throw damaged("an array's elements have no width");
        for (let left = this.available(this.vbr(6)); left > 0; left--)
          record.operands.push(this.scalar(element, record));
      } else if (field.encoding === Encoding.blob) record.blob = this.blob();
      else record.operands.push(this.scalar(field, record));
    }
    return record;
  }

  private scalar({ encoding, value }: Field, record: BitRecord): number {
    if (encoding === Encoding.fixed) return this.fixed(value);
    if (encoding === Encoding.vbr) return this.vbr(value, record);
    if (encoding === Encoding.literal) return value;
    if (encoding === Encoding.char6) return CHAR6.charCodeAt(this.fixed(6));
    throw damaged("an abbreviation is malformed");
  }

  private blob(): Uint8Array {
    const length = this.vbr(6);
    this.align();
    const start = this.position / 8;
    this.position += this.available(length * 8);
    this.align();
    return this.bytes.subarray(start, start + length);
  }

  /** The whole of the bytes as `count` numbers, which is how the lengths of metadata strings are stored. */
  numbers(count: number): number[] {
    this.end = this.bytes.length * 8;
    return Array.from({ length: this.available(count) }, () => this.vbr(6));
  }

  private available(bits: number): number {
    if (bits > this.end - this.position)
      throw damaged(`it is cut short, or a length is wrong, at byte ${Math.floor(this.position / 8)}`);
    return bits;
  }

  private align(): void {
    this.position = Math.ceil(this.position / WORD_BITS) * WORD_BITS;
  }

  private fixed(width: number): number {
    if (width > QUICK_BITS) return this.fixed(16) + this.fixed(width - 16) * 2 ** 16;
    const { bytes, position } = this;
    this.position += this.available(width);
    const at = position >>> 3;
    const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    return (word >>> (position & 7)) & ((1 << width) - 1);
  }

  /** A number in chunks whose top bit says that more follow. If it is too large to be exact, `record` is told its value. */
  private vbr(width: number, record?: BitRecord): number {
    let chunk = this.fixed(width);
    if (chunk >>> (width - 1) === 0) return chunk;
    const start = this.position - width;
    const more = 2 ** (width - 1);
    let value = chunk - more;
    for (let scale = more; chunk >= more; scale *= more) {
      if (scale > 2 ** 64) throw damaged("a number has over 64 bits");
      chunk = this.fixed(width);
      value += (chunk >= more ? chunk - more : chunk) * scale;
    }
    if (record && value > Number.MAX_SAFE_INTEGER)
      (record.exact ??= new Map()).set(record.operands.length, this.exactVbr(start, width));
    return value;
  }

  private exactVbr(start: number, width: number): bigint {
    const end = this.position;
    let value = 0n;
    this.position = start;
    for (let shift = 0n; this.position < end; shift += BigInt(width - 1))
      value |= BigInt.asUintN(width - 1, BigInt(this.fixed(width))) << shift;
    return value;
  }
}
