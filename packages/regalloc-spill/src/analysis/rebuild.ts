import {
  mapBlocks,
  withInstructions,
  type Block,
  type Instruction,
  type LiveIn,
  type MachineFunction,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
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

/** The viewed function, with code inserted, its noted instructions rewritten, and more registers live in. */
export function rebuild<Info>(
  fn: MachineFunction<Info>,
  { steps }: View,
  insertions: Insertions,
  rewrite: Rewrite,
  liveIns?: (block: number) => PhysicalRegister[],
): MachineFunction<Info> {
  return mapBlocks(fn, (block, blockIndex) => {
    const { instructions } = block;
    const result: Instruction[] = [];
    let copied = 0;
    const copyUpTo = (end: number): void => {
      while (copied < end) result.push(instructions[copied++]);
    };
    for (let step = steps.entry[blockIndex]; step <= steps.exit[blockIndex]; step++) {
      const inserted = insertions.before(step);
      if (inserted) {
        copyUpTo(steps.start(step));
        for (const each of inserted) result.push(each);
      }
      for (let at = steps.firstNote(step), end = steps.firstNote(step + 1); at < end; at++) {
        const note = steps.notes[at];
        if (note.endAccess === note.firstAccess) continue;
        if (copied < note.index) copyUpTo(note.index);
        const replacement = rewrite(instructions[copied++], note.firstAccess);
        if (replacement) result.push(replacement);
      }
    }
    copyUpTo(instructions.length);
    return withLiveIns(withInstructions(block, result), liveIns?.(blockIndex) ?? []);
  });
}

const entries = new WeakMap<PhysicalRegister, LiveIn>();

function withLiveIns(block: Block, registers: readonly PhysicalRegister[]): Block {
  if (registers.length === 0) return block;
  const liveIns = block.liveIns.slice();
  for (const register of registers) {
    let entry = entries.get(register);
    if (!entry) entries.set(register, (entry = { register, partMask: undefined }));
    liveIns.push(entry);
  }
  return { ...block, liveIns };
}
