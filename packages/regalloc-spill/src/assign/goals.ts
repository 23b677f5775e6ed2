/** Tries again in smaller pools, where the pressure allows one that the first assignment missed. */
import { excess } from "@wavesmith/mir-core/internal";
import { OUTSIDE, unitRanks } from "../analysis/pool.ts";
import { limitOf } from "../analysis/pressure.ts";
import type { RegisterPool } from "../contract.ts";
import { UNPLACED, type Assignment } from "./assignment.ts";
import { colour } from "./colour.ts";
import { splitIntervalsOf } from "./split-code.ts";

/** A goal is worth one more copy for this many instructions of the function. */
const INSTRUCTIONS_PER_COPY = 50;

/**
 * The assignment for the smallest goal that takes only a few copies, and no memory; `undefined` if
 * none beats `first`.
 */
export function reachGoal(
  first: Assignment,
  goals: Iterable<RegisterPool>,
  pressure: Int32Array,
): Assignment | undefined {
  const { problem } = first;
  const { view, fixed } = problem;
  const used = lastUnits(first);
  for (const goal of goals) {
    const ranks = unitRanks(goal);
    if (first.usesOfWeb.size === 0 && used.every((unit) => ranks[unit - goal.bank.firstUnit] !== OUTSIDE))
      break;
    if (excess({ pressure, limit: limitOf(view, goal, fixed) }) > 0) continue;
    const assignment = colour(problem, goal, Math.ceil(view.indexes.count / INSTRUCTIONS_PER_COPY));
    if (
      assignment.stuckAt === undefined &&
      copiesRun(assignment) <= Math.ceil(view.indexes.totalWeight() / INSTRUCTIONS_PER_COPY)
    )
      return assignment;
  }
  return undefined;
}

/** The units at which some web ends. */
function lastUnits({ problem, bases }: Assignment): number[] {
  const units = new Set<number>();
  for (const { index, end } of problem.webs.all)
    if (bases[index] !== UNPLACED) units.add(bases[index] + end - 1);
  return [...units];
}

/** Infinite if a split interval goes through memory. */
function copiesRun(assignment: Assignment): number {
  const { indexes } = assignment.problem.view;
  return splitIntervalsOf(assignment).reduce(
    (sum, { segments, to }) => sum + ((segments?.length ?? Infinity) - 1) * indexes.weightOf(to.slotIndex),
    0,
  );
}
