/**
 * Lowers a function's pressure to what the pool can hold. Only stores, reloads and recomputations
 * are added, and registers keep their names: the gaps that this leaves in their lives make new webs.
 */
import {
  instruction,
  RegisterFlag,
  virtual,
  withOperands,
  type Instruction,
  type MachineFunction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import type { Pressure } from "../analysis/pressure.ts";
import { Insertions, rebuild } from "../analysis/rebuild.ts";
import type { View } from "../analysis/view.ts";
import type { AllocationRequest } from "../contract.ts";
import { partOf, SlotRegisters, type Span } from "../slots/slot-registers.ts";
import { planSpills } from "./evict.ts";
import { NextUses } from "./next-use.ts";
import { NO_ACCESS, type SpillFacts, type Transfer } from "./plan.ts";
import { findRecipes } from "./recipes.ts";
import { placeStores, withoutRepeats } from "./stores.ts";

export function spill<Info>(
  fn: MachineFunction<Info>,
  view: View,
  request: AllocationRequest,
  pressure: Pressure,
): MachineFunction<Info> {
  const recipes = findRecipes(view, request);
  const facts: SpillFacts = {
    view,
    pressure,
    recipes,
    nextUses: new NextUses(view),
    unspillable: writtenByTerminators(view),
  };
  const plan = planSpills(facts);
  const isReloaded = new Set(plan.reloads.map(({ atom }) => atom));
  const reloads = withoutRepeats(plan.reloads.concat(plan.stale.filter(({ atom }) => isReloaded.has(atom))));

  const slots = new SlotRegisters(fn, request.pool.bank);
  const insertions = new Insertions();
  const operand = (span: Span, flags: number): VirtualOperand =>
    virtual(span.value.register, flags, partOf(fn.target.registers, span));
  for (const span of mergeNeighbours(view, request, withoutRepeats(placeStores(facts, plan)))) {
    insertions.addBefore(span.step, slots.store(span.value, span, operand(span, 0)));
  }
  for (const span of mergeNeighbours(
    view,
    request,
    reloads.filter(({ atom }) => !recipes[atom]),
  )) {
    insertions.addBefore(span.step, slots.reload(span.value, span, operand(span, RegisterFlag.Def)));
  }
  for (const { step, atom } of reloads) {
    const recipe = recipes[atom];
    if (!recipe) continue;
    const span = {
      value: view.atoms.value(atom),
      offset: view.atoms.offset(atom),
      width: view.atoms.width(atom),
    };
    insertions.addBefore(
      step,
      withOperands(recipe, recipe.operands.with(0, operand(span, RegisterFlag.Def))),
    );
  }
  const defer = (each: Instruction, access: number): Instruction =>
    plan.deferredWrites.has(access) ? instruction("IMPLICIT_DEF", [each.operands[0]]) : each;
  return slots.declareIn(rebuild(fn, view, insertions, defer));
}

function writtenByTerminators({ steps, events }: View): Set<number> {
  const atoms = new Set<number>();
  for (const exit of steps.exit) {
    for (let event = events.first(exit); event < events.first(exit + 1); event++) {
      if (events.kind(event) === EventKind.Write) atoms.add(events.atom(event));
    }
  }
  return atoms;
}

/** The transfers, which are in order, as the fewest aligned spans that the target can move. */
function mergeNeighbours(
  { fn, atoms }: View,
  { pool, mergedSpillWidths }: AllocationRequest,
  transfers: readonly Transfer[],
): (Span & { readonly step: number })[] {
  const spans = [];
  for (let first = 0; first < transfers.length;) {
    const { step, atom, access } = transfers[first];
    const value = atoms.value(atom);
    const offset = atoms.offset(atom);
    const isNeighbour = (ahead: number): boolean => {
      const other = transfers.at(first + ahead);
      return other?.access === access && other.step === step && other.atom === atom + ahead;
    };
    let run = 1;
    while (access !== NO_ACCESS && isNeighbour(run)) run++;
    const fits = (width: number): boolean =>
      width > value.atomWidth &&
      width <= run * value.atomWidth &&
      offset % pool.alignment(width) === 0 &&
      (width === value.width || fn.target.registers.partAt(offset, width) !== undefined);
    const width = mergedSpillWidths.find(fits) ?? value.atomWidth;
    spans.push({ step, value, offset, width });
    first += width / value.atomWidth;
  }
  return spans;
}
