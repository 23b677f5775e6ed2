import { invalid, type CompileError } from "@wavesmith/diagnostics";
import { isDebug, locate } from "@wavesmith/mir-core";
import { AccessFlag, EventKind } from "../analysis/events.ts";
import { supplyOf } from "../analysis/pressure.ts";
import { readPosition, writePosition } from "../analysis/steps.ts";
import type { Board } from "./board.ts";

/** The error for a step whose own operands do not fit in the pool. */
export function shortage({ problem: { view, fixed }, pool }: Board, step: number): CompileError {
  const { fn, steps, events, atoms } = view;
  const before = new Set<number>();
  const after = new Set<number>();
  for (let event = events.first(step); event < events.first(step + 1); event++) {
    const kind = events.kind(event);
    if (kind === EventKind.Write) after.add(events.atom(event));
    if (kind === EventKind.Read || (kind === EventKind.Write && events.has(event, AccessFlag.Early))) {
      before.add(events.atom(event));
    }
  }
  const supply = supplyOf(view, pool, fixed);
  const size = pool.order.length;
  const needAt = (position: number, operands: Set<number>): number => {
    const width = [...operands].reduce((sum, atom) => sum + atoms.width(atom), 0);
    return size + Math.ceil((width - supply[position]) / pool.bank.registerWidth);
  };
  const need = Math.max(needAt(readPosition(step), before), needAt(writePosition(step), after));

  const instructions = steps.blockInstructions(step).slice(steps.start(step), steps.end(step));
  const culprit = instructions.find(
    (each) => !isDebug(each) && each.operands.some(({ kind }) => kind === "virtual"),
  );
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
