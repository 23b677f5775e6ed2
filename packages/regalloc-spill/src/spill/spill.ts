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
  type PhysicalOperand,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import type { PressureCurve, Subranges } from "@wavesmith/mir-core/internal";
import { EventKind } from "../analysis/events.ts";
import { Insertions, rebuild } from "../analysis/rebuild.ts";
import type { Selection } from "../analysis/scan.ts";
import { readPosition, writePosition } from "../analysis/slot-indexes.ts";
import type { View } from "../analysis/view.ts";
import type { AllocationRequest } from "../contract.ts";
import { partOf, SlotRegisters } from "../slots/slot-registers.ts";
import { clockOf } from "./clock.ts";
import { planSpills } from "./evict.ts";
import { NextUses } from "./next-use.ts";
import { NO_ACCESS, type SpillFacts, type SpillPlan, type Transfer } from "./plan.ts";
import { findRematerializations } from "./remat.ts";
import { placeStores } from "./stores.ts";
import { mergeNeighbours, withoutRepeats, type Move } from "./transfers.ts";

export interface Spilled<Info> extends Pick<Selection, "isCached"> {
  readonly fn: MachineFunction<Info>;
  /** How many registers the added code moves, as the function runs. */
  readonly traffic: number;
}

export function spill<Info>(
  fn: MachineFunction<Info>,
  view: View,
  request: AllocationRequest,
  curve: PressureCurve,
): Spilled<Info> {
  const remats = findRematerializations(view, request);
  const unspillable = writtenByTerminators(view);
  const facts: SpillFacts = {
    view,
    curve,
    remats,
    unspillable,
    crossesBlocks: liveIntoBlocks(view),
    mergedWidths: request.mergedSpillWidths,
    nextUses: new NextUses(view),
    clock: request.timing && view.divergence.isRegular ? clockOf(view, request.timing) : undefined,
  };
  const plan = planSpills(facts);
  const cached = new Set(view.divergence.isRegular ? [] : everSpilled(plan));
  const reloads = plan.reloads.concat(plan.stale.filter(({ subrange }) => cached.has(subrange)));

  const slots = new SlotRegisters(fn, request.pool.bank);
  const insertions = new Insertions();
  const replacements = new Map<number, Instruction>();
  for (const access of plan.deferredWrites) {
    replacements.set(access, instruction("IMPLICIT_DEF", [view.events.operands[access]]));
  }
  let traffic = 0;
  const emit = (move: Move, isReload: boolean, write: (register: RegisterOperand) => Instruction): void => {
    traffic += (move.width / request.pool.bank.registerWidth) * view.indexes.weightOf(move.slotIndex);
    const served = isReload ? move.slotIndex : move.slotIndex - 1;
    const direct = physicalPartner(facts, served, move, isReload);
    if (direct) replacements.set(view.events.firstAccess[served], write(direct));
    else {
      const part = partOf(fn.target.registers, move);
      insertions.addBefore(
        move.slotIndex,
        write(virtual(move.value.register, isReload ? RegisterFlag.Def : 0, part)),
      );
    }
  };

  // Stores and reloads for different operands are worth merging only where each is slow.
  const canShare = (first: Transfer, other: Transfer): boolean =>
    !remats[other.subrange] &&
    (facts.clock !== undefined || (first.access === other.access && first.access !== NO_ACCESS));
  const merged = (transfers: readonly Transfer[]): Move[] =>
    mergeNeighbours(view, request, withoutRepeats(transfers), canShare);
  for (const move of merged(placeStores(facts, plan, reloads))) {
    emit(move, false, (source) => slots.store(move.value, move, source));
  }
  for (const move of merged(reloads)) {
    const remat = remats[move.subrange];
    emit(move, true, (to) =>
      remat ? withOperands(remat, remat.operands.with(0, to)) : slots.reload(move.value, move, to),
    );
  }
  return {
    fn: slots.declareIn(rebuild(fn, view, insertions, (each, access) => replacements.get(access) ?? each)),
    traffic,
    isCached: cached.size === 0 ? undefined : among(view.subranges, cached),
  };
}

function among(subranges: Subranges, chosen: ReadonlySet<number>): Selection["isCached"] {
  return (register, offset) => subranges.has(register) && chosen.has(subranges.at(register, offset));
}

function everSpilled({ reloads, evictions, storedAtWrites }: SpillPlan): number[] {
  return reloads
    .concat(evictions)
    .map(({ subrange }) => subrange)
    .concat([...storedAtWrites]);
}

function liveIntoBlocks({ subranges, liveIn }: View): Uint8Array {
  const isLive = new Uint8Array(subranges.count);
  for (const incoming of liveIn) for (let at = 0; at < incoming.length; at++) isLive[incoming[at]] = 1;
  return isLive;
}

function writtenByTerminators({ indexes, events }: View): Set<number> {
  const subranges = new Set<number>();
  for (const exit of indexes.exit) {
    for (let event = events.first[exit]; event < events.first[exit + 1]; event++) {
      if (events.kinds[event] === EventKind.Write) subranges.add(events.subranges[event]);
    }
  }
  return subranges;
}

/**
 * If the instruction copies the value to or from a physical register while the pool has no room for it at
 * all, that register. The spill code then takes the copy's place.
 */
function physicalPartner(
  { view: { indexes, events }, curve: { limit } }: SpillFacts,
  slotIndex: number,
  { value, width }: Move,
  isReload: boolean,
): PhysicalOperand | undefined {
  const [start, end] = isReload
    ? [readPosition(slotIndex), writePosition(slotIndex)]
    : [writePosition(slotIndex), readPosition(slotIndex + 1)];
  if (width < value.width || limit[start] >= width || limit[end] >= width) return undefined;
  const copy = indexes.soleInstruction(slotIndex);
  if (copy?.opcode !== "COPY") return undefined;
  const [own, partner] = isReload ? copy.operands.slice(0, 2).reverse() : copy.operands;
  const isOwn =
    own === events.operands[events.firstAccess[slotIndex]] && own.register === value.register && !own.part;
  return isOwn && partner.kind === "physical" && value.class.has(partner.register) ? partner : undefined;
}
