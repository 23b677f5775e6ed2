/** The dwords that instructions read and write, as plain numbers, for code that is timed many times over. */
import { endDword, firstDword } from "@wavesmith/amdgpu-machine";
import { RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";

/** The entries of a footprint before its dwords: where its reads end, and where its writes end. */
export const READS_END = 0;
export const WRITES_END = 1;
export const FIRST_READ = 2;

/** A footprint is known by its place in `entries`. Its writes follow its reads. */
export class Footprints {
  readonly entries: number[] = [];
  private end = 0;

  add({ operands }: Instruction): number {
    const { entries } = this;
    const footprint = this.end;
    let end = footprint + FIRST_READ;
    entries[footprint + READS_END] = 0;
    entries[footprint + WRITES_END] = 0;
    // One walk takes the reads, and finds how far the next need go for the writes.
    let afterResults = 0;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "physical") continue;
      if (operand.flags & RegisterFlag.Def) afterResults = at + 1;
      else end = this.list(operand.register, end);
    }
    entries[footprint + READS_END] = end;
    for (let at = 0; at < afterResults; at++) {
      const operand = operands[at];
      if (operand.kind === "physical" && operand.flags & RegisterFlag.Def)
        end = this.list(operand.register, end);
    }
    entries[footprint + WRITES_END] = this.end = end;
    return footprint;
  }

  /** Gives the room of all footprints so far to those that follow. */
  clear(): void {
    this.end = 0;
  }

  private list(register: PhysicalRegister, start: number): number {
    let at = start;
    for (let dword = firstDword(register), end = endDword(register); dword < end; dword++)
      this.entries[at++] = dword;
    return at;
  }
}
