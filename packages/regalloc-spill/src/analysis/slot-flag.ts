import type { VirtualRegister } from "@wavesmith/mir-core";
import type { RegisterBank } from "@wavesmith/register-info";

export const SLOT_FLAG = "SPILL_SLOT";

/** Whether the register stands for a slot that has yet to be placed, for a value of the bank if one is given. */
export function isSpillSlot(register: VirtualRegister | undefined, bank?: RegisterBank): boolean {
  if (!register || register.flags.length === 0) return false;
  return register.flags[0] === SLOT_FLAG && (!bank || register.flags[1] === bank.name);
}
