/**
 * LLVM's bitstream container: nested blocks of records, which abbreviations pack. A block is read one level at a time,
 * and its inner blocks are passed over by their length. Every count is checked against the bits that are left before
 * anything is allocated for it.
 */
import type { CompileError } from "@wavesmith/diagnostics";
import { damaged, entryOf } from "./errors.ts";

const Builtin = { end: 0, block: 1, abbreviation: 2, record: 3, count: 4 } as const;
const Encoding = { literal: 0, fixed: 1, vbr: 2, array: 3, char6: 4, blob: 5 } as const;
const CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const CHAR6_MASK = 63;
const BLOCK_INFO = 0;
const SET_BLOCK_ID = 1;
const WORD_BITS = 32;
/** The most bits that one unaligned read of four bytes holds. */
const QUICK_BITS = 24;
const EXACT_BITS = 53;
const LARGEST_SCALE = 2 ** 64;
const MOST_FIELDS = 64;
const NO_BYTES: Uint8Array = new Uint8Array();

/** How an operand is stored. Most are one chunk under `limit`, and then their value is `base` plus that chunk. A VBR's larger chunk has more after it. */
interface Field {
  readonly encoding: number;
  /** Of a chunk, in bits. */
  readonly width: number;
  readonly mask: number;
  readonly limit: number;
  /** A literal's value. */
  readonly base: number;
}

function fieldOf(encoding: number, width: number, base = 0): Field {
  const isQuick = width <= QUICK_BITS && encoding !== Encoding.char6;
  const limit = isQuick ? 1 << (encoding === Encoding.vbr ? width - 1 : width) : 0;
  return { encoding, width, mask: isQuick ? (1 << width) - 1 : 0, limit, base };
}

/** A record's code, its operands, and then an array or a blob. */
interface Abbreviation {
  readonly code: Field;
  readonly scalars: readonly Field[];
  /** The one field of an array's elements. */
  readonly elements: readonly Field[] | undefined;
  readonly hasBlob: boolean;
}

const VBR6 = fieldOf(Encoding.vbr, 6);
const UNABBREVIATED: Abbreviation = { code: VBR6, scalars: [], elements: [VBR6], hasBlob: false };

/** By id, the abbreviations that every block starts with. */
type SharedAbbreviations = Map<number, (Abbreviation | undefined)[]>;

export interface Block {
  readonly id: number;
  readonly idWidth: number;
  /** In bits. */
  readonly start: number;
  readonly end: number;
  /** Those of the last `BLOCKINFO` before it. Zig writes that after some of the blocks whose ids it names. */
  shared: SharedAbbreviations | undefined;
}

/** A record, and a cursor over its operands. */
export class BitRecord {
  code = 0;
  /** The first `count` are its own. They are rounded above 2^53, where `exact` has the value. */
  readonly operands: number[] = [];
  count = 0;
  exact: Map<number, bigint> | undefined = undefined;
  blob = NO_BYTES;
  position = 0;

  get left(): number {
    return this.count - this.position;
  }

  next(): number {
    if (this.position >= this.count) throw damaged(`a record of code ${this.code} is too short`);
    return this.operands[this.position++];
  }

  /** Older writers leave out the last operands, which are then zero. */
  optional(): number {
    return this.position < this.count ? this.operands[this.position++] : 0;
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

  /** The same, for a number that is known to be small. */
  nextSmallSigned(): number {
    const value = this.next();
    return value & 1 ? -(value >>> 1) : value >>> 1;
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

export interface Contents {
  readonly records: BitRecord[];
  readonly blocks: Block[];
}

/** Is given what a block holds, in order. */
export interface Visitor {
  add(record: BitRecord): void;
  enter?(block: Block): void;
}

export class Bitstream {
  private position = 0;
  private end = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** The blocks after the magic number. What follows them is padding. */
  topLevel(): Block[] {
    const blocks: Block[] = [];
    this.position = WORD_BITS;
    this.end = this.bytes.length * 8;
    while (this.position < this.end && this.fixed(2) === Builtin.block) blocks.push(this.skipBlock());
    return blocks;
  }

  read(block: Block): Contents {
    const records: BitRecord[] = [];
    const blocks: Block[] = [];
    this.scan(block, { add: (record) => records.push(record), enter: (inner) => blocks.push(inner) });
    return { records, blocks };
  }

  /** Faster than `read`, since one object stands for each record in turn. */
  walk(block: Block, visitor: Visitor): void {
    this.scan(block, visitor, new BitRecord());
  }

  /** The records of all the blocks that have this id. */
  records(blocks: readonly Block[], id: number): BitRecord[] {
    const records: BitRecord[] = [];
    for (const block of blocks)
      if (block.id === id) this.scan(block, { add: (record) => records.push(record) });
    return records;
  }

  private scan(block: Block, visitor: Visitor, reused?: BitRecord): void {
    this.position = block.start;
    this.end = block.end;
    let { shared } = block;
    const own = shared?.get(block.id)?.slice() ?? [];
    let defined = own;
    for (let id = this.fixed(block.idWidth); id !== Builtin.end; id = this.fixed(block.idWidth)) {
      if (id >= Builtin.record) {
        const record = reused ?? new BitRecord();
        this.readRecord(
          record,
          id === Builtin.record ? UNABBREVIATED : entryOf(own, id - Builtin.count, "abbreviation"),
        );
        if (block.id === BLOCK_INFO && record.code === SET_BLOCK_ID)
          shared?.set(record.next(), (defined = []));
        visitor.add(record);
      } else if (id === Builtin.block) {
        const inner = this.skipBlock();
        const isInfo = inner.id === BLOCK_INFO && block.id !== BLOCK_INFO;
        if (isInfo) shared = new Map();
        inner.shared = shared;
        if (isInfo) this.read(inner);
        else visitor.enter?.(inner);
        this.position = inner.end;
        this.end = block.end;
      } else if (defined.push(this.abbreviation()) > MOST_FIELDS && defined !== own)
        throw damaged("too many abbreviations");
    }
  }

  private skipBlock(): Block {
    const id = this.vbr(8);
    const idWidth = this.vbr(4);
    if (idWidth > WORD_BITS) throw damaged("a block's header is malformed");
    this.align();
    const bits = this.fixed(WORD_BITS) * WORD_BITS;
    const start = this.position;
    this.position += this.available(bits);
    return { id, idWidth, start, end: this.position, shared: undefined };
  }

  /** Gives nothing for one that no record could have. Zig defines such, and never uses them. */
  private abbreviation(): Abbreviation | undefined {
    const count = this.vbr(5);
    if (count > MOST_FIELDS) throw damaged("an abbreviation is malformed");
    const scalars: Field[] = [];
    while (scalars.length < count) scalars.push(this.field());
    const elements = scalars.at(-2)?.encoding === Encoding.array ? scalars.splice(-2).slice(1) : undefined;
    const hasBlob = scalars.at(-1)?.encoding === Encoding.blob;
    if (hasBlob) scalars.pop();
    const isMisplaced = ({ encoding }: Field): boolean =>
      encoding === Encoding.array || encoding === Encoding.blob;
    if (scalars.length === 0 || scalars.some(isMisplaced) || elements?.[0].width === 0) return undefined;
    return { code: scalars[0], scalars: scalars.slice(1), elements, hasBlob };
  }

  private field(): Field {
    if (this.fixed(1)) return fieldOf(Encoding.literal, 0, this.vbr(8));
    const encoding = this.fixed(3);
    if (encoding === Encoding.char6) return fieldOf(encoding, 6);
    if (encoding === Encoding.array || encoding === Encoding.blob) return fieldOf(encoding, 0);
    const width = encoding === Encoding.fixed || encoding === Encoding.vbr ? this.vbr(5) : Infinity;
    if (width > WORD_BITS) throw damaged("an abbreviation is malformed");
    return fieldOf(width === 0 ? Encoding.literal : encoding, width);
  }

  private readRecord(record: BitRecord, { code, scalars, elements, hasBlob }: Abbreviation): void {
    record.count = record.position = 0;
    record.exact = undefined;
    record.code = code.width === 0 ? code.base : this.scalar(code, record);
    if (scalars.length > 0) this.readOperands(record, scalars, scalars.length);
    if (elements) this.readOperands(record, elements, this.available(this.vbr(6)));
    if (hasBlob) record.blob = this.blob();
  }

  /** Nearly all of a file passes through this loop, mostly before the engine has optimized it, so it avoids calls. */
  private readOperands(record: BitRecord, fields: readonly Field[], count: number): void {
    const { bytes } = this;
    const { operands } = record;
    const first = record.count;
    const step = fields.length > 1 ? 1 : 0;
    let { position } = this;
    for (let index = 0; index < count; index++) {
      const field = fields[index * step];
      const at = position >>> 3;
      const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
      const bits = word >> (position & 7);
      const { width, mask, limit } = field;
      const chunk = bits & mask;
      if (chunk < limit) {
        operands[first + index] = field.base + chunk;
        position += width;
      } else if (2 * width <= QUICK_BITS && ((bits >> width) & mask) < limit) {
        operands[first + index] = chunk + (((bits >> width) & mask) - 1) * limit;
        position += 2 * width;
      } else if (field.encoding === Encoding.char6) {
        operands[first + index] = CHAR6.charCodeAt(bits & CHAR6_MASK);
        position += width;
      } else {
        this.position = position;
        record.count = first + index;
        operands[first + index] = this.scalar(field, record);
        position = this.position;
      }
    }
    record.count = first + count;
    this.position = position;
    if (position > this.end) throw this.cutShort();
  }

  private scalar({ encoding, width }: Field, record: BitRecord): number {
    if (encoding === Encoding.vbr) return this.vbr(width, record);
    return encoding === Encoding.char6 ? CHAR6.charCodeAt(this.fixed(width)) : this.fixed(width);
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
    const record = new BitRecord();
    this.readOperands(record, [VBR6], this.available(count));
    return record.operands;
  }

  private available(bits: number): number {
    if (bits > this.end - this.position) throw this.cutShort();
    return bits;
  }

  private cutShort(): CompileError {
    return damaged(`it is cut short, or a length is wrong, at byte ${Math.floor(this.position / 8)}`);
  }

  private align(): void {
    this.position = Math.ceil(this.position / WORD_BITS) * WORD_BITS;
  }

  private fixed(width: number): number {
    if (width > QUICK_BITS) return this.fixed(16) + this.fixed(width - 16) * 2 ** 16;
    const { bytes, position } = this;
    if (position + width > this.end) throw this.cutShort();
    this.position = position + width;
    const at = position >>> 3;
    const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    return (word >> (position & 7)) & ((1 << width) - 1);
  }

  /** A number in chunks whose top bit says that more follow. If it is too large to be exact, `record` is told its value. */
  private vbr(width: number, record?: BitRecord): number {
    let chunk = this.fixed(width);
    if (chunk >>> (width - 1) === 0) return chunk;
    const start = this.position - width;
    const more = (1 << (width - 1)) >>> 0;
    let value = chunk - more;
    for (let scale = more; chunk >= more; scale *= more) {
      if (scale > LARGEST_SCALE) throw damaged("a number has over 64 bits");
      chunk = this.fixed(width);
      value += (chunk >= more ? chunk - more : chunk) * scale;
    }
    if (record && value > Number.MAX_SAFE_INTEGER)
      (record.exact ??= new Map()).set(record.count, this.exactVbr(start, width));
    return value;
  }

  private exactVbr(start: number, width: number): bigint {
    const end = this.position;
    const more = 2 ** (width - 1);
    let value = 0n;
    this.position = start;
    for (let shift = 0; this.position < end;) {
      let part = 0;
      let bits = 0;
      for (; bits + width <= EXACT_BITS && this.position < end; bits += width - 1)
        part += (this.fixed(width) % more) * 2 ** bits;
      value |= BigInt(part) << BigInt(shift);
      shift += bits;
    }
    return value;
  }
}
