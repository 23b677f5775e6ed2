import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { relievePressure } from "@wavesmith/regalloc-spill";
import { laneModel } from "./lanes.ts";
import { poolOf } from "./pools.ts";
import { isCheap, isRematerializable } from "./rematerialize.ts";
import { serializeSlices } from "./slices/serialize.ts";
import { agprValues } from "./vector-banks.ts";
import { wholeWaveValues } from "./whole-wave.ts";

/** A function as the spiller meets it: after what allocation does to save VGPRs without memory. For tools that explain it. */
export function beforeSpilling(original: AmdgpuFunction, allocated: AmdgpuFunction): AmdgpuFunction {
  const fn = serializeSlices(original);
  const target = amdgpu(fn);
  const { vgpr } = target.banks;
  const elsewhere = new Set([...agprValues(fn), ...wholeWaveValues(fn)]);
  return relievePressure(fn, {
    pool: poolOf(allocated, vgpr),
    selects: (register) =>
      !elsewhere.has(register) && (fn.virtualRegisters[register]?.class?.banks.includes(vgpr) ?? false),
    lanes: laneModel(target),
    mergedSpillWidths: [],
    isRematerializable: (each) => isRematerializable(target, each),
    isCheap: (each) => isCheap(target, each),
  });
}
