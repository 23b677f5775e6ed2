import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { VirtualOperand } from "@wavesmith/mir-core";

/** A number for each atom of each register. An atom is a dword, or half of one if the function has halves. */
export class Atoms {
  readonly count: number;
  /** For each register, its first atom; and at the end, the count. */
  private readonly firsts: Int32Array;

  constructor(
    { virtualRegisters }: AmdgpuFunction,
    /** In units. */
    readonly width: number,
  ) {
    this.firsts = new Int32Array(virtualRegisters.length + 1);
    let count = 0;
    for (let register = 0; register < virtualRegisters.length; register++) {
      count += Math.ceil((virtualRegisters[register]?.class?.width ?? 0) / this.width);
      this.firsts[register + 1] = count;
    }
    this.count = count;
  }

  ownerOf(atom: number): number {
    let low = 0;
    for (let high = this.firsts.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.firsts[middle + 1] > atom) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  firstOf(register: number): number {
    return this.firsts[register];
  }

  endOf(register: number): number {
    return this.firsts[register + 1];
  }

  first({ register, part }: VirtualOperand): number {
    return part ? this.firsts[register] + ((part.offset / this.width) | 0) : this.firsts[register];
  }

  end({ register, part }: VirtualOperand): number {
    if (!part) return this.firsts[register + 1];
    return this.firsts[register] + (((part.offset + part.width) / this.width) | 0);
  }
}
