/**
 * Finds registers for a split interval: for one subrange, from one use in a block to the next.
 *
 * The value stays in a register for as long as that is free, and is then copied to the one that stays free
 * longest. A copy holds both registers at the write position before it, so the copies between two
 * instructions never disturb each other and there are no parallel copies to resolve.
 */
import { readPosition, slotIndexAt, writePosition } from "../analysis/slot-indexes.ts";
import { MEMORY_COST, type Assignment, type SplitSegment, type UsePoint } from "./assignment.ts";

/** A copy is tried at the last moment, and then up to this many instructions earlier. */
const COPY_SLACK = 16;

/** Where a use lets go of the subrange at this offset. */
export function departure({ claim, slotIndex }: UsePoint, offset: number): number {
  const isWritten = claim.some(
    (stretch) => stretch.offset === offset && stretch.end > writePosition(slotIndex),
  );
  return isWritten ? readPosition(slotIndex + 1) : writePosition(slotIndex);
}

/** Whether lanes may be switched on or off between two uses, which leaves only memory to rely on. */
export function crossesMaskChange({ problem }: Assignment, from: UsePoint, to: UsePoint): boolean {
  const { maskChanges } = problem.view.indexes;
  for (let slotIndex = from.slotIndex; slotIndex < to.slotIndex && maskChanges.size > 0; slotIndex++)
    if (maskChanges.has(slotIndex)) return true;
  return false;
}

export function findSplitSegments(
  assignment: Assignment,
  subrange: number,
  from: UsePoint,
  to: UsePoint,
): SplitSegment[] | undefined {
  if (crossesMaskChange(assignment, from, to)) return undefined;
  const { subranges } = assignment.problem.view;
  const offset = subranges.offset(subrange);
  const width = subranges.width(subrange);
  const goalUnit = to.base + offset;
  const goal = readPosition(to.slotIndex);
  const segments: SplitSegment[] = [];
  let unit = from.base + offset;
  let start = departure(from, offset);
  let earliest = from.slotIndex + 1;

  while (segments.length < MEMORY_COST) {
    const until = Math.min(assignment.file.freeUntil(unit, width, start), goal);
    if (unit === goalUnit && until === goal) {
      segments.push({ offset: unit, width, start, end: goal });
      return segments;
    }
    const copy = assignment.problem.canCopy
      ? findCopy(assignment, subrange, to, earliest, slotIndexAt(until))
      : undefined;
    if (!copy) return undefined;
    segments.push({ offset: unit, width, start, end: readPosition(copy.before) });
    unit = copy.unit;
    start = writePosition(copy.before - 1);
    earliest = copy.before + 1;
  }
  return undefined;
}

interface Copy {
  /** The slot index that the copy goes before. */
  readonly before: number;
  readonly unit: number;
}

function findCopy(
  assignment: Assignment,
  subrange: number,
  to: UsePoint,
  earliest: number,
  latest: number,
): Copy | undefined {
  if (latest < earliest) return undefined;
  const { subranges } = assignment.problem.view;
  const value = subranges.value(subrange);
  const offset = subranges.offset(subrange);
  const width = subranges.width(subrange);
  const goal = readPosition(to.slotIndex);
  const freeUntil = (unit: number, before: number): number =>
    assignment.file.freeUntil(unit, width, writePosition(before - 1));
  if (freeUntil(to.base + offset, latest) >= goal) return { before: latest, unit: to.base + offset };

  const alignment = Math.max(assignment.pool.alignment(width), assignment.pool.bank.registerWidth);
  const bases = assignment.table.of({ value, offset, end: offset + width, alignment }).all();
  for (let before = latest; before >= Math.max(earliest, latest - COPY_SLACK); before--) {
    let best: Copy | undefined;
    let bestUntil = writePosition(latest);
    for (const base of bases) {
      const until = Math.min(freeUntil(base + offset, before), goal);
      if (until > bestUntil) {
        best = { before, unit: base + offset };
        bestUntil = until;
      }
    }
    if (best) return best;
  }
  return undefined;
}
