import { endUnit, type PhysicalRegister } from "./register.ts";

const WORD_SHIFT = 5;
const WORD_BITS = 1 << WORD_SHIFT;

/** The first unit of the word after this unit's. */
function nextWord(unit: number): number {
  return (unit | (WORD_BITS - 1)) + 1;
}

/** The bits of the units from this one up to `end`, as far as they lie in its word. */
function bitsFrom(unit: number, end: number): number {
  return (end - unit >= WORD_BITS ? ~0 : (1 << (end - unit)) - 1) << unit;
}

/** A set of register units that its holder may not change. */
export interface ReadonlyRegisterSet {
  readonly unitCount: number;
  hasUnit(unit: number): boolean;
  /** Whether every unit of the register is in the set. */
  hasAll(register: PhysicalRegister): boolean;
  /** Whether any unit of the register is in the set. */
  hasAny(register: PhysicalRegister): boolean;
  equals(other: ReadonlyRegisterSet): boolean;
  /** The units in the set, in rising order. */
  units(): number[];
  clone(): RegisterSet;
  /** The bits, 32 units to a word. For set operations only. */
  readonly words: Readonly<Int32Array>;
}

/** A set of register units. Adding a register adds everything that it covers. */
export class RegisterSet implements ReadonlyRegisterSet {
  readonly words: Int32Array;

  constructor(
    readonly unitCount: number,
    registers: Iterable<PhysicalRegister> = [],
  ) {
    this.words = new Int32Array(Math.ceil(unitCount / WORD_BITS));
    for (const register of registers) this.add(register);
  }

  hasUnit(unit: number): boolean {
    return (this.words[unit >> WORD_SHIFT] & (1 << unit)) !== 0;
  }

  addUnit(unit: number): void {
    this.words[unit >> WORD_SHIFT] |= 1 << unit;
  }

  hasAll(register: PhysicalRegister): boolean {
    for (let unit = register.unit; unit < endUnit(register); unit++) if (!this.hasUnit(unit)) return false;
    return true;
  }

  hasAny({ unit: first, width }: PhysicalRegister): boolean {
    for (let unit = first, end = first + width; unit < end; unit = nextWord(unit))
      if (this.words[unit >> WORD_SHIFT] & bitsFrom(unit, end)) return true;
    return false;
  }

  add({ unit, width }: PhysicalRegister): this {
    if (nextWord(unit) < unit + width) return this.addRange(unit, width);
    this.words[unit >> WORD_SHIFT] |= bitsFrom(unit, unit + width);
    return this;
  }

  /** Adds `count` units, from `first` on. */
  addRange(first: number, count: number): this {
    for (let unit = first, end = first + count; unit < end; unit = nextWord(unit)) {
      this.words[unit >> WORD_SHIFT] |= bitsFrom(unit, end);
    }
    return this;
  }

  delete(register: PhysicalRegister): this {
    for (let unit = register.unit, end = unit + register.width; unit < end; unit = nextWord(unit)) {
      this.words[unit >> WORD_SHIFT] &= ~bitsFrom(unit, end);
    }
    return this;
  }

  addAll({ words }: ReadonlyRegisterSet): this {
    for (let index = 0; index < words.length; index++) this.words[index] |= words[index];
    return this;
  }

  deleteAll({ words }: ReadonlyRegisterSet): this {
    for (let index = 0; index < words.length; index++) this.words[index] &= ~words[index];
    return this;
  }

  /** Keeps only what is also in the other set. */
  retainAll({ words }: ReadonlyRegisterSet): this {
    for (let index = 0; index < words.length; index++) this.words[index] &= words[index];
    return this;
  }

  equals({ words }: ReadonlyRegisterSet): boolean {
    return this.words.every((word, index) => word === words[index]);
  }

  units(): number[] {
    const units: number[] = [];
    for (let index = 0; index < this.words.length; index++) {
      for (let rest = this.words[index]; rest !== 0; rest &= rest - 1) {
        units.push(index * WORD_BITS + (WORD_BITS - 1 - Math.clz32(rest & -rest)));
      }
    }
    return units;
  }

  clone(): RegisterSet {
    const copy = new RegisterSet(this.unitCount);
    copy.words.set(this.words);
    return copy;
  }
}
