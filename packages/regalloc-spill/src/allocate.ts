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
 * 4. If splitting costs much, `margins.ts` repeats the last two steps with more spilled.
 *
 * Spilled values are left in slots that are still virtual, for `placeSpills` to put in a spare bank
 * or in memory once every bank has been allocated.
 */
import type { MachineFunction } from "@wavesmith/mir-core";
import { excess, type PressureCurve } from "@wavesmith/mir-core/internal";
import { fixedIntervals, type FixedIntervals } from "./analysis/fixed.ts";
import { pressureOf, limitOf } from "./analysis/pressure.ts";
import type { Selection } from "./analysis/scan.ts";
import { findSegments, type Segments } from "./analysis/segments.ts";
import { isSpillSlot } from "./analysis/slot-flag.ts";
import { viewOf, type View } from "./analysis/view.ts";
import { findWebs } from "./analysis/webs.ts";
import { reachGoal } from "./assign/goals.ts";
import { findHints } from "./assign/hints.ts";
import { cheapestPacking, FULL, LOOSE } from "./assign/packings.ts";
import { rewrite } from "./assign/rewrite.ts";
import { clearShadows } from "./assign/shadows.ts";
import { shortage } from "./assign/shortage.ts";
import type { AllocationRequest } from "./contract.ts";
import { cheapestAttempt, type Attempt } from "./margins.ts";
import { sinkDerivedValues } from "./spill/derived.ts";
import { spill } from "./spill/spill.ts";

interface Analysis<Info> {
  readonly fn: MachineFunction<Info>;
  readonly view: View;
  readonly segments: Segments;
  readonly fixed: FixedIntervals;
}

interface Measured<Info> extends Analysis<Info> {
  readonly curve: PressureCurve;
}

interface Assigned<Info> extends Attempt {
  readonly fn: MachineFunction<Info>;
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
  const selection = { ...request, selected };
  const measured = relieve(measure(given, selection), request, selection);
  if (measured.view.events.operands.length === 0) return given;

  const spilling = forItsTier(request, excess(measured.curve));
  const attempt = (limit: Int32Array): Assigned<Info> => spillAndAssign(measured, limit, spilling, selection);
  const first = attempt(measured.curve.limit);
  if (first.assignment.stuckAt !== undefined) throw shortage(first.assignment, first.assignment.stuckAt);
  const { fn, assignment } = spilling.timing ? cheapestAttempt(first, measured.curve.limit, attempt) : first;
  const better =
    fn === measured.fn && request.goals
      ? reachGoal(assignment, request.goals, measured.curve.pressure)
      : undefined;
  if (request.lingering) clearShadows(better ?? assignment, request.lingering);
  return rewrite(fn, better ?? assignment, request);
}

/** What `allocate` does before it spills: cheap derived values move to their readers, if the pressure is too high. */
export function relievePressure<Info>(
  fn: MachineFunction<Info>,
  request: AllocationRequest,
): MachineFunction<Info> {
  const selected = fn.virtualRegisters.map((_, register) => request.selects(register));
  const { view, segments, curve } = measure(fn, { ...request, selected });
  return excess(curve) > 0 ? sinkDerivedValues(fn, view, segments, request, curve) : fn;
}

function measure<Info>(fn: MachineFunction<Info>, selection: Selection): Measured<Info> {
  const { view, segments, fixed } = analyze(fn, selection);
  const curve = { pressure: pressureOf(view, segments), limit: limitOf(view, selection.pool, fixed) };
  return { fn, view, segments, fixed, curve };
}

/** Lowers the pressure without memory, if it is too high. */
function relieve<Info>(
  measured: Measured<Info>,
  request: AllocationRequest,
  selection: Selection,
): Measured<Info> {
  const { fn, view, segments, curve } = measured;
  const sunk = excess(curve) > 0 ? sinkDerivedValues(fn, view, segments, request, curve) : fn;
  return sunk === fn ? measured : measure(sunk, selection);
}

/** A spare bank is quick, and is filled register by register, so a wide or early spill would only be harder to place. */
function forItsTier(request: AllocationRequest, excessUnits: number): AllocationRequest {
  const needsMemory = !request.spareUnits || (excessUnits > 0 && excessUnits > request.spareUnits());
  return needsMemory ? request : { ...request, timing: undefined, mergedSpillWidths: [] };
}

function spillAndAssign<Info>(
  measured: Measured<Info>,
  limit: Int32Array,
  request: AllocationRequest,
  selection: Selection,
): Assigned<Info> {
  const curve = { pressure: measured.curve.pressure, limit };
  const spilled = excess(curve) > 0 ? spill(measured.fn, measured.view, request, curve) : undefined;
  const { fn, view, segments, fixed } = spilled
    ? analyze(spilled.fn, { ...selection, isCached: spilled.isCached })
    : measured;
  const webs = findWebs(view, segments);
  const hints = findHints(view, webs, request.pool.bank);
  const assignment = cheapestPacking(
    {
      view,
      webs,
      fixed,
      hints,
      canCopy: !request.isWholeWave,
      packing: spilled && request.timing ? FULL : LOOSE,
    },
    request.pool,
  );
  return { fn, assignment, traffic: spilled?.traffic ?? 0 };
}

function analyze<Info>(fn: MachineFunction<Info>, selection: Selection): Analysis<Info> {
  const view = viewOf(fn, selection);
  return { fn, view, segments: findSegments(view), fixed: fixedIntervals(view, selection.pool) };
}
