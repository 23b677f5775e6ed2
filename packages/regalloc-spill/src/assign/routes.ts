/**
 * Finds a way through free registers for one atom, from one site of a block to the next.
 *
 * It stays in a register for as long as it can, then hops to the one that is free longest. A hop
 * holds both registers at the write position before its gap, so the copies of one gap never
 * disturb each other and there are no parallel copies to resolve.
 */
import { readPosition, stepAt, writePosition } from "../analysis/steps.ts";
import { MEMORY_COST, type Board, type Leg, type Site } from "./board.ts";

/** How many gaps before the last possible one are tried for a hop. */
const HOP_SLACK = 16;

/** Where a site lets go of the atom at this offset. */
export function departure({ claim, step }: Site, offset: number): number {
  const isWritten = claim.some((stretch) => stretch.offset === offset && stretch.end > writePosition(step));
  return isWritten ? readPosition(step + 1) : writePosition(step);
}

/** Whether lanes may be switched on or off between two sites, which leaves only memory to rely on. */
export function crossesMaskChange({ problem }: Board, from: Site, to: Site): boolean {
  const { maskChanges } = problem.view.steps;
  for (let step = from.step; step < to.step && maskChanges.size > 0; step++)
    if (maskChanges.has(step)) return true;
  return false;
}

export function findLegs(board: Board, atom: number, from: Site, to: Site): Leg[] | undefined {
  if (crossesMaskChange(board, from, to)) return undefined;
  const { atoms } = board.problem.view;
  const offset = atoms.offset(atom);
  const width = atoms.width(atom);
  const goalUnit = to.base + offset;
  const goal = readPosition(to.step);
  const legs: Leg[] = [];
  let unit = from.base + offset;
  let start = departure(from, offset);
  let earliestGap = from.step + 1;

  while (legs.length < MEMORY_COST) {
    const until = Math.min(board.file.freeUntil(unit, width, start), goal);
    if (unit === goalUnit && until === goal) {
      legs.push({ offset: unit, width, start, end: goal });
      return legs;
    }
    const hop = board.problem.canCopy ? findHop(board, atom, to, earliestGap, stepAt(until)) : undefined;
    if (!hop) return undefined;
    legs.push({ offset: unit, width, start, end: readPosition(hop.gap) });
    unit = hop.unit;
    start = writePosition(hop.gap - 1);
    earliestGap = hop.gap + 1;
  }
  return undefined;
}

interface Hop {
  /** The step that the copy goes before. */
  readonly gap: number;
  readonly unit: number;
}

function findHop(
  board: Board,
  atom: number,
  to: Site,
  earliestGap: number,
  lastGap: number,
): Hop | undefined {
  if (lastGap < earliestGap) return undefined;
  const { atoms } = board.problem.view;
  const value = atoms.value(atom);
  const offset = atoms.offset(atom);
  const width = atoms.width(atom);
  const goal = readPosition(to.step);
  const freeUntil = (unit: number, gap: number): number =>
    board.file.freeUntil(unit, width, writePosition(gap - 1));
  if (freeUntil(to.base + offset, lastGap) >= goal) return { gap: lastGap, unit: to.base + offset };

  const alignment = Math.max(board.pool.alignment(width), board.pool.bank.registerWidth);
  const bases = board.table.of({ value, offset, end: offset + width, alignment }).all();
  for (let gap = lastGap; gap >= Math.max(earliestGap, lastGap - HOP_SLACK); gap--) {
    let best: Hop | undefined;
    let bestUntil = writePosition(lastGap);
    for (const base of bases) {
      const until = Math.min(freeUntil(base + offset, gap), goal);
      if (until > bestUntil) {
        best = { gap, unit: base + offset };
        bestUntil = until;
      }
    }
    if (best) return best;
  }
  return undefined;
}
