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
  return Array.from({ length }, (_, offset) => `${prefix}${first + offset}`).join("_") + suffix;
}

export class RegisterNumbering {
  readonly #series: readonly Series[];
  readonly #lone = new Map<number, RegisterFacts>();
  readonly #loneNumbers = new Map<string, number>();

  constructor({ series, lone }: PackedRegisters) {
    this.#series = series.map((packed) => new Series(packed));
    for (const each of lone) {
      this.#lone.set(each[1], { name: each[0], unit: each[2], width: each[3] });
      this.#loneNumbers.set(each[0], each[1]);
    }
  }

  facts(number: number): RegisterFacts | undefined {
    return this.#lone.get(number) ?? this.#series.find((each) => each.hasNumber(number))?.facts(number);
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
    for (const series of this.#series) {
      const number = series.numberAt(unit, width);
      if (number !== NONE) return number;
    }
    for (const [number, facts] of this.#lone) if (facts.unit === unit && facts.width === width) return number;
    return NONE;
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
  readonly #width: number;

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
      this.#width,
    ] = packed;
  }

  hasNumber(number: number): boolean {
    return this.#numberOfMember(number - this.#firstNumber) !== NONE;
  }

  numberFrom(prefix: string, firstIndex: number, length: number): number {
    return prefix === this.#prefix && length === this.#length
      ? this.#numberOfMember(firstIndex / this.#step)
      : NONE;
  }

  numberAt(unit: number, width: number): number {
    return width === this.#width ? this.#numberOfMember((unit - this.#firstUnit) / this.#unitStep) : NONE;
  }

  facts(number: number): RegisterFacts {
    const member = number - this.#firstNumber;
    return {
      name: seriesName(this.#prefix, this.#suffix, member * this.#step, this.#length),
      unit: this.#firstUnit + member * this.#unitStep,
      width: this.#width,
    };
  }

  #numberOfMember(member: number): number {
    return Number.isInteger(member) && member >= 0 && member < this.#count
      ? this.#firstNumber + member
      : NONE;
  }
}
