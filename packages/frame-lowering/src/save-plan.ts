/** Which registers a prologue must save, and the slots that hold them. */
import type { MachineFunction, StackObject } from "@wavesmith/mir-core";
import type { PhysicalRegister, ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { Usage } from "./usage.ts";

/**
 * Those candidates that the caller expects back and that the function or one of its calls
 * overwrites. A function that never leaves owes its caller nothing.
 */
export function registersToSave(
  candidates: readonly PhysicalRegister[],
  preserved: ReadonlyRegisterSet,
  usage: Pick<Usage, "written" | "clobberedByCalls" | "exits">,
): PhysicalRegister[] {
  if (usage.exits.length === 0) return [];
  const lost = usage.written.clone().addAll(usage.clobberedByCalls).retainAll(preserved);
  return lost.words.some(Boolean) ? candidates.filter((register) => lost.hasAny(register)) : [];
}

/** Makes spill slots whose ids no object of a function has. */
export class SlotMaker {
  private nextId: number;

  constructor({ stack }: Pick<MachineFunction, "stack">) {
    this.nextId = stack.reduce((next, { id }) => Math.max(next, id + 1), 0);
  }

  /** A new slot. Name `calleeSavedRegister` if the slot holds just that register's entry value. */
  make(size: number, alignment: number, calleeSavedRegister?: PhysicalRegister): StackObject {
    const id = this.nextId++;
    return { id, type: "spill-slot", offset: 0, size, alignment, stackId: "default", calleeSavedRegister };
  }
}
