/** The stores, copies and reloads that carry split webs between their uses. */
import {
  instruction,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { Insertions } from "../analysis/rebuild.ts";
import { slotIndexAt } from "../analysis/slot-indexes.ts";
import type { View } from "../analysis/view.ts";
import type { Web } from "../analysis/webs.ts";
import type { AllocationRequest } from "../contract.ts";
import type { SlotRegisters, Span } from "../slots/slot-registers.ts";
import { NO_ACCESS } from "../spill/plan.ts";
import { rematerializationOf } from "../spill/remat.ts";
import { mergeNeighbours, withoutRepeats, type Move } from "../spill/transfers.ts";
import type { Assignment, SplitInterval, UsePoint } from "./assignment.ts";
import { effectsAt } from "./split.ts";

const USE = 0;
const DEF = RegisterFlag.Def;

export function registerAt({ fn }: View, unit: number, width: number): PhysicalRegister {
  const register = fn.target.registers.registerAt(unit, width);
  if (!register) throw new Error(`no register has unit ${unit} and width ${width}`);
  return register;
}

/** Every split interval of an assignment, once. */
export function splitIntervalsOf(assignment: Assignment): SplitInterval[] {
  return [...assignment.usesOfWeb.values()]
    .flat()
    .flatMap((use) => use.intervals.filter(({ to }) => to === use));
}

export interface SplitCode {
  readonly insertions: Insertions;
  /** The writes of constants that are computed again for every read. */
  readonly needless: readonly number[];
}

interface Constant {
  readonly write: number;
  readonly remat: Instruction;
}

/** The subranges that a web writes only once, with an instruction that can be run anywhere. */
function constantsOf(view: View, { accesses }: Web, request: AllocationRequest): Map<number, Constant> {
  const { events } = view;
  const constants = new Map<number, Constant>();
  const written = new Set<number>();
  for (const write of accesses) {
    if (!events.isWrite(write)) continue;
    const remat = rematerializationOf(view, write, request);
    for (let subrange = events.firstSubrange[write]; subrange < events.endSubrange[write]; subrange++) {
      if (remat && !written.has(subrange)) constants.set(subrange, { write, remat });
      else constants.delete(subrange);
      written.add(subrange);
    }
  }
  return constants;
}

/** Between two instructions the stores come first and the reloads last, so that each finds its register as planned. */
export function splitCode(
  assignment: Assignment,
  slots: SlotRegisters,
  request: AllocationRequest,
): SplitCode {
  const { view } = assignment.problem;
  const { subranges, events } = view;
  const insertions = new Insertions();
  const operand = (subrange: number, unit: number, flags: number): RegisterOperand =>
    physical(
      registerAt(view, unit, Math.min(subranges.width(subrange), subranges.value(subrange).class.width)),
      flags,
    );
  const atUse = ({ value, offset, width }: Span, { base }: UsePoint, flags: number): RegisterOperand =>
    physical(registerAt(view, base + offset, Math.min(width, value.class.width)), flags);
  // Only the parts of one operand are known to be aligned as a tuple.
  const moves = (use: UsePoint, moved: readonly number[]): Move[] => {
    const transfers = moved.map((subrange) => ({
      slotIndex: use.slotIndex,
      subrange,
      access:
        use.accesses.find(
          (each) => events.firstSubrange[each] <= subrange && subrange < events.endSubrange[each],
        ) ?? NO_ACCESS,
    }));
    return mergeNeighbours(
      view,
      request,
      withoutRepeats(transfers),
      (first, other) => first.access === other.access,
    );
  };

  // Every write is stored if any read is reloaded. The stores that nothing reads are dropped with their slots.
  const intervals = splitIntervalsOf(assignment);
  const reloaded = new Set(intervals.filter(({ segments }) => !segments).map(({ to }) => to.web));
  const constants = new Map(Array.from(reloaded, (web) => [web, constantsOf(view, web, request)]));
  const needless: number[] = [];
  for (const web of reloaded) {
    for (const use of assignment.usesOfWeb.get(web) ?? []) {
      const stored: number[] = [];
      for (const subrange of effectsAt(assignment, web, use.slotIndex).writes) {
        const constant = constants.get(web)?.get(subrange);
        if (!constant) stored.push(subrange);
        else if (use.intervals.every(({ segments }) => !segments)) needless.push(constant.write);
      }
      for (const move of moves(use, stored))
        insertions.addBefore(use.slotIndex + 1, slots.store(web, move, atUse(move, use, USE)));
    }
  }
  for (const { subrange, segments = [] } of intervals) {
    for (let index = 1; index < segments.length; index++) {
      const from = segments[index - 1];
      const to = segments[index];
      const copy = instruction("COPY", [
        operand(subrange, to.offset, DEF),
        operand(subrange, from.offset, USE),
      ]);
      insertions.addBefore(slotIndexAt(from.end), copy);
    }
  }
  for (const web of reloaded) {
    for (const use of assignment.usesOfWeb.get(web) ?? []) {
      const loaded: number[] = [];
      for (const { subrange, to, segments } of use.intervals) {
        if (segments || to !== use) continue;
        const remat = constants.get(web)?.get(subrange)?.remat;
        const result = operand(subrange, use.base + subranges.offset(subrange), DEF);
        if (remat) insertions.addBefore(use.slotIndex, withOperands(remat, remat.operands.with(0, result)));
        else loaded.push(subrange);
      }
      for (const move of moves(use, loaded))
        insertions.addBefore(use.slotIndex, slots.reload(web, move, atUse(move, use, DEF)));
    }
  }
  return { insertions, needless };
}
