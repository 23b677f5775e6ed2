/**
 * The allocator: spill first, then assign.
 *
 * Its input is scheduled, two-address MIR that is not in SSA form and may define tuples piece by
 * piece. One run takes the virtual registers that share a pool:
 *
 * 1. `analysis/` follows them part by part, and finds their webs and the pressure.
 * 2. If the pressure passes the pool anywhere, `spill/` adds stores, reloads and recomputations
 *    until it does not, and the webs are found again.
 * 3. `assign/` gives each web a register. Pressure that fits does not promise an aligned fit, so a
 *    web that fits nowhere is split.
 *
 * Spilled values are left in slots that are still virtual, for `placeSpills` to put in a spare bank
 * or in memory once every bank has been allocated.
 */
import type { MachineFunction } from "@wavesmith/mir-core";
import { fixedIntervals } from "./analysis/fixed.ts";
import { OUTSIDE, unitRanks } from "./analysis/pool.ts";
import { demandOf, excess, supplyOf, type Pressure } from "./analysis/pressure.ts";
import type { Selection } from "./analysis/scan.ts";
import { isSpillSlot } from "./analysis/slot-flag.ts";
import { viewOf } from "./analysis/view.ts";
import { findWebs } from "./analysis/webs.ts";
import { UNPLACED, type Board, type Problem } from "./assign/board.ts";
import { colour } from "./assign/colour.ts";
import { findHints } from "./assign/hints.ts";
import { rewrite } from "./assign/rewrite.ts";
import { shortage } from "./assign/shortage.ts";
import { routesOf } from "./assign/split-code.ts";
import type { AllocationRequest, RegisterPool } from "./contract.ts";
import { spill } from "./spill/spill.ts";

/** A goal is worth one more copy for this many steps of the function. */
const STEPS_PER_GOAL_COPY = 50;

/**
 * Gives physical registers to the virtual ones that the request selects, and adds them to the
 * live-in lists, which must be right. Throws a `CompileError` if an instruction needs more than the pool has.
 */
export function allocate<Info>(fn: MachineFunction<Info>, request: AllocationRequest): MachineFunction<Info> {
  const selected = fn.virtualRegisters.map((each, number) => request.selects(number) && !isSpillSlot(each));
  if (!selected.includes(true)) return fn;
  const problem = pose(fn, { ...request, selected });
  if (problem.view.events.operands.length === 0) return fn;

  const demand = demandOf(problem.view, problem.webs);
  const pressureIn = (pool: RegisterPool): Pressure => ({
    demand,
    supply: supplyOf(problem.view, pool, problem.fixed),
  });
  const pressure = pressureIn(request.pool);
  if (excess(pressure) > 0) {
    const { fn: spilled, isCached } = spill(fn, problem.view, request, pressure);
    return rewrite(
      spilled,
      mustColour(pose(spilled, { ...request, selected, isCached }), request.pool),
      request,
    );
  }
  const board = mustColour(problem, request.pool);
  const missed = missedGoals(board, request.goals ?? []).filter((goal) => excess(pressureIn(goal)) <= 0);
  return rewrite(fn, reachGoal(problem, missed) ?? board, request);
}

function pose(fn: MachineFunction, request: Selection): Problem {
  const view = viewOf(fn, request);
  const webs = findWebs(view);
  const fixed = fixedIntervals(view, request.pool);
  return {
    view,
    webs,
    fixed,
    hints: findHints(view, webs, request.pool.bank),
    canCopy: !request.isWholeWave,
  };
}

function mustColour(problem: Problem, pool: RegisterPool): Board {
  const board = colour(problem, pool);
  if (board.stuckAt !== undefined) throw shortage(board, board.stuckAt);
  return board;
}

/** The goals that are smaller than the first that the board lies in. */
function missedGoals({ problem, bases, sitesOfWeb }: Board, goals: Iterable<RegisterPool>): RegisterPool[] {
  const lastUnits = new Set<number>();
  for (const { index, end } of problem.webs.all)
    if (bases[index] !== UNPLACED) lastUnits.add(bases[index] + end - 1);
  const missed: RegisterPool[] = [];
  for (const goal of goals) {
    const ranks = unitRanks(goal);
    if (
      sitesOfWeb.size === 0 &&
      [...lastUnits].every((unit) => ranks[unit - goal.bank.firstUnit] !== OUTSIDE)
    )
      break;
    missed.push(goal);
  }
  return missed;
}

/** The board for the smallest goal that takes only a few copies, and no memory. */
function reachGoal(problem: Problem, goals: readonly RegisterPool[]): Board | undefined {
  const { steps } = problem.view;
  let allowance = 0;
  for (let step = 0; step < steps.count && goals.length > 0; step++)
    allowance += steps.weightOf(step) / STEPS_PER_GOAL_COPY;
  for (const goal of goals) {
    const board = colour(problem, goal, Math.ceil(steps.count / STEPS_PER_GOAL_COPY));
    if (board.stuckAt !== undefined) continue;
    const cost = routesOf(board).reduce(
      (sum, { legs, to }) => sum + ((legs?.length ?? Infinity) - 1) * steps.weightOf(to.step),
      0,
    );
    if (cost <= Math.ceil(allowance)) return board;
  }
  return undefined;
}
