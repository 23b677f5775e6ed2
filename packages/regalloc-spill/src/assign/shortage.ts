import { unsupported, type CompileError } from "@wavesmith/diagnostics";
import { locate } from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { limitOf } from "../analysis/pressure.ts";
import { readPosition, writePosition } from "../analysis/slot-indexes.ts";
import type { Assignment } from "./assignment.ts";

/** The error for an instruction whose own operands do not fit in the pool. */
export function shortage({ problem: { view, fixed }, pool }: Assignment, slotIndex: number): CompileError {
  const { fn, indexes, events, subranges } = view;
  const before = new Set<number>();
  const after = new Set<number>();
  for (let event = events.first[slotIndex]; event < events.first[slotIndex + 1]; event++) {
    const kind = events.kinds[event];
    if (kind === EventKind.Write) after.add(events.subranges[event]);
    if (kind === EventKind.Read || (kind === EventKind.Write && events.has(event, AccessFlag.Early))) {
      before.add(events.subranges[event]);
    }
  }
  const limit = limitOf(view, pool, fixed);
  const size = pool.order.length;
  const needAt = (position: number, operands: Set<number>): number => {
    const width = [...operands].reduce((sum, subrange) => sum + subranges.width(subrange), 0);
    return size + Math.ceil((width - limit[position]) / pool.bank.registerWidth);
  };
  const need = Math.max(needAt(readPosition(slotIndex), before), needAt(writePosition(slotIndex), after));

  const records = indexes.records.slice(indexes.firstRecord(slotIndex), indexes.firstRecord(slotIndex + 1));
  const culprit = records.find(
    (record) => !record.isDebug && record.endAccess > record.firstAccess,
  )?.instruction;
  const needs = `${culprit?.opcode ?? "an instruction"} in ${fn.name} needs ${need} ${pool.bank.name} registers at once`;
  const has = `the budget leaves ${size}`;
  return unsupported({
    message:
      need > size
        ? `${needs}, but ${has}`
        : `${needs}; ${has}, but not in the places that its operands allow`,
    location: locate(fn, culprit),
    hint: "raise the function's register budget",
  });
}
