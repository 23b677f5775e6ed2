import { mapBlocks, withInstructions, type Instruction, type MachineFunction } from "@wavesmith/mir-core";
import type { View } from "./view.ts";

/** Code to put in the gaps between steps. Within a gap it keeps the order in which it was added. */
export class Insertions {
  private readonly byStep = new Map<number, Instruction[]>();

  addBefore(step: number, instruction: Instruction): void {
    const list = this.byStep.get(step);
    if (list) list.push(instruction);
    else this.byStep.set(step, [instruction]);
  }

  before(step: number): readonly Instruction[] | undefined {
    return this.byStep.get(step);
  }
}

/**
 * Gives an instruction's replacement, or `undefined` to drop it. It is called only for those that
 * have accesses, with the number of the first.
 */
export type Rewrite = (instruction: Instruction, firstAccess: number) => Instruction | undefined;

/** The viewed function, with code inserted and its instructions rewritten. */
export function rebuild<Info>(
  fn: MachineFunction<Info>,
  { steps, events }: View,
  insertions: Insertions,
  rewrite: Rewrite,
): MachineFunction<Info> {
  return mapBlocks(fn, (block, blockIndex) => {
    const result: Instruction[] = [];
    for (let step = steps.entry[blockIndex]; step <= steps.exit[blockIndex]; step++) {
      for (const inserted of insertions.before(step) ?? []) result.push(inserted);
      let access = events.firstAccess(step);
      const endAccess = events.firstAccess(step + 1);
      for (let index = steps.start(step), end = steps.end(step); index < end; index++) {
        const original = block.instructions[index];
        const firstAccess = access;
        for (const operand of original.operands) {
          if (access < endAccess && operand === events.operands[access]) access++;
        }
        const replacement = access > firstAccess ? rewrite(original, firstAccess) : original;
        if (replacement) result.push(replacement);
      }
    }
    return withInstructions(block, result);
  });
}
