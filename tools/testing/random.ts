import { Dice } from "./dice.ts";

const WORDS = 2 ** 32;

/** Seeded test data. */
export class Random extends Dice {
  constructor(seed: number) {
    // Dice that start from 0 stay there.
    super(2 * seed + 1);
    this.word();
  }

  word(): number {
    return this.below(WORDS);
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  bits(count: number): bigint {
    let value = 0n;
    for (let made = 0; made < count; made += 32) value = (value << 32n) | BigInt(this.word());
    return BigInt.asUintN(count, value);
  }

  /** Small magnitudes are as likely as large ones. */
  anyMagnitude(bits: number): bigint {
    return this.bits(this.between(1, bits));
  }

  words(length: number, limit = WORDS): Uint32Array {
    return Uint32Array.from({ length }, () => this.below(limit));
  }

  integers(length: number, magnitude = WORDS / 2): Int32Array {
    return Int32Array.from({ length }, () => this.between(-magnitude, magnitude - 1));
  }

  bytes(length: number): Uint8Array {
    return Uint8Array.from({ length }, () => this.word());
  }

  longs(length: number): BigUint64Array {
    return BigUint64Array.from({ length }, () => this.bits(64));
  }

  doubles(length: number, magnitude = 1): Float64Array {
    return Float64Array.from({ length }, () => (Number(this.bits(53)) / 2 ** 52 - 1) * magnitude);
  }

  floats(length: number, magnitude = 1): Float32Array {
    return Float32Array.from(this.doubles(length, magnitude));
  }
}
