/**
 * Whole-wave values: those that are written in lanes that are switched off. They get VGPRs of their
 * own for the whole function, since any other VGPR may hold a stopped lane's value, or the caller's.
 */
import { isDebug, isDef, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import type { AmdgpuFunction } from "../function-info/function-info.ts";
import { UNITS_PER_DWORD } from "../machine/registers.ts";
import { amdgpu } from "../target.ts";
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
  /** Those that no instruction names, the best first: the ones that survive every call, then the cheapest. */
  readonly order: readonly PhysicalRegister[];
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
    for (const { register } of liveIns) if (register.bank === pool.bank) named.add(register);
    for (const each of instructions) {
      if (isDebug(each)) continue;
      for (const operand of each.operands) {
        if (operand.kind === "physical" && operand.register.bank === pool.bank) named.add(operand.register);
        else if (operand.kind === "register-mask" && !target.describe(each.opcode).isReturn)
          survivors.retainAll(operand.mask.preserved);
      }
      widest = Math.max(widest, vgprsNeeded(each, widths));
    }
  }
  const unnamed = pool.order.filter((each) => !named.hasAny(each));
  const order = [
    ...unnamed.filter((each) => survivors.hasAll(each)),
    ...unnamed.filter((each) => !survivors.hasAll(each)),
  ];
  // A wide operand needs its registers in one run, which a reserved one in the middle would break.
  const isTight = widest * 2 > pool.order.length;
  return {
    order: isTight ? unnamed.toSorted((a, b) => b.unit - a.unit) : order,
    count: Math.min(unnamed.length, pool.order.length - widest),
  };
}

/** At most how many ordinary VGPRs an instruction needs at once. */
function vgprsNeeded({ operands }: Instruction, widths: readonly number[]): number {
  let read = 0;
  let written = 0;
  for (const operand of operands) {
    if (operand.kind !== "virtual" || widths[operand.register] === 0) continue;
    const count = Math.ceil((operand.part?.width ?? widths[operand.register]) / UNITS_PER_DWORD);
    if (isDef(operand)) written += count;
    if (!isDef(operand) || operand.flags & RegisterFlag.EarlyClobber) read += count;
  }
  return Math.max(read, written);
}
