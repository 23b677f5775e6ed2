/** The registers that values may take, in the order in which they should be tried. */
import type { RegisterPool } from "@wavesmith/regalloc-spill";
import { indexInBank, RegisterSet, type PhysicalRegister, type RegisterBank } from "@wavesmith/register-info";
import { calleeSavedRegisters } from "../abi/callee-saved.ts";
import { maxSgprsForWaves, maxVgprsForWaves } from "../abi/occupancy.ts";
import { reservedRegisters } from "../abi/reserved.ts";
import { wavesPerUnit } from "../abi/waves.ts";
import type { AmdgpuFunction } from "../function-info/function-info.ts";
import { UNITS_PER_DWORD } from "../machine/registers.ts";
import { amdgpu, type AmdgpuTarget } from "../target.ts";

const HALF = 1;
const PAIR = 2 * UNITS_PER_DWORD;
const QUAD = 4 * UNITS_PER_DWORD;

/** The allocator caches what follows from a pool, so functions with equal pools share one object. */
const sharedPools = new WeakMap<AmdgpuTarget, Map<string, RegisterPool>>();

/** The unreserved registers of a bank. Those that would have to be saved for the caller come last. */
export function poolOf(fn: AmdgpuFunction, bank: RegisterBank): RegisterPool {
  const target = amdgpu(fn);
  const reserved = reservedRegisters(fn);
  const preserved = calleeSavedRegisters(fn);
  const free: PhysicalRegister[] = [];
  const costly: PhysicalRegister[] = [];
  for (const unit of new RegisterSet(reserved.unitCount)
    .addRange(bank.firstUnit, bank.unitCount)
    .deleteAll(reserved)
    .units()) {
    const register =
      unit % UNITS_PER_DWORD === 0 ? target.registers.registerAt(unit, UNITS_PER_DWORD) : undefined;
    if (register) (preserved.hasUnit(unit) ? costly : free).push(register);
  }
  return poolWith(target, bank, free.concat(costly));
}

export function poolWith(
  target: AmdgpuTarget,
  bank: RegisterBank,
  order: readonly PhysicalRegister[],
): RegisterPool {
  let pools = sharedPools.get(target);
  if (!pools) sharedPools.set(target, (pools = new Map<string, RegisterPool>()));
  const key = bank.name + String.fromCharCode(...order.map(({ unit }) => unit));
  let pool = pools.get(key);
  if (!pool) {
    const hasHalves = bank === target.banks.vgpr && target.has("real-true16");
    pool = {
      bank,
      order,
      granule: hasHalves ? HALF : UNITS_PER_DWORD,
      alignment: alignmentRule(target, bank),
    };
    pools.set(key, pool);
  }
  return pool;
}

function alignmentRule(target: AmdgpuTarget, bank: RegisterBank): (width: number) => number {
  if (bank === target.banks.sgpr) return (width) => (width > PAIR ? QUAD : Math.max(width, UNITS_PER_DWORD));
  const tupleAlignment = target.has("vgpr-align2") ? PAIR : UNITS_PER_DWORD;
  return (width) => (width > UNITS_PER_DWORD ? tupleAlignment : width);
}

/** The part of a pool that the function may use without saving it. */
export function withoutCalleeSaved(fn: AmdgpuFunction, pool: RegisterPool): RegisterPool {
  const preserved = calleeSavedRegisters(fn);
  return poolWith(
    amdgpu(fn),
    pool.bank,
    pool.order.filter((each) => !preserved.hasAny(each)),
  );
}

const goalsByPool = new WeakMap<RegisterPool, Map<number, RegisterPool>>();

/** The subsets of a pool that need no saves and each let one more wave run, the smallest first. */
export function* occupancyGoals(fn: AmdgpuFunction, whole: RegisterPool): Iterable<RegisterPool> {
  const pool = withoutCalleeSaved(fn, whole);
  const target = amdgpu(fn);
  const mostFor = pool.bank === target.banks.sgpr ? maxSgprsForWaves : maxVgprsForWaves;
  let byLimit = goalsByPool.get(pool);
  if (!byLimit) goalsByPool.set(pool, (byLimit = new Map<number, RegisterPool>()));

  let previous: RegisterPool | undefined;
  for (let waves = Math.min(fn.info.occupancy, wavesPerUnit(fn).max); waves > 0; waves--) {
    const limit = mostFor(fn, waves);
    // vcc lies above the SGPRs, and is paid for whether or not it is used.
    const isWithin = (each: PhysicalRegister): boolean =>
      indexInBank(each) < limit || each.name.startsWith("vcc");
    const goal = byLimit.get(limit) ?? poolWith(target, pool.bank, pool.order.filter(isWithin));
    byLimit.set(limit, goal);
    if (goal === whole) return;
    if (goal !== previous) yield (previous = goal);
  }
}
