/**
 * Register allocation, bank by bank. Each bank spills into those after it: SGPRs into the lanes of
 * whole-wave VGPRs, and VGPRs and AGPRs into each other's free registers, then into scratch.
 */
import {
  amdgpu,
  reservedRegisters,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import { finishAllocation, isDebug, updateFunction, withLiveIns, type Pass } from "@wavesmith/mir-core";
import {
  allocate,
  measurePressure,
  placeSpills,
  type AllocationRequest,
  type RegisterPool,
} from "@wavesmith/regalloc-spill";
import { RegisterSet, type RegisterBank } from "@wavesmith/register-info";
import { castDraft } from "immer";
import { useRealClobbers } from "./call-clobbers.ts";
import { laneModel } from "./lanes.ts";
import { lingeringOf } from "./lingering.ts";
import { occupancyGoals, poolOf, poolWith, scalarPool, withoutCalleeSaved } from "./pools.ts";
import { makeFunctionsPrivate } from "./private-calls.ts";
import { isCheap, isRematerializable } from "./rematerialize.ts";
import { readSetInactiveMasks } from "./set-inactive.ts";
import { spillSgprsToLanes } from "./sgpr-lanes.ts";
import { scratchTiming, spillCode } from "./spill-code.ts";
import { serializeSlices } from "./slices/serialize.ts";
import { agprValues } from "./vector-banks.ts";
import { spareVgprs, wholeWaveValues } from "./whole-wave.ts";

/** One scratch instruction moves up to four dwords. */
const SCRATCH_WIDTHS = [4, 3, 2, 1].map((dwords) => dwords * UNITS_PER_DWORD);
/** Whole-wave values may have this share of what the VGPRs can spare before they are spilled themselves. */
const WHOLE_WAVE_SHARE = 0.5;
/** But never fewer registers than this, if there are that many: one instruction may need them all. */
const FEWEST_WHOLE_WAVE_VGPRS = 8;

export const allocationPasses: readonly Pass<AmdgpuFunctionInfo>[] = [
  {
    name: "greedy",
    prepare: makeFunctionsPrivate,
    run: (fn, context) =>
      allocateScalars(useRealClobbers(serializeSlices(readSetInactiveMasks(fn)), context)),
  },
  { name: "si-lower-sgpr-spills", run: spillSgprsToLanes },
  { name: "greedy", run: allocateWholeWave },
  { name: "greedy", run: allocateVectors },
];

function request(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  selects: (register: number) => boolean,
): AllocationRequest {
  const target = amdgpu(fn);
  return {
    pool,
    selects,
    mergedSpillWidths: [],
    isRematerializable: (each) => isRematerializable(target, each),
  };
}

function mayTake(fn: AmdgpuFunction, register: number, bank: RegisterBank): boolean {
  return fn.virtualRegisters[register]?.class?.banks.includes(bank) ?? false;
}

function allocateScalars(given: AmdgpuFunction): AmdgpuFunction {
  const fn = withLiveIns(given, reservedRegisters(given));
  const { sgpr, vgpr } = amdgpu(fn).banks;
  const pool = scalarPool(fn);
  const isScalar = (register: number): boolean => mayTake(fn, register, sgpr) && !mayTake(fn, register, vgpr);
  const allocated = allocate(fn, {
    ...request(fn, pool, isScalar),
    goals: occupancyGoals(fn, pool),
    lingering: lingeringOf(fn, pool, true),
  });
  if (allocated === fn) return fn;
  const placed = placeSpills(allocated, { source: pool, ...spillCode(fn, "S") });
  return updateFunction(placed, ({ info, properties }) => {
    info.hasSpilledSGPRs ||= placed.stack.length > fn.stack.length;
    properties.isSSA = false;
  });
}

function allocateWholeWave(fn: AmdgpuFunction): AmdgpuFunction {
  const values = wholeWaveValues(fn);
  if (values.size === 0) return fn;
  const target = amdgpu(fn);
  const spare = spareVgprs(fn, values);
  const { count } = spare;
  const holdsOnlyLanes = [...values].every((each) => fn.virtualRegisters[each]?.flags.length !== 0);
  const fewest = holdsOnlyLanes ? 1 : Math.min(count, FEWEST_WHOLE_WAVE_VGPRS);
  const size = Math.max(Math.floor(count * WHOLE_WAVE_SHARE), fewest, 1);
  const chosen = poolWith(target, target.banks.vgpr, spare.choose(size));
  // A whole-wave spill cannot move half a register.
  const pool = holdsOnlyLanes ? chosen : { ...chosen, granule: UNITS_PER_DWORD };

  const selection = request(fn, pool, (register) => values.has(register));
  const allocated = allocate(fn, { ...selection, isWholeWave: true, isRematerializable: () => false });
  const placed = placeSpills(allocated, { source: pool, isWholeWave: true, ...spillCode(fn, "WWM_V") });
  const named = new RegisterSet(target.registers.unitCount);
  placed.blocks.forEach((block, index) => {
    // No instruction named a register of the pool before.
    if (block === fn.blocks[index]) return;
    for (const { operands } of block.instructions.filter((each) => !isDebug(each))) {
      for (const operand of operands) if (operand.kind === "physical") named.add(operand.register);
    }
  });
  const taken = pool.order.filter((register) => named.hasAny(register));
  return updateFunction(placed, ({ info, properties }) => {
    info.wwmReservedRegs = castDraft([...fn.info.wwmReservedRegs, ...taken]);
    info.hasSpilledVGPRs ||= placed.stack.length > fn.stack.length;
    properties.isSSA = false;
  });
}

/** The units of a pool that no physical register takes, where they take the most. */
function unitsLeft(fn: AmdgpuFunction, pool: RegisterPool): number {
  const { supply } = measurePressure(fn, { pool, selects: () => false });
  return supply.reduce((least, each) => Math.min(least, each), Infinity);
}

function allocateVectors(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.virtualRegisters.length === 0) return fn;
  const target = amdgpu(fn);
  const lanes = laneModel(target);
  const vgprs = poolOf(fn, target.banks.vgpr);
  const agprs = poolOf(fn, target.banks.agpr);
  const inAgprs = agprValues(fn);
  const isVgpr = (register: number): boolean => mayTake(fn, register, vgprs.bank) && !inAgprs.has(register);

  let result = fn;
  if (inAgprs.size > 0)
    result = allocate(result, { ...request(fn, agprs, (each) => inAgprs.has(each)), lanes });
  const goals = inAgprs.size === 0 ? occupancyGoals(fn, vgprs) : [];
  result = allocate(result, {
    ...request(fn, vgprs, isVgpr),
    lanes,
    goals,
    lingering: lingeringOf(fn, vgprs, inAgprs.size === 0),
    mergedSpillWidths: SCRATCH_WIDTHS,
    timing: scratchTiming(target),
    spareUnits: agprs.order.length === 0 ? undefined : () => unitsLeft(result, withoutCalleeSaved(fn, agprs)),
    isCheap: (each) => isCheap(target, each),
  });
  for (const [source, other, kind] of [
    [vgprs, agprs, "V"],
    [agprs, vgprs, "A"],
  ] as const) {
    // A register that must be saved for the caller costs as much as the spill that it would avoid.
    const spare = withoutCalleeSaved(fn, other);
    result = placeSpills(result, { source, spare, lanes, ...spillCode(fn, kind) });
  }
  const hasSpilled = result.stack.length > fn.stack.length;
  return updateFunction(finishAllocation(result), ({ info }) => {
    info.hasSpilledVGPRs ||= hasSpilled;
  });
}
