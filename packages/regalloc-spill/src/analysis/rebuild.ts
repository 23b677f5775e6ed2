import { mapBlocks, withInstructions, type Instruction, type MachineFunction } from "@wavesmith/mir-core";
import type { LiveInLister } from "./live-ins.ts";
import type { Steps } from "./steps.ts";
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
    return this.byStep.size === 0 ? undefined : this.byStep.get(step);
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
  listLiveIns?: LiveInLister,
): MachineFunction<Info> {
  return mapBlocks(fn, (given, index) => {
    const code = rebuildCode(given.instructions, steps, index, insertions, rewrite);
    const block = code ? withInstructions(given, code) : given;
    const liveIns = listLiveIns?.(index, block.liveIns) ?? block.liveIns;
    return liveIns === block.liveIns ? block : { ...block, liveIns };
  });
}

/** `undefined` if the run has nothing to do in the block. */
function rebuildCode(
  instructions: readonly Instruction[],
  steps: Steps,
  block: number,
  insertions: Insertions,
  rewrite: Rewrite,
): Instruction[] | undefined {
  const result: Instruction[] = [];
  let copied = 0;
  for (let step = steps.entry[block]; step <= steps.exit[block]; step++) {
    const inserted = insertions.before(step);
    if (inserted) {
      while (copied < steps.start(step)) result.push(instructions[copied++]);
      for (const each of inserted) result.push(each);
    }
    for (let at = steps.firstNote(step), end = steps.firstNote(step + 1); at < end; at++) {
      const note = steps.notes[at];
      if (note.endAccess === note.firstAccess) continue;
      while (copied < note.index) result.push(instructions[copied++]);
      const replacement = rewrite(instructions[copied++], note.firstAccess);
      if (replacement) result.push(replacement);
    }
  }
  if (copied === 0 && result.length === 0) return undefined;
  while (copied < instructions.length) result.push(instructions[copied++]);
  return result;
}
