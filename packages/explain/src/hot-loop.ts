/**
 * Estimates the time of a function's hottest loop, on its scheduled code and by the scheduler's model.
 *
 * A loop is as hot as the cycles that its own blocks take to issue, times how often it is taken to run. One trip
 * passes through each of its blocks once. The waves of a SIMD share its units and fill one another's stalls, so the
 * loop is bound by its busiest unit if that has enough to do for all of them, and otherwise by one wave's time.
 */
import { timeTrip, type Wait } from "@wavesmith/amdgpu-emit/internal";
import { amdgpu, costOf, Unit, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  findLoops,
  isDebug,
  registerMaskOf,
  type Instruction,
  type Loop,
} from "@wavesmith/mir-core";
import { runsAt } from "./listing.ts";
import type { HotLoop, Place, Stall, UnitName } from "./model.ts";
import type { DebugInfo } from "./names/debug-info.ts";
import { Transfers } from "./spills/transfers.ts";

const UNIT_NAMES: Readonly<Record<Unit, UnitName>> = {
  [Unit.None]: "scalar",
  [Unit.Scalar]: "scalar",
  [Unit.Vector]: "vector",
  [Unit.Transcendental]: "transcendental",
  [Unit.Matrix]: "matrix",
  [Unit.ScalarMemory]: "scalar-memory",
  [Unit.Lds]: "lds",
  [Unit.VectorMemory]: "vector-memory",
};
/** A unit that works this share of the time is the bound. */
const SATURATED = 0.9;

export function hasLoop(fn: AmdgpuFunction): boolean {
  return findLoops(controlFlow(fn)).loops.length > 0;
}

export function hotLoopOf(fn: AmdgpuFunction, waves: number, debug: DebugInfo): HotLoop | undefined {
  const loop = hottestLoop(fn);
  if (!loop) return undefined;
  const target = amdgpu(fn);
  const cfg = controlFlow(fn);
  const blocks = Array.from(cfg.reversePostorder).filter((block) => loop.contains(block));
  const body = blocks.flatMap((block) => fn.blocks[block].instructions);
  const { cycles, waits } = timeTrip(target, body);
  const units = busyUnits(target, body);
  const place = placeOfLoop(body, debug);
  return {
    ...(place && { place }),
    loopDepth: loop.depth,
    hasBranches: blocks
      .slice(0, -1)
      .some((block) => cfg.successors[block].filter((each) => loop.contains(each)).length > 1),
    hasCalls: body.some((each) => registerMaskOf(each)),
    cycles,
    bound: boundOf(units[0], cycles, waits, waves),
    units,
    stalls: stallsOf(fn, body, waits, debug),
  };
}

function boundOf(
  busiest: HotLoop["units"][number],
  cycles: number,
  waits: readonly Wait[],
  waves: number,
): HotLoop["bound"] {
  const busy = busiest.cycles * waves;
  if (busy >= cycles * SATURATED) return busiest.unit;
  const waiting = waits.reduce((sum, wait) => sum + wait.cycles, 0);
  return 2 * waiting >= cycles - busy ? "latency" : "issue";
}

function hottestLoop(fn: AmdgpuFunction): Loop | undefined {
  const target = amdgpu(fn);
  const heat = new Map<Loop, number>();
  findLoops(controlFlow(fn)).innermost.forEach((loop, block) => {
    if (!loop) return;
    const cycles = fn.blocks[block].instructions.reduce(
      (sum, { opcode }) => sum + costOf(target, opcode).busy,
      0,
    );
    heat.set(loop, (heat.get(loop) ?? 0) + cycles * runsAt(loop.depth));
  });
  return [...heat].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}

function busyUnits(target: AmdgpuTarget, body: readonly Instruction[]): HotLoop["units"] {
  const busy = new Map<UnitName, number>([["scalar", 0]]);
  const add = (unit: UnitName, cycles: number): unknown => busy.set(unit, (busy.get(unit) ?? 0) + cycles);
  for (const { opcode } of body) {
    const cost = costOf(target, opcode);
    if (cost.busy > 0) add(UNIT_NAMES[cost.unit], cost.busy);
    if (cost.unit === Unit.Matrix || cost.unit === Unit.Transcendental) add("vector", cost.issue);
  }
  return Array.from(busy, ([unit, cycles]) => ({ unit, cycles })).sort((a, b) => b.cycles - a.cycles);
}

/** The branch that closes a loop has the line of its `for`. */
function placeOfLoop(body: readonly Instruction[], debug: DebugInfo): Place | undefined {
  const located = body.filter((each) => !isDebug(each) && debug.placeOf(each));
  const last =
    located.findLast(({ operands }) => operands.some(({ kind }) => kind === "block")) ?? located.at(-1);
  return last && debug.placeOf(last);
}

/** The waits of one line for one kind of result from one line count as one stall. */
function stallsOf(
  fn: AmdgpuFunction,
  body: readonly Instruction[],
  waits: readonly Wait[],
  debug: DebugInfo,
): Stall[] {
  const transfers = new Transfers(fn);
  // Spill code has no line, and counts as that of the code before it.
  let last: Place | undefined;
  const places = new Map(
    body.filter((each) => !isDebug(each)).map((each) => [each, (last = debug.placeOf(each) ?? last)]),
  );
  const stalls = new Map<string, Stall>();
  for (const { instruction, awaited, cycles } of waits) {
    const isReload = transfers.of(awaited)?.tier === "scratch";
    const waitsFor = isReload ? "reload" : UNIT_NAMES[costOf(amdgpu(fn), awaited.opcode).unit];
    const place = places.get(instruction) ?? last;
    const asked = ["reload", "scalar", "vector"].includes(waitsFor) ? undefined : debug.placeOf(awaited);
    const from = asked?.line === place?.line && asked?.file === place?.file ? undefined : asked;
    const key = JSON.stringify([place?.file, place?.line, waitsFor, from?.file, from?.line]);
    const sum = cycles + (stalls.get(key)?.cycles ?? 0);
    stalls.set(key, { ...(place && { place }), cycles: sum, waitsFor, ...(from && { from }) });
  }
  return [...stalls.values()].sort((a, b) => b.cycles - a.cycles);
}
