/** Converts between the name, the units and LLVM's number of a register, without listing every register. */
import { NONE, type PackedRegisters, type RegisterSeries } from "./format.ts";

/** What a number stands for. */
export interface RegisterFacts {
  readonly name: string;
  readonly unit: number;
  readonly width: number;
}

const FIRST_INDEX = /^([a-z]+)(\d+)/;

export function seriesName(prefix: string, suffix: string, first: number, length: number): string {
  const members: string[] = [];
  for (let index = first; index < first + length; index++) members.push(prefix + String(index));
  return members.join("_") + suffix;
}

export class RegisterNumbering {
  readonly #series: readonly Series[];
  /** Registers tend to be asked for in runs. */
  #lastSeries: Series | undefined;
  readonly #lone = new Map<number, RegisterFacts>();
  readonly #loneNumbers = new Map<string, number>();
  readonly #lonesAt = new Map<number, number[]>();
  readonly #byWidth = new Map<number, readonly Series[]>();

  constructor({ series, lone }: PackedRegisters) {
    this.#series = series.map((packed) => new Series(packed));
    for (const each of lone) {
      this.#lone.set(each[1], { name: each[0], unit: each[2], width: each[3] });
      this.#loneNumbers.set(each[0], each[1]);
      this.#lonesAt.set(each[2], (this.#lonesAt.get(each[2]) ?? []).concat(each[1]));
    }
  }

  facts(number: number): RegisterFacts | undefined {
    const lone = this.#lone.get(number);
    if (lone) return lone;
    if (!this.#lastSeries?.hasNumber(number))
      this.#lastSeries = this.#series.find((each) => each.hasNumber(number));
    return this.#lastSeries?.facts(number);
  }

  numberNamed(name: string): number {
    const lone = this.#loneNumbers.get(name);
    if (lone !== undefined) return lone;
    const match = FIRST_INDEX.exec(name);
    if (!match) return NONE;
    const length = name.split(new RegExp(`_${match[1]}\\d`)).length;
    for (const series of this.#series) {
      const number = series.numberFrom(match[1], Number(match[2]), length);
      if (number !== NONE && series.facts(number).name === name) return number;
    }
    return NONE;
  }

  numberAt(unit: number, width: number): number {
    for (const series of this.#seriesOfWidth(width)) {
      const number = series.numberAt(unit);
      if (number !== NONE) return number;
    }
    return this.#lonesAt.get(unit)?.find((number) => this.#lone.get(number)?.width === width) ?? NONE;
  }

  #seriesOfWidth(width: number): readonly Series[] {
    let found = this.#byWidth.get(width);
    if (!found) this.#byWidth.set(width, (found = this.#series.filter((each) => each.width === width)));
    return found;
  }
}

class Series {
  readonly #prefix: string;
  readonly #suffix: string;
  readonly #length: number;
  readonly #step: number;
  readonly #count: number;
  readonly #firstNumber: number;
  readonly #firstUnit: number;
  readonly #unitStep: number;
  readonly width: number;

  constructor(packed: RegisterSeries) {
    [
      this.#prefix,
      this.#suffix,
      this.#length,
      this.#step,
      this.#count,
      this.#firstNumber,
      this.#firstUnit,
      this.#unitStep,
      this.width,
    ] = packed;
  }

  hasNumber(number: number): boolean {
    return number >= this.#firstNumber && number < this.#firstNumber + this.#count;
  }

  numberFrom(prefix: string, firstIndex: number, length: number): number {
    return prefix === this.#prefix && length === this.#length
      ? this.#numberOfMember(firstIndex / this.#step)
      : NONE;
  }

  numberAt(unit: number): number {
    return this.#numberOfMember((unit - this.#firstUnit) / this.#unitStep);
  }

  facts(number: number): RegisterFacts {
    const member = number - this.#firstNumber;
    return {
      name: seriesName(this.#prefix, this.#suffix, member * this.#step, this.#length),
      unit: this.#firstUnit + member * this.#unitStep,
      width: this.width,
    };
  }

  #numberOfMember(member: number): number {
    // A quotient is a float to V8, and one such register would make every register's unit a float.
    return Number.isInteger(member) && member >= 0 && member < this.#count
      ? (this.#firstNumber + member) | 0
      : NONE;
  }
}
