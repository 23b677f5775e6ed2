/** AMDGPUUsage's DWARF numbers for registers. Each names one dword of each lane. */
import { sgprNumber, UNITS_PER_DWORD, waveNumbers, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";

export function isVectorNumber(number: number): boolean {
  return number >= waveNumbers(32).vgpr;
}

/** Of each dword that the register has a part in; none for a special register. */
export function registerNumbers(
  { bank, unit, width }: Omit<PhysicalRegister, "name">,
  waveSize: number,
): number[] {
  const { name } = bank;
  if (name !== "sgpr" && name !== "vgpr" && name !== "agpr") return [];
  const first = Math.floor((unit - bank.firstUnit) / UNITS_PER_DWORD);
  const vectors = waveNumbers(waveSize);
  return Array.from({ length: Math.ceil(width / UNITS_PER_DWORD) }, (_, index) =>
    name === "sgpr" ? sgprNumber(first + index) : vectors[name] + first + index,
  );
}

/** Of every SGPR and VGPR, and of the AGPRs where there are any. */
export function allNumbers(target: AmdgpuTarget): number[] {
  const { sgpr, vgpr, agpr } = target.banks;
  return [sgpr, vgpr, ...(target.has("mai-insts") ? [agpr] : [])].flatMap((bank) =>
    registerNumbers({ bank, unit: bank.firstUnit, width: bank.unitCount }, target.waveSize),
  );
}

/** Of the registers that these units are part of. */
export function numbersIn(units: readonly number[], { banks, waveSize }: AmdgpuTarget): Set<number> {
  return new Set(
    [banks.sgpr, banks.vgpr, banks.agpr].flatMap((bank) =>
      units
        .filter((unit) => unit >= bank.firstUnit && unit < bank.firstUnit + bank.unitCount)
        .flatMap((unit) => registerNumbers({ bank, unit, width: 1 }, waveSize)),
    ),
  );
}
