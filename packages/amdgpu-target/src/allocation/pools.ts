/** The registers that values may take, in the order in which they should be tried. */
import {
  amdgpu,
  calleeSavedRegisters,
  maxSgprsForWaves,
  maxVgprsForWaves,
  perTarget,
  reservedRegisters,
  stackRegisters,
  UNITS_PER_DWORD,
  wavesPerUnit,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { registerMaskOf, type RegisterMask } from "@wavesmith/mir-core";
import type { RegisterPool } from "@wavesmith/regalloc-spill";
import {
  indexInBank,
  overlaps,
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
  type RegisterBank,
} from "@wavesmith/register-info";

const HALF = 1;
const PAIR = 2 * UNITS_PER_DWORD;
const QUAD = 4 * UNITS_PER_DWORD;

/** The allocator caches what follows from a pool, so functions with equal pools share one object. */
const sharedPools = perTarget(() => new Map<string, RegisterPool>());
/** What has been cut from each pool, by a key that says how. */
const subsets = new WeakMap<RegisterPool, Map<string | number, RegisterPool>>();

/** The unreserved registers of a bank. Those that would have to be saved for the caller come last. */
export function poolOf(fn: AmdgpuFunction, bank: RegisterBank): RegisterPool {
  const target = amdgpu(fn);
  const usable = new RegisterSet(target.registers.unitCount).addRange(bank.firstUnit, bank.unitCount);
  usable.deleteAll(reservedRegisters(fn));
  for (const register of stackRegisters(fn)) usable.delete(register);
  const costly = usable.clone().retainAll(calleeSavedRegisters(fn));
  const registersIn = (set: RegisterSet): PhysicalRegister[] =>
    set
      .units()
      .flatMap((unit) =>
        unit % UNITS_PER_DWORD === 0 ? (target.registers.registerAt(unit, UNITS_PER_DWORD) ?? []) : [],
      );
  return shared(target, bank.name + keyOf(usable, bank) + keyOf(costly, bank), () =>
    poolWith(target, bank, [...registersIn(usable.deleteAll(costly)), ...registersIn(costly)]),
  );
}

const WORD_BITS = 32;

/** The words of a set that hold a bank's units, two characters each. */
function keyOf({ words }: ReadonlyRegisterSet, { firstUnit, unitCount }: RegisterBank): string {
  let key = " ";
  for (let word = Math.floor(firstUnit / WORD_BITS); word * WORD_BITS < firstUnit + unitCount; word++) {
    key += String.fromCharCode(words[word], words[word] >>> (WORD_BITS / 2));
  }
  return key;
}

/** The SGPRs, without vcc if no value's class has it: the spiller would count on room that nothing can take. */
export function scalarPool(fn: AmdgpuFunction): RegisterPool {
  const target = amdgpu(fn);
  const pool = poolOf(fn, target.banks.sgpr);
  const [whole, low] = [target.register("vcc"), target.register("vcc_lo")];
  if (fn.virtualRegisters.some((each) => each?.class && (each.class.has(low) || each.class.has(whole))))
    return pool;
  return subset(target, pool, "without vcc", (each) => !overlaps(each, whole));
}

function subset(
  target: AmdgpuTarget,
  pool: RegisterPool,
  key: string | number,
  keeps: (register: PhysicalRegister) => boolean,
): RegisterPool {
  let known = subsets.get(pool);
  if (!known) subsets.set(pool, (known = new Map<string | number, RegisterPool>()));
  let found = known.get(key);
  if (!found) known.set(key, (found = poolWith(target, pool.bank, pool.order.filter(keeps))));
  return found;
}

function shared(target: AmdgpuTarget, key: string, make: () => RegisterPool): RegisterPool {
  const pools = sharedPools(target);
  let pool = pools.get(key);
  if (!pool) pools.set(key, (pool = make()));
  return pool;
}

export function poolWith(
  target: AmdgpuTarget,
  bank: RegisterBank,
  order: readonly PhysicalRegister[],
): RegisterPool {
  return shared(target, bank.name + String.fromCharCode(...order.map(({ unit }) => unit)), () => {
    const hasHalves = bank === target.banks.vgpr && target.has("real-true16");
    return {
      bank,
      order,
      granule: hasHalves ? HALF : UNITS_PER_DWORD,
      alignment: alignmentRule(target, bank),
    };
  });
}

function alignmentRule(target: AmdgpuTarget, bank: RegisterBank): (width: number) => number {
  if (bank === target.banks.sgpr) return (width) => (width > PAIR ? QUAD : Math.max(width, UNITS_PER_DWORD));
  const tupleAlignment = target.has("vgpr-align2") ? PAIR : UNITS_PER_DWORD;
  return (width) => (width > UNITS_PER_DWORD ? tupleAlignment : width);
}

/** The part of a pool from `poolOf` that the function may use without saving it. */
export function withoutCalleeSaved(fn: AmdgpuFunction, pool: RegisterPool): RegisterPool {
  const preserved = calleeSavedRegisters(fn);
  const last = pool.order.at(-1);
  if (!last || !preserved.hasAny(last)) return pool;
  return subset(amdgpu(fn), pool, keyOf(preserved, pool.bank), (each) => !preserved.hasAny(each));
}

/** How many registers of a pool's bank the function's calls take anyway, for their operands or in known callees. */
function takenByCalls(fn: AmdgpuFunction, { bank, order }: RegisterPool): number {
  if (!fn.frame.hasCalls) return 0;
  let taken = 0;
  const take = (register: PhysicalRegister): void => {
    if (register.bank === bank && !register.name.startsWith("vcc"))
      taken = Math.max(taken, indexInBank(register) + 1);
  };
  const seen = new Set<RegisterMask>();
  for (const { instructions } of fn.blocks)
    for (const each of instructions) {
      const mask = registerMaskOf(each);
      if (!mask) continue;
      for (const operand of each.operands)
        if (operand.kind === "physical" && order.includes(operand.register)) take(operand.register);
      if (mask.name !== undefined || seen.has(mask)) continue;
      seen.add(mask);
      for (const register of order) if (!mask.preserved.hasAll(register)) take(register);
    }
  return taken;
}

/** The subsets of a pool that need no saves and each let one more wave run, the smallest first. */
export function* occupancyGoals(fn: AmdgpuFunction, whole: RegisterPool): Iterable<RegisterPool> {
  const pool = withoutCalleeSaved(fn, whole);
  const target = amdgpu(fn);
  const mostFor = pool.bank === target.banks.sgpr ? maxSgprsForWaves : maxVgprsForWaves;
  const taken = takenByCalls(fn, pool);
  let previous: RegisterPool | undefined;
  for (let waves = Math.min(fn.info.occupancy, wavesPerUnit(fn).max); waves > 0; waves--) {
    const limit = mostFor(fn, waves);
    if (limit < taken && waves > 1) continue;
    // vcc lies above the SGPRs, and is paid for whether or not it is used.
    const isWithin = (each: PhysicalRegister): boolean =>
      indexInBank(each) < limit || each.name.startsWith("vcc");
    const goal = subset(target, pool, limit, isWithin);
    if (goal === whole) return;
    if (goal !== previous) yield (previous = goal);
  }
}
