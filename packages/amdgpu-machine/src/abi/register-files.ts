/**
 * How the waves on one execution unit share its register files. Each wave is given whole granules,
 * so the registers that a wave may have fall in steps as the number of waves rises.
 */
import { alignUp } from "@wavesmith/mir-core/internal";
import type { AmdgpuTarget } from "../target.ts";

export interface RegisterFile {
  /** The most registers that one wave can name. */
  readonly addressable: number;
  /** The most registers that a wave may have if this many waves are to fit. */
  mostFor(waves: number): number;
  /** The fewest registers that keep more than this many waves from fitting; 0 if no number does. */
  fewestFor(waves: number): number;
  wavesWith(registers: number): number;
}

function alignDown(value: number, step: number): number {
  return Math.floor(value / step) * step;
}

/** How many waves one execution unit has room for. */
export function waveSlots(target: AmdgpuTarget): number {
  return target.processor.computeUnit.waveSlots;
}

/** A CPU with the `sgpr-init-bug` must always ask for exactly this many. */
export const SGPRS_WITH_INIT_BUG = 96;
const TRAP_HANDLER_SGPRS = 16;

const WAVES_AT_FIRST_STEP = 10;

/** The SGPRs. Every count but `addressable` includes vcc and the other extra SGPRs. */
export function scalarFile(target: AmdgpuTarget): RegisterFile {
  const slots = waveSlots(target);
  const { addressable: named, allocatable, pool } = target.processor.registerFiles.sgprs;
  if (!pool)
    return { addressable: named, mostFor: () => allocatable, fewestFor: () => 0, wavesWith: () => slots };
  const addressable = target.hasErratum("sgpr-init-bug") ? SGPRS_WITH_INIT_BUG : named;
  const forTraps = target.has("trap-handler") ? TRAP_HANDLER_SGPRS : 0;
  const share = (waves: number): number => alignDown(pool.total / waves - forTraps, pool.granule);
  return {
    addressable,
    mostFor: (waves) => Math.min(share(waves), allocatable),
    fewestFor: (waves) => (waves >= slots ? 0 : Math.min(share(waves + 1) + 1, addressable)),
    wavesWith: (registers) =>
      Math.min(slots, WAVES_AT_FIRST_STEP - pool.steps.filter((most) => registers > most).length),
  };
}

/** The most blocks that a wave may have, where VGPRs come in blocks at run time. */
export const DYNAMIC_VGPR_BLOCKS = 8;
/** How many AGPRs an instruction can name, on a CPU that has them. */
export const AGPR_COUNT = 256;

/** How many VGPRs an instruction can name, AGPRs aside. */
export function namedVgprs(target: AmdgpuTarget): number {
  if (!target.has("1024-addressable-vgprs")) return 256;
  return target.waveSize === 32 ? 1024 : 512;
}

/** Whether the AGPRs follow a wave's VGPRs in the same file. */
export function hasUnifiedAgprs({ processor }: AmdgpuTarget): boolean {
  return processor.registerFiles.agprs === "unified";
}

/** The VGPRs, with the AGPRs where the two share a file. `dynamicBlock` is 0 unless VGPRs come in blocks at run time. */
export function vectorFile(target: AmdgpuTarget, dynamicBlock: number): RegisterFile {
  const slots = waveSlots(target);
  const isShared = hasUnifiedAgprs(target);
  const isDynamic = dynamicBlock !== 0 && !isShared;
  const { vgprs } = target.processor.registerFiles;
  // A wave of half the lanes gets twice the registers from the same storage.
  const scale = target.waveSize === 32 ? 2 : 1;
  const total = vgprs.total * scale;
  const granule = isDynamic ? dynamicBlock : vgprs.granule * scale;
  const addressable = isShared ? total : isDynamic ? DYNAMIC_VGPR_BLOCKS * granule : namedVgprs(target);
  const share = (waves: number): number => alignDown(total / waves, granule);
  const wavesWith = (registers: number): number =>
    registers < granule
      ? slots
      : Math.max(1, Math.min(slots, Math.floor(total / alignUp(registers, granule))));
  const fewestFor = (asked: number): number => {
    const waves = Math.max(asked, wavesWith(addressable));
    if (waves >= slots || share(waves) === share(slots)) return 0;
    return Math.min(1 + Math.min(share(waves) - granule, share(waves + 1)), addressable);
  };
  return { addressable, mostFor: (waves) => Math.min(share(waves), addressable), fewestFor, wavesWith };
}

/** The SGPRs at the top of a wave's allocation that hold vcc, the xnack mask and flat_scratch, in that order. */
export function extraSgprs(
  target: AmdgpuTarget,
  uses: { readonly vcc: boolean; readonly flatScratch: boolean },
): number {
  const PAIR = 2;
  const { pool } = target.processor.registerFiles.sgprs;
  if (pool) {
    if (uses.flatScratch || target.has("architected-flat-scratch")) return (pool.hasXnackPair ? 3 : 2) * PAIR;
    if (target.usesXnack) return 2 * PAIR;
  }
  return uses.vcc ? PAIR : 0;
}
