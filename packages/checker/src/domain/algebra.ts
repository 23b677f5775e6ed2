/**
 * The few laws that the checker knows: enough to follow lane masks and frame addresses through the
 * rewrites that a back end makes. Everything else is a function that is known only by its name.
 *
 * A register's contents are a list of values, one for each *subrange*: a word, or less in a function
 * that uses parts of words. Logic works subrange by subrange and arithmetic on whole words.
 */
import { UNIT_BITS } from "@wavesmith/register-info";
import type { ValueTable } from "./value-table.ts";
import type { ProgramPoint, Value } from "./value.ts";

/** A word as `base * scale + rest + offset`, where `base` is the start of a frame. */
export interface Sum {
  readonly base: Value | undefined;
  readonly scale: bigint;
  readonly rest: Value | undefined;
  readonly offset: bigint;
}

/** The operations whose results are exactly one word wide. */
const WORDS = ["sum", "plus", "times", "shifted", "choose"];

export class Algebra {
  /** The instruction that new values are credited to. */
  point: ProgramPoint | undefined;
  readonly zero: Value;
  /** A subrange with every bit set. */
  readonly ones: Value;
  readonly subrangeBits: number;
  readonly subrangesPerWord: number;
  readonly #wordBits: number;
  readonly #indices: (Value | undefined)[] = [];

  constructor(
    readonly table: ValueTable,
    subrangeWidth: number,
    wordWidth: number,
  ) {
    this.subrangeBits = subrangeWidth * UNIT_BITS;
    this.subrangesPerWord = wordWidth / subrangeWidth;
    this.#wordBits = wordWidth * UNIT_BITS;
    this.zero = table.constant(0n);
    this.ones = table.constant(BigInt.asUintN(this.subrangeBits, -1n));
  }

  derived(name: string, inputs: readonly Value[]): Value {
    return this.table.derived(name, inputs, this.point);
  }

  /** The low `count` subranges of a value. */
  split(value: Value, count: number): readonly Value[] {
    if (value.is("concat") && value.inputs.length === count) return value.inputs;
    if (count === 1 && value.kind !== "constant") return [value];
    const subranges: Value[] = [];
    for (let index = 0; index < count; index++) {
      subranges.push(
        value.kind === "constant"
          ? this.#subrange(value.number >> BigInt(index * this.subrangeBits))
          : this.derived("subrange", [value, (this.#indices[index] ??= this.table.constant(BigInt(index)))]),
      );
    }
    return subranges;
  }

  /** The word that these subranges make up. */
  word(subranges: readonly Value[]): Value {
    if (subranges.length === 1) return subranges[0];
    if (subranges.every(({ kind }) => kind === "constant")) {
      return this.table.constant(
        subranges.reduceRight((high, low) => (high << BigInt(this.subrangeBits)) | low.number, 0n),
      );
    }
    const whole = subranges[0].inputs[0];
    const isInPlace = (subrange: Value, index: number): boolean =>
      subrange.is("subrange") && subrange.inputs[0] === whole && subrange.inputs[1] === this.#indices[index];
    return subranges.every(isInPlace) && WORDS.some((name) => whole.is(name))
      ? whole
      : this.derived("concat", subranges);
  }

  not(value: Value): Value {
    if (value.kind === "constant") return this.#subrange(~value.number);
    return value.is("not") ? value.inputs[0] : this.#logic("not", [value]);
  }

  and(a: Value, b: Value): Value {
    if (a.kind === "constant" && b.kind === "constant") return this.#subrange(a.number & b.number);
    if (a === this.zero || b === this.ones || a === b || isWithin(a, b)) return a;
    return b === this.zero || a === this.ones || isWithin(b, a) ? b : this.#logic("and", ordered(a, b));
  }

  or(a: Value, b: Value): Value {
    if (a.kind === "constant" && b.kind === "constant") return this.#subrange(a.number | b.number);
    if (a === this.ones || b === this.zero || a === b) return a;
    return b === this.ones || a === this.zero ? b : this.#logic("or", ordered(a, b));
  }

  xor(a: Value, b: Value): Value {
    if (a === b) return this.zero;
    if (a.kind === "constant" && b.kind === "constant") return this.#subrange(a.number ^ b.number);
    return this.#simpleXor(a, b) ?? this.#simpleXor(b, a) ?? this.#logic("xor", ordered(a, b));
  }

  #simpleXor(a: Value, b: Value): Value | undefined {
    if (b === this.zero) return a;
    if (b === this.ones) return this.not(a);
    const index = a.is("or") || a.is("xor") ? a.inputs.indexOf(b) : -1;
    if (index < 0) return undefined;
    const other = a.inputs[1 - index];
    return a.is("xor") ? other : this.and(other, this.not(b));
  }

  asSum(value: Value): Sum {
    if (value.kind === "constant")
      return { base: undefined, scale: 0n, rest: undefined, offset: value.number };
    if (!value.is("sum")) return { base: undefined, scale: 0n, rest: value, offset: 0n };
    const [base, scale, rest, offset] = value.inputs;
    return {
      base: base === this.zero ? undefined : base,
      scale: scale.number,
      rest: rest === this.zero ? undefined : rest,
      offset: offset.number,
    };
  }

  sum({ base, scale, rest, offset }: Sum): Value {
    const constant = this.table.constant(BigInt.asUintN(this.#wordBits, offset));
    if (!base && !rest) return constant;
    if (!base && rest && constant === this.zero) return rest;
    return this.derived("sum", [base ?? this.zero, this.table.constant(scale), rest ?? this.zero, constant]);
  }

  /** An offset as a signed number. */
  signed(offset: bigint): number {
    return Number(BigInt.asIntN(this.#wordBits, offset));
  }

  add(a: Value, b: Value): Value {
    if (a === this.zero || b === this.zero) return a === this.zero ? b : a;
    const left = this.asSum(a);
    const right = this.asSum(b);
    if (left.base && right.base) return this.derived("plus", ordered(a, b));
    const { base, scale } = left.base ? left : right;
    const rest = left.rest && right.rest ? this.derived("plus", ordered(left.rest, right.rest)) : undefined;
    return this.sum({
      base,
      scale,
      rest: rest ?? left.rest ?? right.rest,
      offset: left.offset + right.offset,
    });
  }

  /** Like the shift below, this takes it that an address within the frame does not overflow. */
  multiply(a: Value, b: Value): Value {
    const [value, factor] = a.kind === "constant" ? [b, a] : [a, b];
    const { base, scale, rest, offset } = this.asSum(value);
    if (factor.kind !== "constant" || rest) return this.derived("times", ordered(a, b));
    return this.sum({ base, scale: scale * factor.number, rest, offset: offset * factor.number });
  }

  shiftRight(value: Value, amount: Value): Value {
    const { base, scale, rest, offset } = this.asSum(value);
    const bits = amount.number;
    const flag = rest && base && this.asFlag(rest);
    const divides = (number: bigint): boolean => number % (1n << bits) === 0n;
    const isExact = amount.kind === "constant" && bits < this.#wordBits && divides(scale);
    if (!isExact || (rest && !(flag && divides(flag.ifSet)))) return this.derived("shifted", [value, amount]);
    return this.sum({
      base,
      scale: scale >> bits,
      rest: flag && this.choose(flag.flag, this.table.constant(flag.ifSet >> bits), this.zero),
      offset: (base ? BigInt(this.signed(offset)) : offset) >> bits,
    });
  }

  choose(flag: Value, ifSet: Value, ifClear: Value): Value {
    return this.derived("choose", [flag, ifSet, ifClear]);
  }

  /** Code that must keep a flag while it computes puts it in a word that is a constant or else 0. */
  asFlag(word: Value): { flag: Value; ifSet: bigint } | undefined {
    if (!word.is("choose")) return undefined;
    const [flag, ifSet, ifClear] = word.inputs;
    const isKept = ifSet.kind === "constant" && ifSet !== this.zero && ifClear === this.zero;
    return isKept ? { flag, ifSet: ifSet.number } : undefined;
  }

  /** A frame address under a mask that aligns it, or that takes a flag out of its lowest bit. */
  andAddress(address: Value, mask: bigint): Value | undefined {
    const { base, scale, rest, offset } = this.asSum(address);
    if (!base || scale <= 0n) return undefined;
    const alignment = BigInt(-this.signed(mask));
    if (rest) {
      if (this.asFlag(rest)?.ifSet !== 1n || offset % 2n !== 0n || alignmentOf(base) % 2n !== 0n)
        return undefined;
      return mask === 1n
        ? rest
        : alignment === 2n
          ? this.sum({ base, scale, rest: undefined, offset })
          : undefined;
    }
    if (
      alignment < scale ||
      (alignment & (alignment - 1n)) !== 0n ||
      alignment % scale !== 0n ||
      offset % scale !== 0n
    )
      return undefined;
    // Multiples of the alignment may be added before the rounding or after it.
    const within = offset % alignment;
    const aligned = this.alignedBase(base, within / scale, alignment / scale);
    return this.sum({ base: aligned, scale, rest, offset: offset - within });
  }

  /** A frame address with bits set that its alignment leaves clear. */
  orAddress(address: Value, bits: bigint): Value | undefined {
    const { base, scale, rest, offset } = this.asSum(address);
    if (!base || rest || scale !== 1n || bits >= alignmentOf(base) || (offset & bits) !== 0n)
      return undefined;
    return this.sum({ base, scale, rest, offset: offset + bits });
  }

  /** The start of a frame that is `base + offset`, rounded down to a multiple of `alignment`. */
  alignedBase(base: Value, offset: bigint, alignment: bigint): Value {
    return this.derived("aligned", [base, this.table.constant(offset), this.table.constant(alignment)]);
  }

  /** `subranges` as a frame address, without making a word of what cannot be one. */
  frameAddress(subranges: readonly Value[]): Value | undefined {
    if (subranges.length !== this.subrangesPerWord) return undefined;
    const [first] = subranges;
    const whole = first.is("subrange") ? first.inputs[0] : first;
    return whole.is("sum") && whole.inputs[0] !== this.zero && this.word(subranges) === whole
      ? whole
      : undefined;
  }

  #subrange(number: bigint): Value {
    return this.table.constant(BigInt.asUintN(this.subrangeBits, number));
  }

  #logic(name: string, inputs: readonly Value[]): Value {
    const value = this.derived(name, inputs);
    for (const { maskPositions } of inputs) value.maskPositions |= maskPositions;
    return value;
  }
}

function ordered(a: Value, b: Value): Value[] {
  return a.id <= b.id ? [a, b] : [b, a];
}

/** Whether `inner` has only bits that `outer` has, by the way that it was made. */
function isWithin(inner: Value, outer: Value): boolean {
  return inner.is("and") && inner.inputs.includes(outer);
}

function alignmentOf(base: Value): bigint {
  return base.is("aligned") ? base.inputs[2].number : base.number;
}
