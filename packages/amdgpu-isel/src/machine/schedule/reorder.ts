/** Puts a function's instructions into the orders that were planned for its regions. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, mapBlocks, withInstructions, type Instruction } from "@wavesmith/mir-core";
import type { Liveness } from "@wavesmith/mir-core/internal";
import type { Part } from "@wavesmith/register-info";
import { addTo } from "../../lists.ts";
import { markUndefinedParts } from "../undefined-parts.ts";
import { itemsAt, type Plan } from "./planner.ts";

export function reorder(fn: AmdgpuFunction, liveness: Liveness, plans: readonly Plan[]): AmdgpuFunction {
  const changed = new Map<number, Instruction[]>();
  /** The blocks in which a write of a part may have moved. */
  const stale = new Set<number>();
  for (const plan of plans) {
    const { region, places } = plan;
    if (places.every((place, at) => at === 0 || places[at - 1] < place)) continue;
    const given = fn.blocks[region.block].instructions;
    let code = changed.get(region.block);
    if (!code) changed.set(region.block, (code = given.slice()));
    const ordered = withDebug(given, plan);
    if (ordered.some(writesPart)) stale.add(region.block);
    for (let at = 0; at < ordered.length; at++) code[region.start + at] = ordered[at];
  }
  if (changed.size === 0) return fn;
  const scheduled = mapBlocks(fn, (block, index) =>
    withInstructions(block, changed.get(index) ?? block.instructions),
  );
  return stale.size > 0 ? markUndefinedParts(scheduled, liveness, stale) : scheduled;
}

function writesPart({ operands }: Instruction): boolean {
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "virtual" && operand.part && isDef(operand)) return true;
  }
  return false;
}

/** The region's code in its new order. Each debug instruction follows the last write of the register that it names. */
function withDebug(given: readonly Instruction[], { region: { start, end }, places }: Plan): Instruction[] {
  if (places.length === end - start) return itemsAt(given, places);
  const followers = new Map<number, Instruction[]>();
  /** By register, the writes so far. */
  const writes = new Map<number, { readonly at: number; readonly part: Part | undefined }[]>();
  const atStart = start - 1;
  for (let at = start, previous = atStart; at < end; at++) {
    const each = given[at];
    const named = each.operands.filter((operand) => operand.kind === "virtual");
    if (!isDebug(each)) {
      previous = at;
      for (const { register, part } of named.filter(isDef)) addTo(writes, register, { at, part });
      continue;
    }
    const read = named.at(0);
    const write = read && writes.get(read.register)?.findLast(({ part }) => partsOverlap(part, read.part));
    const leader = read ? (write?.at ?? atStart) : previous;
    addTo(followers, leader, each);
  }
  const rest = [...places].flatMap((place) => [given[place]].concat(followers.get(place) ?? []));
  return (followers.get(atStart) ?? []).concat(rest);
}

function partsOverlap(a: Part | undefined, b: Part | undefined): boolean {
  return !a || !b || (a.offset < b.offset + b.width && b.offset < a.offset + a.width);
}
