/**
 * Orders the instructions of each region: first for the fewest registers, then for the least waiting.
 *
 * Occupancy is set by the function's hungriest region. So the regions are taken from the hungriest down,
 * and each that passes the limit is given a leaner order; if it still passes, the limit rises to the next
 * level of occupancy. Every region may then use what the limit leaves to issue its loads early
 * and to fill the time in which results are awaited.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, mapBlocks, withInstructions, type Instruction } from "@wavesmith/mir-core";
import { findLiveness } from "@wavesmith/mir-core/internal";
import type { Part } from "@wavesmith/register-info";
import { markUndefinedParts } from "../undefined-parts.ts";
import { GraphBuilder } from "./graph.ts";
import { hoistLoads } from "./loads.ts";
import { Limits } from "./limits.ts";
import type { Node } from "./node.ts";
import { leanerOrders, measure } from "./orders.ts";
import { surveyRegions, type Pressure, type Region } from "./regions.ts";
import { fillStalls } from "./stalls.ts";

/** A spilled VGPR costs about this many spilled SGPRs. */
const VECTOR_WEIGHT = 4;

export function schedule(fn: AmdgpuFunction): AmdgpuFunction {
  const liveness = findLiveness(fn, UNITS_PER_DWORD);
  const { regions, banks, accumulators } = surveyRegions(fn, liveness);
  const limits = new Limits(fn, accumulators);
  const graphs = new GraphBuilder(fn, liveness.subranges, banks);
  const changed = new Map<number, Instruction[]>();
  /** The blocks in which a write of a part may have moved. */
  const stale = new Set<number>();
  let limit = limits.around(0);

  const finish = (region: Region, order: Node[]): void => {
    measure(order, region.atEnd);
    hoistLoads(order, limit);
    fillStalls(amdgpu(fn), order, limit);
    if (order.every((node, at) => at === 0 || order[at - 1].index < node.index)) return;
    if (order.some(writesPart)) stale.add(region.block);
    const given = fn.blocks[region.block].instructions;
    let code = changed.get(region.block);
    if (!code) changed.set(region.block, (code = given.slice()));
    const ordered = withDebug(given, region, order);
    for (let at = 0; at < ordered.length; at++) code[region.start + at] = ordered[at];
  };

  /** Regions that wait until the limit can rise no more. Their graphs take too much memory to keep. */
  const waiting = new Map<Region, Int32Array>();
  for (const region of regions.toSorted((a, b) => b.peak.vector - a.peak.vector)) {
    let best = { order: graphs.build(region), peak: region.peak };
    if (excess(best.peak, limit) > excess(region.atEnd, limit)) best = leanest(best.order, region, limit);
    if (best.peak.vector > limit.vector) limit = limits.around(best.peak.vector);
    if (limits.around(region.peak.vector).vector <= limit.vector) finish(region, best.order);
    else
      waiting.set(
        region,
        Int32Array.from(best.order, ({ index }) => index),
      );
  }
  for (const [region, indices] of waiting) {
    const nodes = graphs.build(region);
    finish(region, excess(region.peak, limit) > 0 ? arranged(nodes, indices) : nodes);
  }

  if (changed.size === 0) return fn;
  const scheduled = mapBlocks(fn, (block, index) =>
    withInstructions(block, changed.get(index) ?? block.instructions),
  );
  return stale.size > 0 ? markUndefinedParts(scheduled, liveness, stale) : scheduled;
}

function writesPart({ instruction: { operands } }: Node): boolean {
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "virtual" && operand.part && isDef(operand)) return true;
  }
  return false;
}

function excess({ vector, scalar }: Pressure, limit: Pressure): number {
  return VECTOR_WEIGHT * Math.max(vector - limit.vector, 0) + Math.max(scalar - limit.scalar, 0);
}

/** The first order that keeps to the limit as well as the region's end does, or else the one that comes nearest. */
function leanest(nodes: Node[], region: Region, limit: Pressure): { order: Node[]; peak: Pressure } {
  let best = { order: nodes, peak: region.peak };
  for (const order of leanerOrders(nodes)) {
    const peak = measure(order, region.atEnd);
    if (excess(peak, limit) < excess(best.peak, limit)) best = { order, peak };
    if (excess(best.peak, limit) === excess(region.atEnd, limit)) break;
  }
  return best;
}

function arranged(nodes: readonly Node[], indices: Int32Array): Node[] {
  const byIndex = new Map(nodes.map((node) => [node.index, node]));
  return [...indices].flatMap((index) => byIndex.get(index) ?? []);
}

/** The region's code in its new order. Each debug instruction follows the last write of the register that it names. */
function withDebug(
  given: readonly Instruction[],
  { start, end }: Region,
  order: readonly Node[],
): Instruction[] {
  if (order.length === end - start) return order.map(({ instruction }) => instruction);
  const followers = new Map<number, Instruction[]>();
  /** By register, the writes so far. */
  const writes = new Map<number, { readonly at: number; readonly part: Part | undefined }[]>();
  const atStart = start - 1;
  for (let at = start, previous = atStart; at < end; at++) {
    const each = given[at];
    const named = each.operands.filter((operand) => operand.kind === "virtual");
    if (!isDebug(each)) {
      previous = at;
      for (const { register, part } of named.filter(isDef)) {
        if (!writes.get(register)?.push({ at, part })) writes.set(register, [{ at, part }]);
      }
      continue;
    }
    const read = named.at(0);
    const write = read && writes.get(read.register)?.findLast(({ part }) => partsOverlap(part, read.part));
    const leader = read ? (write?.at ?? atStart) : previous;
    const list = followers.get(leader);
    if (list) list.push(each);
    else followers.set(leader, [each]);
  }
  const rest = order.flatMap(({ instruction, index }) => [instruction].concat(followers.get(index) ?? []));
  return (followers.get(atStart) ?? []).concat(rest);
}

function partsOverlap(a: Part | undefined, b: Part | undefined): boolean {
  return !a || !b || (a.offset < b.offset + b.width && b.offset < a.offset + a.width);
}
