/**
 * The few laws that the checker knows: enough to follow lane masks and frame addresses through the
 * rewrites that a back end makes. Everything else is a function that is known only by its name.
 *
 * A register's contents are a list of values, one for each *grain*: a word, or less in a function
 * that uses parts of words. Logic works grain by grain and arithmetic on whole words.
 */
import { UNIT_BITS } from "@wavesmith/register-info";
import type { ValueTable } from "./value-table.ts";
import type { Site, Value } from "./value.ts";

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
  site: Site | undefined;
  readonly zero: Value;
  /** A grain with every bit set. */
  readonly ones: Value;
  readonly grainBits: number;
  readonly grainsPerWord: number;
  readonly #wordBits: number;
  readonly #indices: (Value | undefined)[] = [];

  constructor(
    readonly table: ValueTable,
    grainWidth: number,
    wordWidth: number,
  ) {
    this.grainBits = grainWidth * UNIT_BITS;
    this.grainsPerWord = wordWidth / grainWidth;
    this.#wordBits = wordWidth * UNIT_BITS;
    this.zero = table.constant(0n);
    this.ones = table.constant(BigInt.asUintN(this.grainBits, -1n));
  }

  derived(name: string, inputs: readonly Value[]): Value {
    return this.table.derived(name, inputs, this.site);
  }

  /** The low `count` grains of a value. */
  split(value: Value, count: number): readonly Value[] {
    if (value.is("concat") && value.inputs.length === count) return value.inputs;
    if (count === 1 && value.kind !== "constant") return [value];
    const grains: Value[] = [];
    for (let index = 0; index < count; index++) {
      grains.push(
        value.kind === "constant"
          ? this.#grain(value.number >> BigInt(index * this.grainBits))
          : this.derived("grain", [value, (this.#indices[index] ??= this.table.constant(BigInt(index)))]),
      );
    }
    return grains;
  }

  /** The word that these grains make up. */
  word(grains: readonly Value[]): Value {
    if (grains.length === 1) return grains[0];
    if (grains.every(({ kind }) => kind === "constant")) {
      return this.table.constant(
        grains.reduceRight((high, low) => (high << BigInt(this.grainBits)) | low.number, 0n),
      );
    }
    const whole = grains[0].inputs[0];
    const isInPlace = (grain: Value, index: number): boolean =>
      grain.is("grain") && grain.inputs[0] === whole && grain.inputs[1] === this.#indices[index];
    return grains.every(isInPlace) && WORDS.some((name) => whole.is(name))
      ? whole
      : this.derived("concat", grains);
  }

  not(value: Value): Value {
    if (value.kind === "constant") return this.#grain(~value.number);
    return value.is("not") ? value.inputs[0] : this.#logic("not", [value]);
  }

  and(a: Value, b: Value): Value {
    if (a.kind === "constant" && b.kind === "constant") return this.#grain(a.number & b.number);
    if (a === this.zero || b === this.ones || a === b || isWithin(a, b)) return a;
    return b === this.zero || a === this.ones || isWithin(b, a) ? b : this.#logic("and", ordered(a, b));
  }

  or(a: Value, b: Value): Value {
    if (a.kind === "constant" && b.kind === "constant") return this.#grain(a.number | b.number);
    if (a === this.ones || b === this.zero || a === b) return a;
    return b === this.ones || a === this.zero ? b : this.#logic("or", ordered(a, b));
  }

  xor(a: Value, b: Value): Value {
    if (a === b) return this.zero;
    if (a.kind === "constant" && b.kind === "constant") return this.#grain(a.number ^ b.number);
    return this.#simpleXor(a, b) ?? this.#simpleXor(b, a) ?? this.#logic("xor", ordered(a, b));
  }

  #simpleXor(a: Value, b: Value): Value | undefined {
    if (b === this.zero) return a;
    if (b === this.ones) return this.not(a);
    const place = a.is("or") || a.is("xor") ? a.inputs.indexOf(b) : -1;
    if (place < 0) return undefined;
    const other = a.inputs[1 - place];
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
    const step = BigInt(-this.signed(mask));
    if (rest) {
      if (this.asFlag(rest)?.ifSet !== 1n || offset % 2n !== 0n || alignmentOf(base) % 2n !== 0n)
        return undefined;
      return mask === 1n
        ? rest
        : step === 2n
          ? this.sum({ base, scale, rest: undefined, offset })
          : undefined;
    }
    if (step < scale || (step & (step - 1n)) !== 0n || step % scale !== 0n || offset % scale !== 0n)
      return undefined;
    // Whole steps may be taken before the rounding or after it.
    const within = offset % step;
    const aligned = this.alignedBase(base, within / scale, step / scale);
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

  /** `grains` as a frame address, without making a word of what cannot be one. */
  frameAddress(grains: readonly Value[]): Value | undefined {
    if (grains.length !== this.grainsPerWord) return undefined;
    const [first] = grains;
    const whole = first.is("grain") ? first.inputs[0] : first;
    return whole.is("sum") && whole.inputs[0] !== this.zero && this.word(grains) === whole
      ? whole
      : undefined;
  }

  #grain(number: bigint): Value {
    return this.table.constant(BigInt.asUintN(this.grainBits, number));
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
