/** How many waves of a function may run on one execution unit, registers aside. */
import type { MachineFunction, Target } from "@wavesmith/mir-core";
import { amdgpu, type AmdgpuTarget } from "../target.ts";
import { integerAttribute, rangeAttribute, type Range } from "./attributes.ts";
import { isOneWaveShader } from "./calling-convention.ts";
import { vectorFile, waveSlots, type RegisterFile } from "./register-files.ts";

const LARGEST_WORK_GROUP = 1024;
const BARRIERS_PER_CU = 16;
const DYNAMIC_BLOCK_SIZES = [16, 32];

/** The hardware that the waves of one work-group share: a compute unit, or from gfx10 on a pair of them. */
interface GroupHost {
  readonly executionUnits: number;
  readonly ldsBytes: number;
  readonly barriers: number;
}

function groupHost(target: AmdgpuTarget): GroupHost {
  const { executionUnits, ldsBytes, isPaired } = target.processor.computeUnit;
  const computeUnits = isPaired && !target.has("cumode") ? 2 : 1;
  return {
    executionUnits: computeUnits * executionUnits,
    ldsBytes: computeUnits * ldsBytes,
    barriers: computeUnits * BARRIERS_PER_CU,
  };
}

/** The work-items in the smallest and the largest work-group that the function may be launched in. */
export function workGroupSizes(fn: MachineFunction): Range {
  const { waveSize } = amdgpu(fn);
  const asked = rangeAttribute(fn, "amdgpu-flat-work-group-size");
  const isValid = asked && asked.min >= 1 && asked.min <= asked.max && asked.max <= LARGEST_WORK_GROUP;
  return isValid ? asked : { min: 1, max: isOneWaveShader(fn) ? waveSize : LARGEST_WORK_GROUP };
}

function wavesPerGroup(fn: MachineFunction): Range {
  const { waveSize } = amdgpu(fn);
  const { min, max } = workGroupSizes(fn);
  return { min: Math.ceil(min / waveSize), max: Math.ceil(max / waveSize) };
}

/** The most waves on an execution unit that the function's work-group sizes and this much LDS allow. */
export function wavesAllowedByGroups(fn: MachineFunction, ldsBytes: number): number {
  const target = amdgpu(fn);
  const host = groupHost(target);
  const slots = waveSlots(target) * host.executionUnits;
  const groupsByLds = Math.floor(host.ldsBytes / Math.max(ldsBytes, 1));
  if (groupsByLds === 0) return 1;
  // A group of one wave needs no barrier.
  const groupsOf = (waves: number): number =>
    Math.min(groupsByLds, Math.floor(slots / waves), waves === 1 ? slots : host.barriers);
  const { min, max } = wavesPerGroup(fn);
  const ofSmallest = groupsOf(min) * min;
  const ofLargest = groupsOf(max) * max;
  // As many groups as the smallest size allows may still fit when each is somewhat larger.
  const grown = groupsOf(min) * Math.min(max, Math.floor(slots / groupsOf(min)));
  const waves = ofLargest >= ofSmallest ? ofLargest : grown;
  return Math.max(1, Math.min(waveSlots(target), Math.ceil(waves / host.executionUnits)));
}

interface KnownWaves {
  readonly target: Target;
  readonly ldsSize: number;
  readonly waves: Range;
}

const knownWaves = new WeakMap<MachineFunction["ir"], KnownWaves>();

/** The waves on an execution unit that the function must allow, and the most that it wants. */
export function wavesPerUnit(fn: MachineFunction<{ readonly ldsSize: number }>): Range {
  const { ldsSize } = fn.info;
  let known = knownWaves.get(fn.ir);
  if (known?.target !== fn.target || known.ldsSize !== ldsSize)
    knownWaves.set(fn.ir, (known = { target: fn.target, ldsSize, waves: findWaves(fn, ldsSize) }));
  return known.waves;
}

function findWaves(fn: MachineFunction, ldsSize: number): Range {
  const target = amdgpu(fn);
  const slots = waveSlots(target);
  // llc adds the attribute when it lays out the LDS, so IR that has not been through llc has none.
  const max = wavesAllowedByGroups(fn, rangeAttribute(fn, "amdgpu-lds-size", Infinity)?.min ?? ldsSize);
  // One whole work-group must fit.
  const min = Math.min(max, Math.ceil(wavesPerGroup(fn).max / groupHost(target).executionUnits));
  const asked = rangeAttribute(fn, "amdgpu-waves-per-eu", slots);
  const isPossible = asked && asked.min >= min && asked.min <= Math.min(max, asked.max) && asked.max <= slots;
  return isPossible ? { min: asked.min, max: Math.min(asked.max, max) } : { min, max };
}

/** The vector register file as this function sees it. */
export function vectorFileOf(fn: MachineFunction): RegisterFile {
  const block = integerAttribute(fn, "amdgpu-dynamic-vgpr-block-size") ?? 0;
  return vectorFile(amdgpu(fn), DYNAMIC_BLOCK_SIZES.includes(block) ? block : 0);
}
