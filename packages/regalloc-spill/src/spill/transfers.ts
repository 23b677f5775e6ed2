/** From transfers of single atoms to the instructions that make them. */
import type { RegisterPool } from "../contract.ts";
import type { Span } from "../slots/slot-registers.ts";
import { NO_ACCESS, type SpillFacts, type Transfer } from "./plan.ts";

/** What one instruction stores, reloads or computes again, in the gap before a step. */
export interface Move extends Span {
  readonly step: number;
  /** The first of its atoms. */
  readonly atom: number;
}

/** In order of step and atom. Two edges out of one block may each ask for the same transfer. */
export function withoutRepeats(transfers: readonly Transfer[]): Transfer[] {
  const sorted = transfers.toSorted((a, b) => a.step - b.step || a.atom - b.atom);
  return sorted.filter(
    ({ step, atom }, at) => at === 0 || sorted[at - 1].step !== step || sorted[at - 1].atom !== atom,
  );
}

/** The transfers, which are in order, as the fewest aligned spans that the target can move. */
export function mergeNeighbours(
  { view: { fn, atoms }, recipes, mergedWidths }: SpillFacts,
  pool: RegisterPool,
  transfers: readonly Transfer[],
): Move[] {
  const moves: Move[] = [];
  for (let first = 0; first < transfers.length;) {
    const { step, atom, access } = transfers[first];
    const value = atoms.value(atom);
    const offset = atoms.offset(atom);
    const joins = (ahead: number): boolean => {
      const other = transfers.at(first + ahead);
      return (
        other?.access === access && other.step === step && other.atom === atom + ahead && !recipes[other.atom]
      );
    };
    let run = 0;
    while (access !== NO_ACCESS && joins(run)) run++;
    const fits = (width: number): boolean =>
      width > value.atomWidth &&
      width <= run * value.atomWidth &&
      offset % pool.alignment(width) === 0 &&
      (width === value.width || fn.target.registers.partAt(offset, width) !== undefined);
    const width = mergedWidths.find(fits) ?? value.atomWidth;
    moves.push({ step, atom, value, offset, width });
    first += width / value.atomWidth;
  }
  return moves;
}
