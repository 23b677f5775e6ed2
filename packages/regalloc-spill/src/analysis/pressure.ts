/** The pressure of a run's values at each position, and the limit that its pool sets there. */
import { PressureSum } from "@wavesmith/mir-core/internal";
import type { RegisterPool } from "../contract.ts";
import type { FixedIntervals } from "./fixed.ts";
import { OUTSIDE, unitRanks } from "./pool.ts";
import type { Segments } from "./segments.ts";
import { readPosition } from "./slot-indexes.ts";
import type { View } from "./view.ts";

export function pressureOf(view: View, segments: Segments): Int32Array {
  const sum = new PressureSum(readPosition(view.indexes.count));
  for (const { start, end, width } of segments.all) sum.add(start, end, width);
  return sum.finish();
}

/** What physical operands and calls leave of the pool. `fixed` may be that of a larger pool. */
export function limitOf(view: View, pool: RegisterPool, fixed: FixedIntervals): Int32Array {
  const { cellWidth } = view.subranges;
  const sum = new PressureSum(readPosition(view.indexes.count), pool.order.length * pool.bank.registerWidth);
  const ranks = unitRanks(pool);
  for (const [unit, intervals] of fixed) {
    if (ranks[unit - pool.bank.firstUnit] === OUTSIDE) continue;
    for (const { start, end } of intervals) sum.add(start, end, -cellWidth);
  }
  return sum.finish();
}
