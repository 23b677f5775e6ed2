/**
 * The allocator: spill first, then assign.
 *
 * Its input is scheduled, two-address MIR that is not in SSA form and may define tuples piece by
 * piece. One run takes the virtual registers that share a pool:
 *
 * 1. `analysis/` follows them part by part, and measures the pressure.
 * 2. If the pressure passes the pool anywhere, `spill/` adds stores, reloads and recomputations
 *    until it does not.
 * 3. `assign/` gives a register to each web, a connected piece of a value's life. Pressure that
 *    fits does not promise an aligned fit, so a web that fits nowhere is split.
 *
 * Spilled values are left in slots that are still virtual, for `placeSpills` to put in a spare bank
 * or in memory once every bank has been allocated.
 */
import type { MachineFunction } from "@wavesmith/mir-core";
import { excess } from "@wavesmith/mir-core/internal";
import { fixedIntervals, type FixedIntervals } from "./analysis/fixed.ts";
import { pressureOf, limitOf } from "./analysis/pressure.ts";
import type { Selection } from "./analysis/scan.ts";
import { findSegments, type Segments } from "./analysis/segments.ts";
import { isSpillSlot } from "./analysis/slot-flag.ts";
import { viewOf, type View } from "./analysis/view.ts";
import { findWebs } from "./analysis/webs.ts";
import { colour } from "./assign/colour.ts";
import { reachGoal } from "./assign/goals.ts";
import { findHints } from "./assign/hints.ts";
import { rewrite } from "./assign/rewrite.ts";
import { shortage } from "./assign/shortage.ts";
import type { AllocationRequest } from "./contract.ts";
import { spill } from "./spill/spill.ts";

interface Analysis<Info> {
  readonly fn: MachineFunction<Info>;
  readonly view: View;
  readonly segments: Segments;
  readonly fixed: FixedIntervals;
  /** The pressure at each position. It is left out once spilling has cut it down to the pool. */
  readonly pressure?: Int32Array;
}

/**
 * Gives physical registers to the virtual ones that the request selects, and adds them to the
 * live-in lists, which must be right. Throws a `CompileError` if an instruction needs more than the pool has.
 */
export function allocate<Info>(
  given: MachineFunction<Info>,
  request: AllocationRequest,
): MachineFunction<Info> {
  const selected = given.virtualRegisters.map(
    (each, number) => request.selects(number) && !isSpillSlot(each),
  );
  if (!selected.includes(true)) return given;
  const { fn, view, segments, fixed, pressure } = fitPressure(given, request, { ...request, selected });
  if (view.events.operands.length === 0) return given;

  const webs = findWebs(view, segments);
  const hints = findHints(view, webs, request.pool.bank);
  const assignment = colour({ view, webs, fixed, hints, canCopy: !request.isWholeWave }, request.pool);
  if (assignment.stuckAt !== undefined) throw shortage(assignment, assignment.stuckAt);
  const better = pressure && request.goals && reachGoal(assignment, request.goals, pressure);
  return rewrite(fn, better ?? assignment, request);
}

/** The analysis of the function, after spilling if it needs that. */
function fitPressure<Info>(
  fn: MachineFunction<Info>,
  request: AllocationRequest,
  selection: Selection,
): Analysis<Info> {
  const analysis = analyze(fn, selection);
  const { view, segments, fixed } = analysis;
  const curve = { pressure: pressureOf(view, segments), limit: limitOf(view, request.pool, fixed) };
  if (excess(curve) <= 0) return { ...analysis, pressure: curve.pressure };
  const spilled = spill(fn, view, request, curve);
  return analyze(spilled.fn, { ...selection, isCached: spilled.isCached });
}

function analyze<Info>(fn: MachineFunction<Info>, selection: Selection): Analysis<Info> {
  const view = viewOf(fn, selection);
  return { fn, view, segments: findSegments(view), fixed: fixedIntervals(view, selection.pool) };
}
