/** From transfers of single subranges to the instructions that make them. */
import type { View } from "../analysis/view.ts";
import type { AllocationRequest } from "../contract.ts";
import type { Span } from "../slots/slot-registers.ts";
import type { Transfer } from "./plan.ts";

/** What one instruction stores, reloads or computes again, just before a slot index. */
export interface Move extends Span {
  readonly slotIndex: number;
  /** The first of its subranges. */
  readonly subrange: number;
}

/** In order of slot index and subrange. Two edges out of one block may each ask for the same transfer. */
export function withoutRepeats(transfers: readonly Transfer[]): Transfer[] {
  const sorted = transfers.toSorted((a, b) => a.slotIndex - b.slotIndex || a.subrange - b.subrange);
  return sorted.filter(
    ({ slotIndex, subrange }, at) =>
      at === 0 || sorted[at - 1].slotIndex !== slotIndex || sorted[at - 1].subrange !== subrange,
  );
}

/** The transfers, which are in order, as the fewest aligned spans that the target can move. */
export function mergeNeighbours(
  { fn, subranges }: View,
  { pool, mergedSpillWidths }: AllocationRequest,
  transfers: readonly Transfer[],
  canShare: (first: Transfer, other: Transfer) => boolean,
): Move[] {
  const moves: Move[] = [];
  for (let first = 0; first < transfers.length;) {
    const { slotIndex, subrange } = transfers[first];
    const value = subranges.value(subrange);
    const offset = subranges.offset(subrange);
    const joins = (ahead: number): boolean => {
      const other = transfers.at(first + ahead);
      return (
        other?.slotIndex === slotIndex &&
        other.subrange === subrange + ahead &&
        subranges.value(other.subrange) === value &&
        canShare(transfers[first], other)
      );
    };
    let run = 0;
    while (joins(run)) run++;
    const fits = (width: number): boolean =>
      width > value.subrangeWidth &&
      width <= run * value.subrangeWidth &&
      offset % pool.alignment(width) === 0 &&
      (width === value.width || fn.target.registers.partAt(offset, width) !== undefined);
    const width = mergedSpillWidths.find(fits) ?? value.subrangeWidth;
    moves.push({ slotIndex, subrange, value, offset, width });
    first += width / value.subrangeWidth;
  }
  return moves;
}

/** The subranges in the same aligned stretch of its value, itself among them. */
export function neighboursOf({ subranges }: View, subrange: number, width: number): number[] {
  const { register, subrangeWidth } = subranges.value(subrange);
  const count = Math.max(Math.floor(width / subrangeWidth), 1);
  const first = subrange - ((subrange - subranges.firstOf(register)) % count);
  return Array.from({ length: Math.min(count, subranges.endOf(register) - first) }, (_, at) => first + at);
}
