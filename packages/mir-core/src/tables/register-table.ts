/** A target's registers, parts, classes and masks, each decoded and interned when first asked for. */
import {
  RegisterSet,
  type Part,
  type PhysicalRegister,
  type RegisterBank,
  type RegisterClass,
  type RegisterInfo,
} from "@wavesmith/register-info";
import type { RegisterMask } from "../model/operand.ts";
import { Dictionary } from "./dictionary.ts";
import { forEachInRuns, NONE, readRow, runBoundaries, type PackedRegisters } from "./format.ts";
import { RegisterNumbering } from "./register-series.ts";

/** More units than any register or part has, so that a place and a width make one key. */
const WIDTH_LIMIT = 1 << 10;

function placeKey(start: number, width: number): number {
  return start * WIDTH_LIMIT + width;
}

class NumberedRegister implements PhysicalRegister {
  constructor(
    readonly name: string,
    readonly bank: RegisterBank,
    readonly unit: number,
    readonly width: number,
    readonly number: number,
  ) {
    Object.freeze(this);
  }
}

class NumberedClass implements RegisterClass {
  readonly #runs: readonly number[];
  readonly #table: RegisterTable;
  #members: Uint8Array | undefined;

  constructor(
    readonly name: string,
    readonly width: number,
    readonly banks: readonly RegisterBank[],
    readonly allocatable: boolean,
    runs: readonly number[],
    table: RegisterTable,
  ) {
    this.#runs = runs;
    this.#table = table;
    Object.freeze(this);
  }

  has(register: PhysicalRegister): boolean {
    return (
      register instanceof NumberedRegister && (this.#members ?? this.#listMembers())[register.number] === 1
    );
  }

  boundaryMembers(): PhysicalRegister[] {
    return runBoundaries(this.#runs).flatMap((number) => this.#table.registerNumbered(number) ?? []);
  }

  #listMembers(): Uint8Array {
    const members = new Uint8Array(this.#table.numberCount);
    forEachInRuns(this.#runs, (number) => (members[number] = 1));
    return (this.#members = members);
  }
}

/** `RegisterInfo` over packed tables. */
export class RegisterTable implements RegisterInfo {
  readonly banks: readonly RegisterBank[];
  readonly unitCount: number;
  /** One more than the highest of LLVM's register numbers. */
  readonly numberCount: number;
  readonly #packed: PackedRegisters;
  readonly #numbering: RegisterNumbering;
  readonly #partNames: Dictionary;
  readonly #classNames: Dictionary;
  readonly #byNumber = new Map<number, NumberedRegister>();
  readonly #byName = new Map<string, PhysicalRegister>();
  /** `null` where it is known that no register sits. */
  readonly #byPlace = new Map<number, PhysicalRegister | null>();
  readonly #parts = new Map<string, Part>();
  readonly #partsByPlace = new Map<number, Part | null>();
  readonly #classes = new Map<string, RegisterClass>();
  readonly #masks = new Map<string, RegisterMask>();
  #partPlaces: readonly number[] | undefined;

  constructor(packed: PackedRegisters) {
    this.banks = packed.banks.map((bank) => Object.freeze({ ...bank }));
    this.unitCount = this.banks.reduce((sum, bank) => sum + bank.unitCount, 0);
    this.numberCount = packed.numberCount;
    this.#packed = packed;
    this.#numbering = new RegisterNumbering(packed);
    this.#partNames = new Dictionary(packed.parts);
    this.#classNames = new Dictionary(packed.classes);
  }

  register(name: string): PhysicalRegister | undefined {
    let register = this.#byName.get(name);
    if (register) return register;
    register = this.registerNumbered(this.#numbering.numberNamed(name));
    if (register) this.#byName.set(register.name, register);
    return register;
  }

  registerAt(unit: number, width: number): PhysicalRegister | undefined {
    const key = placeKey(unit, width);
    let register = this.#byPlace.get(key);
    if (register === undefined) {
      register = this.registerNumbered(this.#numbering.numberAt(unit, width)) ?? null;
      this.#byPlace.set(key, register);
    }
    return register?.width === width ? register : undefined;
  }

  /** The register with this place in LLVM's enumeration. */
  registerNumbered(number: number): PhysicalRegister | undefined {
    let register = this.#byNumber.get(number);
    if (register) return register;
    const facts = this.#numbering.facts(number);
    const bank = facts && this.banks.findLast(({ firstUnit }) => firstUnit <= facts.unit);
    if (!facts || !bank) return undefined;
    register = new NumberedRegister(facts.name, bank, facts.unit, facts.width, number);
    this.#byNumber.set(number, register);
    return register;
  }

  /** A register's place in LLVM's enumeration, which orders the lists that llc prints. */
  numberOf(register: PhysicalRegister): number {
    return register instanceof NumberedRegister ? register.number : NONE;
  }

  part(name: string): Part | undefined {
    return this.#parts.get(name) ?? this.#partNumbered(this.#partNames.indexOf(name));
  }

  partAt(offset: number, width: number): Part | undefined {
    const key = placeKey(offset, width);
    let part = this.#partsByPlace.get(key);
    if (part === undefined) {
      const places = this.#places();
      const at = places.findIndex(
        (each, index) => index % 2 === 0 && each === offset && places[index + 1] === width,
      );
      part = this.#partNumbered(at < 0 ? NONE : at / 2) ?? null;
      this.#partsByPlace.set(key, part);
    }
    return part ?? undefined;
  }

  #places(): readonly number[] {
    return (this.#partPlaces ??= readRow(this.#packed.partPlaces));
  }

  #partNumbered(index: number): Part | undefined {
    if (index === NONE) return undefined;
    const name = this.#partNames.name(index);
    let part = this.#parts.get(name);
    if (!part) {
      const places = this.#places();
      part = Object.freeze({ name, offset: places[2 * index], width: places[2 * index + 1] });
      this.#parts.set(name, part);
    }
    return part;
  }

  registerClass(name: string): RegisterClass | undefined {
    return this.#classes.get(name) ?? this.classNumbered(this.#classNames.indexOf(name));
  }

  /** The class with this place in the packed dictionary. */
  classNumbered(index: number): RegisterClass | undefined {
    if (index === NONE) return undefined;
    const name = this.#classNames.name(index);
    let found = this.#classes.get(name);
    if (!found) {
      const [width, allocatable, bankBits, ...runs] = this.#classNames.row(index);
      const banks = this.banks.filter((_, bank) => bankBits & (1 << bank));
      found = new NumberedClass(name, width, banks, allocatable === 1, runs, this);
      this.#classes.set(name, found);
    }
    return found;
  }

  registerMask(name: string): RegisterMask | undefined {
    let mask = this.#masks.get(name);
    if (mask) return mask;
    const runs = Object.hasOwn(this.#packed.masks, name) ? this.#packed.masks[name] : undefined;
    if (runs === undefined) return undefined;
    const preserved = new RegisterSet(this.unitCount);
    forEachInRuns(readRow(runs), (unit) => {
      preserved.addUnit(unit);
    });
    mask = Object.freeze({ name, preserved });
    this.#masks.set(name, mask);
    return mask;
  }
}
