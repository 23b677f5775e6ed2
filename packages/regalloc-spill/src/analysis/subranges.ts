/**
 * How a run's values are cut into subranges.
 *
 * A virtual register that is only ever used whole is one subrange. Any other is cut into equal subranges,
 * each a plain register or less, so that every operand covers a whole number of them. Subranges are
 * numbered in order of first mention, so register numbers have no say in the result. Whole-wave
 * values are always cut, as they are spilled one register at a time.
 */
import type { MachineFunction } from "@wavesmith/mir-core";
import { Subranges } from "@wavesmith/mir-core/internal";
import type { RegisterClass } from "@wavesmith/register-info";
import type { InstructionRecord, Scan, Selection } from "./scan.ts";

/** A virtual register that is being allocated. */
export interface Value {
  readonly register: number;
  readonly class: RegisterClass;
  /** Its class's width, rounded up to the pool's granule. */
  readonly width: number;
  subrangeWidth: number;
}

export class ValueSubranges extends Subranges {
  /** By subrange. */
  private readonly values: Value[] = [];

  /** `values` are numbered in their order. */
  constructor(fn: MachineFunction, values: readonly Value[], cellWidth: number) {
    super(fn, cellWidth);
    for (const value of values) {
      this.add(value.register, value.width, value.subrangeWidth);
      while (this.values.length < this.count) this.values.push(value);
    }
  }

  /** The value of a virtual register, if this run allocates it and more than a debug instruction names it. */
  valueOfRegister(register: number): Value | undefined {
    return this.has(register) ? this.values[this.firstOf(register)] : undefined;
  }

  value(subrange: number): Value {
    return this.values[subrange];
  }
}

export function cutValues(
  fn: MachineFunction,
  { operands }: Scan,
  records: readonly InstructionRecord[],
  { pool: { bank, granule }, isWholeWave }: Selection,
): ValueSubranges {
  const values: Value[] = [];
  const byRegister = new Array<Value | undefined>(fn.virtualRegisters.length).fill(undefined);
  for (const record of records) {
    for (let access = record.firstAccess; access < record.endAccess && !record.isDebug; access++) {
      const { register, part } = operands[access];
      let value = byRegister[register];
      if (!value) values.push((value = byRegister[register] = newValue(fn, register, granule)));
      if (isWholeWave) value.subrangeWidth = Math.min(value.subrangeWidth, bank.registerWidth);
      if (!part) continue;
      const cutsRegister = part.offset % bank.registerWidth !== 0 || part.width % bank.registerWidth !== 0;
      value.subrangeWidth = Math.min(value.subrangeWidth, cutsRegister ? granule : bank.registerWidth);
    }
  }
  const cellWidth = values.reduce((least, each) => Math.min(least, each.subrangeWidth), bank.registerWidth);
  return new ValueSubranges(fn, values, cellWidth);
}

function newValue(fn: MachineFunction, register: number, granule: number): Value {
  const ofClass = fn.virtualRegisters[register]?.class;
  if (!ofClass) throw new Error(`%${register} has no class`);
  const width = Math.ceil(ofClass.width / granule) * granule;
  return { register, class: ofClass, width, subrangeWidth: width };
}
