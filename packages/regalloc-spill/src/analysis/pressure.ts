import type { RegisterPool } from "../contract.ts";
import type { FixedIntervals } from "./fixed.ts";
import { OUTSIDE, unitRanks } from "./pool.ts";
import type { Segments } from "./segments.ts";
import { readPosition } from "./steps.ts";
import type { View } from "./view.ts";

/** Supply and demand at each position, in units. */
export interface Pressure {
  /** What the values need. */
  readonly demand: Readonly<Int32Array>;
  /** What the pool has left for them. */
  readonly supply: Readonly<Int32Array>;
}

function poolWidth({ order, bank }: RegisterPool): number {
  return order.length * bank.registerWidth;
}

export function demandOf(view: View, segments: Segments): Int32Array {
  const changes = new Int32Array(readPosition(view.steps.count) + 1);
  for (const { start, end, width } of segments.all) {
    changes[start] += width;
    changes[end] -= width;
  }
  return runningSum(changes);
}

/** `fixed` may be that of a larger pool. */
export function supplyOf(view: View, pool: RegisterPool, fixed: FixedIntervals): Int32Array {
  const { cellWidth } = view.atoms;
  const changes = new Int32Array(readPosition(view.steps.count) + 1);
  changes[0] = poolWidth(pool);
  const ranks = unitRanks(pool);
  for (const [unit, intervals] of fixed) {
    if (ranks[unit - pool.bank.firstUnit] === OUTSIDE) continue;
    for (const { start, end } of intervals) {
      changes[start] -= cellWidth;
      changes[end] += cellWidth;
    }
  }
  return runningSum(changes);
}

/** The most by which demand passes supply between two positions. It is negative if there is room. */
export function excess({ demand, supply }: Pressure, start = 0, end: number = demand.length): number {
  let most = start < end ? demand[start] - supply[start] : -Infinity;
  for (let position = start; position < end; position++) {
    const over = demand[position] - supply[position];
    if (over > most) most = over;
  }
  return most;
}

function runningSum(changes: Int32Array): Int32Array {
  for (let position = 1; position < changes.length; position++) changes[position] += changes[position - 1];
  return changes;
}
