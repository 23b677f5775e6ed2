/** AMDGPUUsage's DWARF numbers for registers. Each names one dword of each lane. */
import { UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";

export const PROGRAM_COUNTER = 16;
const LOW_SGPRS = { first: 32, count: 64 };
const FIRST_HIGH_SGPR = 1088;
const FIRST_VECTOR = { wave32: { vgpr: 1536, agpr: 2048 }, wave64: { vgpr: 2560, agpr: 3072 } };

export function sgprNumber(index: number): number {
  return index < LOW_SGPRS.count ? LOW_SGPRS.first + index : FIRST_HIGH_SGPR + index - LOW_SGPRS.count;
}

export function isVectorNumber(number: number): boolean {
  return number >= FIRST_VECTOR.wave32.vgpr;
}

/** Of each dword that the register has a part in; none for a special register. */
export function registerNumbers(
  { bank, unit, width }: Omit<PhysicalRegister, "name">,
  waveSize: number,
): number[] {
  const { name } = bank;
  if (name !== "sgpr" && name !== "vgpr" && name !== "agpr") return [];
  const first = Math.floor((unit - bank.firstUnit) / UNITS_PER_DWORD);
  const vectors = waveSize === 32 ? FIRST_VECTOR.wave32 : FIRST_VECTOR.wave64;
  return Array.from({ length: Math.ceil(width / UNITS_PER_DWORD) }, (_, index) =>
    name === "sgpr" ? sgprNumber(first + index) : vectors[name] + first + index,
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
