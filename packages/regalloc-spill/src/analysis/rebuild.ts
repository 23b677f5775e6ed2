import { mapBlocks, withInstructions, type Instruction, type MachineFunction } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import type { LiveInLister } from "./live-ins.ts";
import type { SlotIndexes } from "./slot-indexes.ts";
import type { View } from "./view.ts";

/** Code to insert before slot indexes. What goes before the same one keeps the order in which it was added. */
export class Insertions {
  private readonly bySlotIndex = new Map<number, Instruction[]>();

  addBefore(slotIndex: number, instruction: Instruction): void {
    const list = this.bySlotIndex.get(slotIndex);
    if (list) list.push(instruction);
    else this.bySlotIndex.set(slotIndex, [instruction]);
  }

  before(slotIndex: number): readonly Instruction[] | undefined {
    return this.bySlotIndex.size === 0 ? undefined : this.bySlotIndex.get(slotIndex);
  }
}

/**
 * Gives an instruction's replacement, or `undefined` to drop it. It is called only for those that
 * have accesses, with the number of the first.
 */
export type Rewrite = (instruction: Instruction, firstAccess: number) => Instruction | undefined;

/** The viewed function, with code inserted, its recorded instructions rewritten, and more registers live in. */
export function rebuild<Info>(
  fn: MachineFunction<Info>,
  { indexes }: View,
  insertions: Insertions,
  rewrite: Rewrite,
  listLiveIns?: LiveInLister,
): MachineFunction<Info> {
  return mapBlocks(fn, (given, index) => {
    const code = rebuildCode(given.instructions, indexes, index, insertions, rewrite);
    const block = code ? withInstructions(given, code) : given;
    const liveIns = listLiveIns?.(index, block.liveIns) ?? block.liveIns;
    return liveIns === block.liveIns ? block : changeBlock(block, { liveIns });
  });
}

/** `undefined` if the run has nothing to do in the block. */
function rebuildCode(
  instructions: readonly Instruction[],
  indexes: SlotIndexes,
  block: number,
  insertions: Insertions,
  rewrite: Rewrite,
): Instruction[] | undefined {
  const result: Instruction[] = [];
  let copied = 0;
  for (let slotIndex = indexes.entry[block]; slotIndex <= indexes.exit[block]; slotIndex++) {
    const inserted = insertions.before(slotIndex);
    if (inserted) {
      while (copied < indexes.start(slotIndex)) result.push(instructions[copied++]);
      for (const each of inserted) result.push(each);
    }
    for (let at = indexes.firstRecord(slotIndex), end = indexes.firstRecord(slotIndex + 1); at < end; at++) {
      const record = indexes.records[at];
      if (record.endAccess === record.firstAccess) continue;
      while (copied < record.index) result.push(instructions[copied++]);
      const replacement = rewrite(instructions[copied++], record.firstAccess);
      if (replacement) result.push(replacement);
    }
  }
  if (copied === 0 && result.length === 0) return undefined;
  while (copied < instructions.length) result.push(instructions[copied++]);
  return result;
}
