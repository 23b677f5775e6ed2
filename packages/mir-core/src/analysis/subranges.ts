/**
 * Subranges: the pieces in which virtual registers are followed. Each register is cut into pieces of
 * one width, and all the pieces are numbered from 0, in the order in which their registers were added.
 * Widths and offsets are in register units.
 */
import type { MachineFunction } from "../model/function.ts";
import type { VirtualOperand } from "../model/operand.ts";

export class Subranges {
  /** By subrange: its register. */
  private readonly owners: number[] = [];
  // By register: its first subrange, one past its last, and the width of each.
  private readonly firsts: Int32Array;
  private readonly ends: Int32Array;
  private readonly widths: Uint16Array;

  constructor(
    { virtualRegisters: { length } }: MachineFunction,
    /** A width that divides that of every subrange. */
    readonly cellWidth: number,
  ) {
    this.firsts = new Int32Array(length);
    this.ends = new Int32Array(length);
    this.widths = new Uint16Array(length);
  }

  /** Every register of a function, in rising order, cut to one width. One without a class is a single subrange. */
  static ofAll(fn: MachineFunction, width: number): Subranges {
    const subranges = new Subranges(fn, width);
    const { virtualRegisters } = fn;
    for (let register = 0; register < virtualRegisters.length; register++) {
      const each = virtualRegisters[register];
      if (each) subranges.add(register, each.class?.width ?? width, width);
    }
    return subranges;
  }

  get count(): number {
    return this.owners.length;
  }

  add(register: number, registerWidth: number, subrangeWidth: number): void {
    const { owners } = this;
    this.firsts[register] = owners.length;
    for (let offset = 0; offset < registerWidth; offset += subrangeWidth) owners.push(register);
    this.ends[register] = owners.length;
    this.widths[register] = subrangeWidth;
  }

  has(register: number): boolean {
    return this.ends[register] > 0;
  }

  /** Forgets every register, in time that follows their number and not the function's size. */
  clear(): void {
    for (const register of this.owners) this.firsts[register] = this.ends[register] = 0;
    this.owners.length = 0;
  }

  registerOf(subrange: number): number {
    return this.owners[subrange];
  }

  width(subrange: number): number {
    return this.widths[this.owners[subrange]];
  }

  /** Where the subrange starts in its register. */
  offset(subrange: number): number {
    const register = this.owners[subrange];
    return (subrange - this.firsts[register]) * this.widths[register];
  }

  /** The subrange that holds the unit at this offset of a register. */
  at(register: number, offset: number): number {
    return this.firsts[register] + ((offset / this.widths[register]) | 0);
  }

  firstOf(register: number): number {
    return this.firsts[register];
  }

  endOf(register: number): number {
    return this.ends[register];
  }

  /** The first subrange that an operand touches. */
  first({ register, part }: VirtualOperand): number {
    return part ? this.at(register, part.offset) : this.firsts[register];
  }

  /** One past the last subrange that an operand touches. */
  end({ register, part }: VirtualOperand): number {
    const end = this.ends[register];
    return part ? Math.min(this.at(register, part.offset + part.width - 1) + 1, end) : end;
  }
}
