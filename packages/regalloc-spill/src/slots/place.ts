/**
 * Puts spill slots in the free registers of a spare bank, or else in stack objects.
 *
 * Slots are followed by part like any value, so each web of a slot is placed on its own, webs that
 * are never live together share a place, and a store that no reload reads is dropped. The spare
 * bank goes to the webs that are accessed most for the time that they hold it.
 */
import {
  instruction,
  physical,
  RegisterFlag,
  stackSlot,
  withOperands,
  type Instruction,
  type MachineFunction,
  type Operand,
  type StackObject,
} from "@wavesmith/mir-core";
import { UNIT_BITS } from "@wavesmith/register-info";
import { fixedIntervals } from "../analysis/fixed.ts";
import { liveInLister } from "../analysis/live-ins.ts";
import { keptValue, mergingWrites } from "../analysis/merging.ts";
import { Insertions, rebuild } from "../analysis/rebuild.ts";
import { findSegments } from "../analysis/segments.ts";
import { isSpillSlot } from "../analysis/slot-flag.ts";
import { viewOf, type View } from "../analysis/view.ts";
import { carriedSubranges, findWebs, type Web } from "../analysis/webs.ts";
import { shapeOf } from "../assign/assignment.ts";
import { candidateTable } from "../assign/candidates.ts";
import { RegisterFile } from "../assign/register-file.ts";
import { registerAt } from "../assign/split-code.ts";
import { Timeline } from "../assign/timeline.ts";
import type { RegisterPool, SpillTiers } from "../contract.ts";

const UNIT_BYTES = UNIT_BITS / 8;

/** Places the slots that `allocate` made for the values of one pool, and writes their stores and loads. */
export function placeSpills<Info>(fn: MachineFunction<Info>, tiers: SpillTiers): MachineFunction<Info> {
  if (!fn.virtualRegisters.some((each) => isSpillSlot(each, tiers.source.bank))) return fn;
  const isOurs = fn.virtualRegisters.map((each) => isSpillSlot(each, tiers.source.bank));
  const view = viewOf(fn, { ...tiers, pool: tiers.source, selected: isOurs, alsoBank: tiers.spare?.bank });
  const webs = findWebs(view, findSegments(view));
  const carries = carriedSubranges(view, webs);
  const merging = mergingWrites(view, webs);
  const needed = webs.all.filter(({ accesses }) => accesses.some((access) => carries[access]));
  const spareBases = tiers.spare?.order.length
    ? placeInSpare(view, needed, tiers.spare)
    : new Map<Web, number>();
  const objects = placeInMemory(
    fn,
    needed.filter((web) => !spareBases.has(web)),
    tiers,
  );

  const expand = (copy: Instruction, access: number): Instruction | undefined => {
    const web = webs.ofAccess[access];
    const isStore = view.events.isWrite(access);
    const value = copy.operands[isStore ? 1 : 0];
    if (!web || value.kind !== "physical") throw new Error("a spill slot is copied to or from no register");
    if (!carries[access]) return isStore ? undefined : instruction("IMPLICIT_DEF", [value]);

    const offset = view.events.operands[access].part?.offset ?? 0;
    const object = objects.get(web);
    if (object) {
      const address = { slot: stackSlot(object.id), object, offsetBytes: (offset - web.offset) * UNIT_BYTES };
      return isStore ? tiers.store(value, address) : tiers.load(value, address);
    }
    const register = registerAt(view, (spareBases.get(web) ?? 0) + offset, value.register.width);
    const spare: Operand = physical(register, RegisterFlag.Renamable | (isStore ? RegisterFlag.Def : 0));
    if (!isStore) return withOperands(copy, [value, spare]);
    return withOperands(copy, merging.has(access) ? [spare, value, keptValue(register)] : [spare, value]);
  };
  const lister = spareBases.size === 0 ? undefined : liveInLister(view, webs, (web) => spareBases.get(web));
  return {
    ...rebuild(fn, view, new Insertions(), expand, lister),
    stack: [...fn.stack, ...new Set(objects.values())],
    virtualRegisters: fn.virtualRegisters.map((each, register) => (isOurs[register] ? undefined : each)),
  };
}

function placeInSpare(view: View, webs: readonly Web[], pool: RegisterPool): Map<Web, number> {
  const file = new RegisterFile<Web>(pool.bank, view.subranges.cellWidth, fixedIntervals(view, pool));
  const table = candidateTable(view.fn.target.registers, pool);
  const densities = webs.map((web) => {
    const held = web.segments.reduce((sum, { start, end }) => sum + end - start, 0);
    return { web, density: web.weight / held };
  });
  const bases = new Map<Web, number>();
  for (const { web } of densities.sort((a, b) => b.density - a.density)) {
    if (web.value.subrangeWidth < pool.granule) continue;
    const base = table
      .alignedBases(shapeOf(view, pool, web.accesses))
      .find((each) => file.fits(web.segments, each));
    if (base === undefined) continue;
    file.take(web.segments, base, web);
    bases.set(web, base);
  }
  return bases;
}

interface SharedObject {
  readonly object: StackObject;
  readonly timeline: Timeline<Web>;
}

/** A web is tried in no more objects than this, which keeps the time linear. */
const MOST_TRIES = 512;

/** The objects of one size. */
class Shelf {
  readonly objects: SharedObject[] = [];
  /** Where a search starts, once there are too many to try them all. */
  private next = 0;

  findRoom({ segments }: Web): SharedObject | undefined {
    const { objects } = this;
    for (let tries = 0; tries < MOST_TRIES && tries < objects.length; tries++) {
      const each = objects[objects.length > MOST_TRIES ? this.next++ % objects.length : tries];
      if (segments.every(({ start, end }) => each.timeline.freeUntil(start) >= end)) return each;
    }
    return undefined;
  }
}

/** First fit among the objects of the web's own size. */
function placeInMemory(fn: MachineFunction, webs: readonly Web[], tiers: SpillTiers): Map<Web, StackObject> {
  const bySize = new Map<number, Shelf>();
  const objects = new Map<Web, StackObject>();
  let nextId = fn.stack.reduce((next, { id }) => Math.max(next, id + 1), 0);
  for (const web of webs) {
    const size = (web.end - web.offset) * UNIT_BYTES;
    const shelf = bySize.get(size) ?? new Shelf();
    bySize.set(size, shelf);
    let shared = shelf.findRoom(web);
    if (!shared) {
      const { stackId } = tiers;
      const object = {
        id: nextId++,
        type: "spill-slot",
        offset: 0,
        size,
        alignment: tiers.slotAlignment(size),
        stackId,
      } as const;
      shelf.objects.push((shared = { object, timeline: new Timeline() }));
    }
    for (const segment of web.segments) shared.timeline.take(segment, web);
    objects.set(web, shared.object);
  }
  return objects;
}
