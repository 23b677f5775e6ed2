/** Where each web would like to be: wherever that makes a copy vanish, or where its register asks to go. */
import type { Operand } from "@wavesmith/mir-core";
import type { RegisterBank } from "@wavesmith/register-info";
import type { View } from "../analysis/view.ts";
import type { Web, Webs } from "../analysis/webs.ts";

/** The wish for the base `partner's base + shift`, or for the base `shift` if there is no partner. */
export interface Hint {
  readonly partner: Web | undefined;
  readonly shift: number;
  readonly weight: number;
}

/** A register's own preference saves at most a longer encoding, so it yields to any copy. */
const PREFERENCE_WEIGHT = 0.25;

/** For each web that has hints, its hints, the heaviest first. */
export function findHints(
  { fn, indexes, events }: View,
  webs: Webs,
  bank: RegisterBank,
): (Hint[] | undefined)[] {
  const hints = new Array<Hint[] | undefined>(webs.all.length).fill(undefined);
  const add = (web: Web, hint: Hint): void => void (hints[web.index] ??= []).push(hint);
  const offsetOf = (access: number): number => events.operands[access].part?.offset ?? 0;
  const addFixed = (access: number, other: Operand, weight: number): void => {
    const web = webs.ofAccess[access];
    if (!web || other.kind !== "physical" || other.register.bank !== bank) return;
    add(web, { partner: undefined, shift: other.register.unit - offsetOf(access), weight });
  };

  for (let slotIndex = 0; slotIndex < indexes.count; slotIndex++) {
    const access = events.firstAccess[slotIndex];
    if (access === events.firstAccess[slotIndex + 1] || events.isWeightless(access)) continue;
    const copy = indexes.soleInstruction(slotIndex);
    if (copy?.opcode !== "COPY") continue;
    const [destination, source] = copy.operands;
    const weight = indexes.weightOf(slotIndex) * events.subrangeCount(access);
    if (destination !== events.operands[access]) addFixed(access, destination, weight);
    else if (source !== events.operands[access + 1]) addFixed(access, source, weight);
    else {
      const to = webs.ofAccess[access];
      const from = webs.ofAccess[access + 1];
      if (!to || !from || to === from) continue;
      const shift = offsetOf(access + 1) - offsetOf(access);
      add(to, { partner: from, shift, weight });
      add(from, { partner: to, shift: 0 - shift, weight });
    }
  }

  for (const web of webs.all) {
    const preferred = fn.virtualRegisters[web.value.register]?.preferred;
    if (typeof preferred === "object" && preferred.bank === bank) {
      add(web, { partner: undefined, shift: preferred.unit, weight: PREFERENCE_WEIGHT });
    }
    hints[web.index]?.sort((a, b) => b.weight - a.weight);
  }
  return hints;
}
