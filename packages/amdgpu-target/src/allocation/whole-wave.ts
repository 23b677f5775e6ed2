/**
 * Whole-wave values: those that are written in lanes that are switched off. They get VGPRs of their
 * own for the whole function, since any other VGPR may hold a stopped lane's value, or the caller's.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, RegisterFlag, type Instruction, type VirtualOperand } from "@wavesmith/mir-core";
import type { RegisterPool } from "@wavesmith/regalloc-spill";
import { RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import { alignUp } from "@wavesmith/mir-core/internal";
import { closesWholeWave, opensWholeWave } from "./lanes.ts";
import { poolOf } from "./pools.ts";

export const WHOLE_WAVE_FLAG = "WWM_REG";

/** The numbers of the function's whole-wave virtual registers. */
export function wholeWaveValues(fn: AmdgpuFunction): Set<number> {
  const { vgpr } = amdgpu(fn).banks;
  const values = new Set<number>();
  const add = (register: number): void => {
    if (fn.virtualRegisters[register]?.class?.banks.includes(vgpr)) values.add(register);
  };
  fn.virtualRegisters.forEach((each, register) => {
    if (each?.flags.includes(WHOLE_WAVE_FLAG)) add(register);
  });
  for (const { instructions } of fn.blocks) {
    let inWholeWave = false;
    for (const each of instructions) {
      inWholeWave = inWholeWave ? !closesWholeWave(each) : opensWholeWave(each);
      if (!inWholeWave && each.opcode !== "V_WRITELANE_B32" && each.opcode !== "SI_SPILL_S32_TO_VGPR")
        continue;
      for (const operand of each.operands)
        if (operand.kind === "virtual" && isDef(operand)) add(operand.register);
    }
  }
  return values;
}

/** What the VGPRs can spare for whole-wave values. */
export interface SpareVgprs {
  /** Some that no instruction names: the ones that survive every call, then the cheapest. */
  choose(count: number): PhysicalRegister[];
  /** How many can go before some instruction's own operands no longer fit in the rest. */
  readonly count: number;
}

export function spareVgprs(fn: AmdgpuFunction, wholeWave: ReadonlySet<number>): SpareVgprs {
  const target = amdgpu(fn);
  const pool = poolOf(fn, target.banks.vgpr);
  const named = new RegisterSet(
    target.registers.unitCount,
    fn.liveIns.map(({ register }) => register),
  );
  const survivors = new RegisterSet(target.registers.unitCount, pool.order);
  const widths = fn.virtualRegisters.map((each, register) =>
    each?.class?.banks.includes(pool.bank) && !wholeWave.has(register) ? each.class.width : 0,
  );
  let widest = 0;
  for (const { instructions, liveIns } of fn.blocks) {
    for (let at = 0; at < liveIns.length; at++)
      if (liveIns[at].register.bank === pool.bank) named.add(liveIns[at].register);
    for (const each of instructions) {
      if (isDebug(each)) continue;
      // No more than this is read, or written. Working out the true need is slow.
      let read = 0;
      let written = 0;
      for (let at = 0; at < each.operands.length; at++) {
        const operand = each.operands[at];
        if (operand.kind === "virtual") {
          const width = mostUnits(widths[operand.register], pool);
          if (isDef(operand)) written += width;
          if (!isDef(operand) || operand.flags & RegisterFlag.EarlyClobber) read += width;
        } else if (operand.kind === "physical" && operand.register.bank === pool.bank)
          named.add(operand.register);
        else if (operand.kind === "register-mask" && !target.describe(each.opcode).isReturn)
          survivors.retainAll(operand.mask.preserved);
      }
      if (Math.max(read, written) > widest * UNITS_PER_DWORD)
        widest = Math.max(widest, vgprsNeeded(each, widths, pool));
    }
  }
  const unnamed = pool.order.filter((each) => !named.hasAny(each));
  const order = [
    ...unnamed.filter((each) => survivors.hasAll(each)),
    ...unnamed.filter((each) => !survivors.hasAll(each)),
  ];
  return {
    choose(count) {
      // Wide operands need their registers in one run, which a reserved one in the middle would break.
      const best = order.slice(0, count);
      return leavesRun(pool, best, widest)
        ? best
        : unnamed.toSorted((a, b) => b.unit - a.unit).slice(0, count);
    },
    count: Math.min(unnamed.length, pool.order.length - widest),
  };
}

function mostUnits(width: number, pool: RegisterPool): number {
  return alignUp(width, Math.max(pool.alignment(width), UNITS_PER_DWORD));
}

function leavesRun(pool: RegisterPool, taken: readonly PhysicalRegister[], length: number): boolean {
  const left = new Set(pool.order.map(({ unit }) => unit));
  for (const { unit } of taken) left.delete(unit);
  const width = length * UNITS_PER_DWORD;
  return [...left].some((first) => {
    let end = first;
    while (end < first + width && left.has(end)) end += UNITS_PER_DWORD;
    return end === first + width && (first - pool.bank.firstUnit) % pool.alignment(width) === 0;
  });
}

/** At most how many ordinary VGPRs an instruction needs at once. */
function vgprsNeeded({ operands }: Instruction, widths: readonly number[], pool: RegisterPool): number {
  const own = operands.filter(
    (each): each is VirtualOperand => each.kind === "virtual" && widths[each.register] > 0,
  );
  let read = 0;
  let written = 0;
  for (const register of new Set(own.map((each) => each.register))) {
    const same = own.filter((each) => each.register === register);
    const count = span(same, widths[register], pool);
    if (same.some(isDef)) written += count;
    if (same.some((each) => !isDef(each) || each.flags & RegisterFlag.EarlyClobber)) read += count;
  }
  return Math.max(read, written);
}

/** The VGPRs under some parts of one value, with the gaps between them and what alignment may waste. */
function span(operands: readonly VirtualOperand[], width: number, pool: RegisterPool): number {
  const step = Math.max(pool.alignment(width), UNITS_PER_DWORD);
  let [first, end] = [width, 0];
  for (const { part = { offset: 0, width } } of operands) {
    first = Math.min(first, part.offset);
    end = Math.max(end, part.offset + part.width);
  }
  return ((Math.ceil(end / step) - Math.floor(first / step)) * step) / UNITS_PER_DWORD;
}
