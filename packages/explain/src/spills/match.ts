/**
 * Pairs allocated instructions with those that they were before allocation.
 *
 * Allocation keeps the order of a block. It adds and drops only copies, spill code and constants. So
 * where a block has as many instructions of one kind after as before, they pair up in order. The rest stay unpaired.
 */
import { InstructionFlag, isDebug, type Instruction, type MachineFunction } from "@wavesmith/mir-core";

/** For an allocated instruction, the original. */
export type Matches = ReadonlyMap<Instruction, Instruction>;

const FRAME_CODE = InstructionFlag.FrameSetup | InstructionFlag.FrameDestroy;

/** `sharesLines` says that both come from one text, so that an instruction's line tells it from its like. */
export function matchInstructions(
  original: MachineFunction,
  allocated: MachineFunction,
  sharesLines: boolean,
): Matches {
  const before = byKind(original, sharesLines);
  const matches = new Map<Instruction, Instruction>();
  for (const [kind, instructions] of byKind(allocated, sharesLines)) {
    const originals = before.get(kind);
    if (originals?.length === instructions.length)
      instructions.forEach((each, at) => matches.set(each, originals[at]));
  }
  return matches;
}

/** Code that has been given its waits has been scheduled again too, and would pair up wrongly. */
export function keepsOrder(original: MachineFunction, allocated: MachineFunction): boolean {
  const waitsIn = ({ blocks }: MachineFunction): number =>
    blocks.reduce(
      (sum, { instructions }) =>
        sum + instructions.filter(({ opcode }) => opcode.startsWith("S_WAIT")).length,
      0,
    );
  return waitsIn(allocated) <= waitsIn(original);
}

function byKind({ blocks }: MachineFunction, withLines: boolean): Map<string, Instruction[]> {
  const kinds = new Map<string, Instruction[]>();
  for (const { id, instructions } of blocks) {
    for (const each of instructions) {
      const touchesStack = each.memory.some(({ pointer }) => pointer?.kind === "stack");
      if (isDebug(each) || each.opcode === "COPY" || each.flags & FRAME_CODE || (touchesStack && !withLines))
        continue;
      const kind = `${id} ${each.opcode} ${withLines ? each.line : ""}`;
      const same = kinds.get(kind);
      if (same) same.push(each);
      else kinds.set(kind, [each]);
    }
  }
  return kinds;
}
