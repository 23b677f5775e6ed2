import {
  countSpills,
  moduleResources,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type Resources,
} from "@wavesmith/amdgpu-machine";
import type { MachineModule } from "@wavesmith/mir-core";
import type { Figures } from "./model.ts";
import type { Spill } from "./spills/spilled-values.ts";

export type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

export function resourcesOf(module: AmdgpuModule, { name }: AmdgpuFunction): Resources {
  const resources = moduleResources(module).get(name);
  if (!resources) throw new Error(`'${name}' is not in its module`);
  return resources;
}

export function figuresOf(module: AmdgpuModule, fn: AmdgpuFunction, spills: readonly Spill[]): Figures {
  const { sgprs, vgprs, agprs, scratchBytes, occupancy } = resourcesOf(module, fn);
  const { lanes, scratch } = countSpills(fn);
  const parked = spills.flatMap(({ tier, moves }) =>
    tier === "registers" ? moves.filter(({ isStore }) => isStore) : [],
  );
  return {
    registers: { sgpr: sgprs, vgpr: vgprs, agpr: agprs },
    spills: { lanes, registers: parked.length, scratch },
    scratchBytes,
    occupancy,
  };
}

/** The dwords that are stored, in all tiers. */
export function totalSpills({ spills }: Pick<Figures, "spills">): number {
  return spills.lanes + spills.registers + spills.scratch;
}
