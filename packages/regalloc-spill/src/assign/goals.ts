/** Tries again in smaller pools, where the pressure allows one that the first assignment missed. */
import { OUTSIDE, unitRanks } from "../analysis/pool.ts";
import { excess, supplyOf } from "../analysis/pressure.ts";
import type { Steps } from "../analysis/steps.ts";
import type { RegisterPool } from "../contract.ts";
import { UNPLACED, type Board } from "./board.ts";
import { colour } from "./colour.ts";
import { routesOf } from "./split-code.ts";

/** A goal is worth one more copy for this many steps of the function. */
const STEPS_PER_COPY = 50;

/** The board for the smallest goal that takes only a few copies, and no memory; `undefined` if none beats `first`. */
export function reachGoal(
  first: Board,
  goals: Iterable<RegisterPool>,
  demand: Int32Array,
): Board | undefined {
  const { problem } = first;
  const { view, fixed } = problem;
  const used = lastUnits(first);
  for (const goal of goals) {
    const ranks = unitRanks(goal);
    if (first.sitesOfWeb.size === 0 && used.every((unit) => ranks[unit - goal.bank.firstUnit] !== OUTSIDE))
      break;
    if (excess({ demand, supply: supplyOf(view, goal, fixed) }) > 0) continue;
    const board = colour(problem, goal, Math.ceil(view.steps.count / STEPS_PER_COPY));
    if (board.stuckAt === undefined && copiesRun(board) <= Math.ceil(stepsRun(view.steps) / STEPS_PER_COPY))
      return board;
  }
  return undefined;
}

/** The units at which some web ends. */
function lastUnits({ problem, bases }: Board): number[] {
  const units = new Set<number>();
  for (const { index, end } of problem.webs.all)
    if (bases[index] !== UNPLACED) units.add(bases[index] + end - 1);
  return [...units];
}

/** Infinite if a route goes through memory. */
function copiesRun(board: Board): number {
  const { steps } = board.problem.view;
  return routesOf(board).reduce(
    (sum, { legs, to }) => sum + ((legs?.length ?? Infinity) - 1) * steps.weightOf(to.step),
    0,
  );
}

function stepsRun(steps: Steps): number {
  let sum = 0;
  for (let step = 0; step < steps.count; step++) sum += steps.weightOf(step);
  return sum;
}
