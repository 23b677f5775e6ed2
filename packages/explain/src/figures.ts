import {
  countSpills,
  moduleResources,
  wavesAllowedByGroups,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type Resources,
} from "@wavesmith/amdgpu-machine";
import type { MachineModule } from "@wavesmith/mir-core";
import type { Figures, FunctionExplanation } from "./model.ts";
import type { Spill } from "./spills/spilled-values.ts";

export type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

/** `ldsBytes` counts dynamic LDS, which the compiler knows nothing of. */
export function resourcesOf(module: AmdgpuModule, fn: AmdgpuFunction, ldsBytes: number): Resources {
  const resources = moduleResources(module).get(fn.name);
  if (!resources) throw new Error(`'${fn.name}' is not in its module`);
  return { ...resources, occupancy: Math.min(resources.occupancy, wavesAllowedByGroups(fn, ldsBytes)) };
}

export function figuresOf(fn: AmdgpuFunction, used: Resources, spills: readonly Spill[]): Figures {
  const { sgprs, vgprs, agprs, scratchBytes, occupancy } = used;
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

/** Orders by spills to scratch, and then by all spills. */
export function bySpills(a: Pick<Figures, "spills">, b: Pick<Figures, "spills">): number {
  return a.spills.scratch - b.spills.scratch || totalSpills(a) - totalSpills(b);
}

/** What a function saves for its caller does not count. */
export function spillsOwnValues({ spilledValues }: Pick<FunctionExplanation, "spilledValues">): boolean {
  return spilledValues.some(({ reason }) => reason !== "callee-saved");
}
