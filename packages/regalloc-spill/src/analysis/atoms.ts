/**
 * Atoms: the pieces that values are followed in.
 *
 * A virtual register that is only ever used whole is one atom. Any other is cut into equal atoms,
 * each a plain register or less, so that every operand covers a whole number of them. Atoms are
 * numbered in order of first mention, so register numbers have no say in the result. Whole-wave
 * values are always cut, as they are spilled one register at a time.
 */
import type { MachineFunction } from "@wavesmith/mir-core";
import type { RegisterClass } from "@wavesmith/register-info";
import type { Note, Scan, Selection } from "./scan.ts";

/** A virtual register that is being allocated. */
export interface Value {
  readonly register: number;
  readonly class: RegisterClass;
  /** Its class's width, rounded up to the pool's granule. */
  readonly width: number;
  atomWidth: number;
  firstAtom: number;
}

export class Atoms {
  /** The width that all atoms are a multiple of. */
  readonly cellWidth: number;
  private readonly byRegister: (Value | undefined)[];
  private readonly owners: Value[] = [];

  constructor(
    fn: MachineFunction,
    { operands }: Scan,
    notes: readonly Note[],
    { pool: { bank, granule }, isWholeWave }: Selection,
  ) {
    const values: Value[] = [];
    this.byRegister = new Array<Value | undefined>(fn.virtualRegisters.length).fill(undefined);
    for (const note of notes) {
      for (let access = note.firstAccess; access < note.endAccess && !note.isDebug; access++) {
        const { register, part } = operands[access];
        let value = this.byRegister[register];
        if (!value) values.push((value = this.byRegister[register] = newValue(fn, register, granule)));
        if (isWholeWave) value.atomWidth = Math.min(value.atomWidth, bank.registerWidth);
        if (!part) continue;
        const cutsRegister = part.offset % bank.registerWidth !== 0 || part.width % bank.registerWidth !== 0;
        value.atomWidth = Math.min(value.atomWidth, cutsRegister ? granule : bank.registerWidth);
      }
    }

    this.cellWidth = bank.registerWidth;
    for (const value of values) {
      value.firstAtom = this.owners.length;
      for (let offset = 0; offset < value.width; offset += value.atomWidth) this.owners.push(value);
      this.cellWidth = Math.min(this.cellWidth, value.atomWidth);
    }
  }

  get count(): number {
    return this.owners.length;
  }

  /** The value of a virtual register, if this run allocates it and more than a debug instruction names it. */
  valueOfRegister(register: number): Value | undefined {
    return this.byRegister[register];
  }

  value(atom: number): Value {
    return this.owners[atom];
  }

  width(atom: number): number {
    return this.owners[atom].atomWidth;
  }

  /** Where the atom starts in its value. */
  offset(atom: number): number {
    const { firstAtom, atomWidth } = this.owners[atom];
    return (atom - firstAtom) * atomWidth;
  }
}

function newValue(fn: MachineFunction, register: number, granule: number): Value {
  const ofClass = fn.virtualRegisters[register]?.class;
  if (!ofClass) throw new Error(`%${register} has no class`);
  const width = Math.ceil(ofClass.width / granule) * granule;
  return { register, class: ofClass, width, atomWidth: width, firstAtom: 0 };
}

/** The atom that holds the unit at this offset of a value. */
export function atomAt(value: Value, offset: number): number {
  return value.firstAtom + Math.floor(offset / value.atomWidth);
}

/** One past the last atom of a value. */
export function endAtom(value: Value): number {
  return value.firstAtom + value.width / value.atomWidth;
}
