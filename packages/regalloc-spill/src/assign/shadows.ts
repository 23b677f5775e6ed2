/**
 * Moves webs out of the registers that an earlier instruction is still using, where a write would have to wait.
 *
 * Invariant: the assignment stays valid, keeps every copy that it had made vanish, and takes no register that costs
 * anything. A *shadow* is the time after a segment's end in which the hardware is not done with it. In order of their
 * starts, each shadow's web takes it as its own, once whoever stood in it has found another place.
 */
import { OUTSIDE, unitRanks } from "../analysis/pool.ts";
import { readPosition, slotIndexAt } from "../analysis/slot-indexes.ts";
import type { Web } from "../analysis/webs.ts";
import type { Lingering } from "../contract.ts";
import { UNPLACED, type Assignment } from "./assignment.ts";
import { FIXED, type Stretch } from "./register-file.ts";

interface Shadow extends Stretch {
  readonly web: Web;
}

export function clearShadows(assignment: Assignment, lingering: Lingering): void {
  const shadows = findShadows(assignment, lingering);
  if (shadows.length === 0) return;
  const { file, bases } = assignment;
  let free: Uint8Array | undefined;
  for (const shadow of shadows.sort((a, b) => a.start - b.start)) {
    const base = bases[shadow.web.index];
    const rivals = file.fits([shadow], base) ? [] : [...file.rivals([shadow], base)];
    const isCleared = rivals.every(
      (rival) =>
        rival === shadow.web ||
        (rival !== FIXED &&
          rival.kind === "web" &&
          moveAway(assignment, rival, base + shadow.offset, (free ??= unitsAtNoCost(assignment, lingering)))),
    );
    if (isCleared && file.fits([shadow], base)) file.take([shadow], base, shadow.web);
  }
}

function findShadows({ problem: { view, webs }, bases }: Assignment, lingering: Lingering): Shadow[] {
  const { indexes, events } = view;
  const shadows: Shadow[] = [];
  for (const web of webs.all) {
    if (bases[web.index] === UNPLACED) continue;
    for (const { end: start, offset, width } of web.segments) {
      const slotIndex = slotIndexAt(start - 1);
      const instruction = indexes.soleInstruction(slotIndex);
      // A segment that ends after a write is a result that nothing reads.
      const isWrite = start === readPosition(slotIndex + 1);
      const length =
        instruction && (isWrite ? lingering.ofWrites(instruction) : lingering.ofReads(instruction));
      if (!length) continue;
      let last = Math.min(slotIndex + length, indexes.exit[indexes.blockOf(slotIndex)]);
      if (isWrite) {
        // By the time that any part of a result is read, all of it has arrived.
        const read = web.accesses.find(
          (each) => events.accessIndexes[each] > slotIndex && !events.isWrite(each),
        );
        if (read !== undefined) last = Math.min(last, events.accessIndexes[read] - 1);
      }
      if (last > slotIndex) shadows.push({ web, start, end: readPosition(last + 1), offset, width });
    }
  }
  return shadows;
}

/** By unit from the bank's start: those that are in use already, and those of the smallest room that has them all. */
function unitsAtNoCost({ problem, bases, pool }: Assignment, { rooms }: Lingering): Uint8Array {
  const { firstUnit, unitCount } = pool.bank;
  const free = new Uint8Array(unitCount);
  for (const { index, offset, end } of problem.webs.all)
    if (bases[index] !== UNPLACED)
      free.fill(1, bases[index] + offset - firstUnit, bases[index] + end - firstUnit);
  for (const room of rooms) {
    const ranks = unitRanks(room);
    if (free.every((isUsed, unit) => isUsed === 0 || ranks[unit] !== OUTSIDE))
      return free.map((_, unit) => Number(ranks[unit] !== OUTSIDE));
  }
  return free;
}

/** Gives a web a place that does not cover this unit, unless it has its own for a reason. */
function moveAway(assignment: Assignment, web: Web, unit: number, free: Uint8Array): boolean {
  const { problem, bases, file, pool } = assignment;
  const own = bases[web.index];
  if (
    problem.hints[web.index]?.some(
      ({ partner, shift }) => (partner ? bases[partner.index] : 0) + shift === own,
    )
  )
    return false;
  const candidates = assignment.candidates(web);
  const { firstUnit } = pool.bank;
  const suits = (base: number): boolean =>
    (unit < base + web.offset || unit >= base + web.end) &&
    !free.subarray(base + web.offset - firstUnit, base + web.end - firstUnit).includes(0) &&
    candidates.allows(base);
  let rank = -1;
  do rank = file.firstFit(web.segments, candidates.bases, rank + 1);
  while (rank < candidates.bases.length && !suits(candidates.bases[rank]));
  if (rank === candidates.bases.length) return false;
  file.release(web.segments, own, web);
  assignment.place(web, candidates.bases[rank]);
  return true;
}
