import { invalid, type CompileError } from "@wavesmith/diagnostics";
import { locate } from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { supplyOf } from "../analysis/pressure.ts";
import { readPosition, writePosition } from "../analysis/steps.ts";
import type { Board } from "./board.ts";

/** The error for a step whose own operands do not fit in the pool. */
export function shortage({ problem: { view, fixed }, pool }: Board, step: number): CompileError {
  const { fn, steps, events, atoms } = view;
  const before = new Set<number>();
  const after = new Set<number>();
  for (let event = events.first[step]; event < events.first[step + 1]; event++) {
    const kind = events.kinds[event];
    if (kind === EventKind.Write) after.add(events.atoms[event]);
    if (kind === EventKind.Read || (kind === EventKind.Write && events.has(event, AccessFlag.Early))) {
      before.add(events.atoms[event]);
    }
  }
  const supply = supplyOf(view, pool, fixed);
  const size = pool.order.length;
  const needAt = (position: number, operands: Set<number>): number => {
    const width = [...operands].reduce((sum, atom) => sum + atoms.width(atom), 0);
    return size + Math.ceil((width - supply[position]) / pool.bank.registerWidth);
  };
  const need = Math.max(needAt(readPosition(step), before), needAt(writePosition(step), after));

  const notes = steps.notes.slice(steps.firstNote(step), steps.firstNote(step + 1));
  const culprit = notes.find((note) => !note.isDebug && note.endAccess > note.firstAccess)?.instruction;
  const needs = `${culprit?.opcode ?? "an instruction"} in ${fn.name} needs ${need} ${pool.bank.name} registers at once`;
  const has = `the budget leaves ${size}`;
  return invalid({
    message:
      need > size
        ? `${needs}, but ${has}`
        : `${needs}; ${has}, but not in the places that its operands allow`,
    location: locate(fn, culprit),
    hint: "raise the function's register budget",
  });
}
