/**
 * The subranges that each instruction reads and writes, in one list. A walk over it is far quicker
 * than one over operands.
 */
import type { MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { RegisterFlag } from "../model/operand.ts";
import { isDebug, isDef, isPhi, readsValue } from "../model/query.ts";
import type { Subranges } from "./subranges.ts";

/**
 * Instructions are numbered through all the blocks. A debug instruction has a number, and no
 * accesses. A `PHI` has no reads.
 */
export class Accesses {
  /** For each instruction, the subranges that it reads and then those that it writes. */
  readonly subranges: number[] = [];
  /** Whether some operand is narrower than a subrange, in which case the list is left unfinished. */
  cutsSubrange = false;
  private readonly firstNumbers: Int32Array;
  /** For each instruction, where its reads and its writes start. */
  private readonly starts: Int32Array;
  private readonly plain: Uint8Array;

  /** If `only` is given, the other blocks are left out. */
  constructor(
    { blocks }: MachineFunction,
    private readonly numbering: Subranges,
    only?: ReadonlySet<number>,
  ) {
    const code = blocks.map(({ instructions }, block) => (only?.has(block) === false ? [] : instructions));
    const count = code.reduce((sum, { length }) => sum + length, 0);
    this.firstNumbers = new Int32Array(blocks.length);
    this.starts = new Int32Array(2 * count + 1);
    this.plain = new Uint8Array(count);
    let number = 0;
    for (let block = 0; block < code.length && !this.cutsSubrange; block++) {
      this.firstNumbers[block] = number;
      for (const each of code[block]) this.add(number++, each);
    }
  }

  numberOf(block: number, index: number): number {
    return this.firstNumbers[block] + index;
  }

  firstRead(number: number): number {
    return this.starts[2 * number];
  }

  firstWrite(number: number): number {
    return this.starts[2 * number + 1];
  }

  end(number: number): number {
    return this.starts[2 * number + 2];
  }

  /** Whether it writes only whole registers, has no `undef` operand, and is no debug instruction or `IMPLICIT_DEF`. */
  isPlain(number: number): boolean {
    return this.plain[number] === 1;
  }

  private add(number: number, instruction: Instruction): void {
    const { subranges, numbering } = this;
    const { operands } = instruction;
    const isCode = !isDebug(instruction);
    let isPlain = isCode && instruction.opcode !== "IMPLICIT_DEF";
    const hasReads = !isPhi(instruction);
    let defsEnd = 0;
    for (let at = 0, count = isCode ? operands.length : 0; at < count; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual") continue;
      const { part } = operand;
      if (part && part.width < numbering.cellWidth) this.cutsSubrange = true;
      if (hasReads && readsValue(operand)) {
        for (
          let subrange = numbering.first(operand), end = numbering.end(operand);
          subrange < end;
          subrange++
        )
          subranges.push(subrange);
      } else {
        if (isDef(operand)) defsEnd = at + 1;
        if (part || operand.flags & RegisterFlag.Undef) isPlain = false;
      }
    }
    this.starts[2 * number + 1] = subranges.length;
    for (let at = 0; at < defsEnd; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual" || !isDef(operand)) continue;
      for (let subrange = numbering.first(operand), end = numbering.end(operand); subrange < end; subrange++)
        subranges.push(subrange);
    }
    this.starts[2 * number + 2] = subranges.length;
    if (isPlain) this.plain[number] = 1;
  }
}
