/**
 * Whole-wave values: those that are written in lanes that are switched off. They get VGPRs of their
 * own for the whole function, since any other VGPR may hold a stopped lane's value, or the caller's.
 */
import { isDebug, isDef, RegisterFlag, registerMaskOf, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet, type PhysicalRegister, type ReadonlyRegisterSet } from "@wavesmith/register-info";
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
  for (const { instructions } of fn.blocks) {
    let inWholeWave = false;
    for (const each of instructions) {
      inWholeWave = opensWholeWave(each) || (inWholeWave && !closesWholeWave(each));
      for (const operand of each.operands) {
        if (operand.kind !== "virtual" || !isDef(operand)) continue;
        const register = fn.virtualRegisters[operand.register];
        const ignoresExec =
          inWholeWave || each.opcode === "V_WRITELANE_B32" || each.opcode === "SI_SPILL_S32_TO_VGPR";
        const isWholeWave = ignoresExec || register?.flags.includes(WHOLE_WAVE_FLAG) === true;
        if (isWholeWave && register?.class?.banks.includes(vgpr)) values.add(operand.register);
      }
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

export function spareVgprs(
  fn: AmdgpuFunction,
  preserved: ReadonlyRegisterSet,
  wholeWave: ReadonlySet<number>,
): SpareVgprs {
  const target = amdgpu(fn);
  const pool = poolOf(fn, target.banks.vgpr, preserved);
  const named = new RegisterSet(
    target.registers.unitCount,
    fn.liveIns.map(({ register }) => register),
  );
  const survivors = new RegisterSet(target.registers.unitCount, pool.order);
  let widest = 0;
  for (const { instructions, liveIns } of fn.blocks) {
    for (const { register } of liveIns) named.add(register);
    for (const each of instructions) {
      if (isDebug(each)) continue;
      const mask = registerMaskOf(each);
      if (mask && !target.describe(each.opcode).isReturn) survivors.retainAll(mask.preserved);
      for (const operand of each.operands) if (operand.kind === "physical") named.add(operand.register);
      widest = Math.max(widest, vgprsNeeded(fn, each, wholeWave));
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
function vgprsNeeded(fn: AmdgpuFunction, { operands }: Instruction, wholeWave: ReadonlySet<number>): number {
  const { vgpr } = amdgpu(fn).banks;
  let read = 0;
  let written = 0;
  for (const operand of operands) {
    if (operand.kind !== "virtual" || wholeWave.has(operand.register)) continue;
    const ofClass = fn.virtualRegisters[operand.register]?.class;
    if (!ofClass?.banks.includes(vgpr)) continue;
    const count = Math.ceil((operand.part ?? ofClass).width / UNITS_PER_DWORD);
    if (isDef(operand)) written += count;
    if (!isDef(operand) || operand.flags & RegisterFlag.EarlyClobber) read += count;
  }
  return Math.max(read, written);
}
