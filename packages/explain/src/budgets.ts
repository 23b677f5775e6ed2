/** Where each budget comes from. A thing is its source if the budget would be larger without it. */
import { registerBudget, workGroupSizes, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { Attribute, supposing } from "./attributes.ts";
import { settingOf } from "./language.ts";
import type { Bank, Budget, Language } from "./model.ts";
import { BANKS } from "./pressure.ts";

const SUSPECTS: Readonly<Record<Bank, readonly string[]>> = {
  sgpr: [Attribute.sgprs, Attribute.waves],
  vgpr: [Attribute.vgprs, Attribute.waves, Attribute.agprs],
  agpr: [Attribute.agprs, Attribute.vgprs, Attribute.waves],
};

export function budgetOf(fn: AmdgpuFunction, bank: Bank): number {
  return registerBudget(fn)[`${bank}s`];
}

export function explainBudgets(fn: AmdgpuFunction, language: Language): Budget[] {
  return BANKS.filter((bank) => budgetOf(fn, bank) > 0).map((bank) => explainBudget(fn, bank, language));
}

function explainBudget(fn: AmdgpuFunction, bank: Bank, language: Language): Budget {
  const registers = budgetOf(fn, bank);
  const isLarger = (other: AmdgpuFunction): boolean => budgetOf(other, bank) > registers;
  // Two things may each give the same budget, so what has been tried stays away.
  let freed = fn;
  for (const name of SUSPECTS[bank]) {
    const value = fn.ir.attributes[name];
    freed = supposing(freed, { [name]: null });
    if (value !== undefined && isLarger(freed))
      return {
        bank,
        registers,
        source: "attribute",
        detail: `"${name}"="${value}"`,
        setting: settingOf(language, fn, name, value),
      };
  }
  if (!isLarger(supposing(freed, { [Attribute.groupSize]: "1,1" })))
    return { bank, registers, source: "hardware" };
  const { max } = workGroupSizes(fn);
  const setting =
    language === "triton" ? settingOf(language, fn, Attribute.groupSize, String(max)) : undefined;
  return { bank, registers, source: "work-group-size", detail: String(max), ...(setting && { setting }) };
}
