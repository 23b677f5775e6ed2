/** The kernel descriptor, field by field as AMDGPUUsage's "Kernel Descriptor" lays it out. */
import { alignUp } from "@wavesmith/mir-core/internal";
import {
  amdgpu,
  denormalField,
  extraSgprs,
  hasUnifiedAgprs,
  scalarFile,
  userSgprCount,
  vectorFileOf,
  vectorFootprint,
  vgprBlock,
  wavesPerUnit,
  type AmdgpuFunction,
  type AmdgpuTarget,
  type ArgumentName,
  type CodeObjectVersion,
  type Resources,
} from "@wavesmith/amdgpu-machine";
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { KernelDescriptor } from "./output.ts";

export const DESCRIPTOR_BYTES = 64;
/** Where the distance from the descriptor to the code goes. */
export const ENTRY_OFFSET_FIELD = 16;

/** The byte offsets of the descriptor's dwords. */
const Word = { Lds: 0, Scratch: 4, Kernarg: 8, Rsrc3: 44, Rsrc1: 48, Rsrc2: 52, Properties: 56 } as const;
const SGPR_BLOCKS_SHIFT = 6;
const AGPR_START_GRANULE = 4;
const PREFETCH_LINE_BYTES = 128;
export const ASSUMED_STACK_BYTES = 16_384;

export interface Kernel {
  readonly fn: AmdgpuFunction;
  readonly resources: Resources;
  readonly version: CodeObjectVersion;
  readonly kernargBytes: number;
  readonly codeBytes: number;
}

interface Field {
  readonly directive: string;
  /** `undefined` on a CPU that lacks the field. */
  readonly value: (kernel: Kernel, target: AmdgpuTarget) => number | boolean | undefined;
  /** Its dword and first bit. Register counts have none, since they are stored in blocks. */
  readonly position?: readonly [word: number, bit: number];
}

/** In the order in which the hardware fills SGPRs with them, which is also that of their bits. */
const USER_SGPRS: readonly (readonly [directive: string, argument: ArgumentName])[] = [
  ["private_segment_buffer", "privateSegmentBuffer"],
  ["dispatch_ptr", "dispatchPtr"],
  ["queue_ptr", "queuePtr"],
  ["kernarg_segment_ptr", "kernargSegmentPtr"],
  ["dispatch_id", "dispatchID"],
  ["flat_scratch_init", "flatScratchInit"],
  ["private_segment_size", "privateSegmentSize"],
];
/** A CPU that sets up scratch by itself has no use for these. */
const SCRATCH_SETUP: readonly ArgumentName[] = ["privateSegmentBuffer", "flatScratchInit"];

function field(directive: string, word: number, bit: number, value: Field["value"]): Field {
  return { directive, value, position: [word, bit] };
}

function only<Value>(isPresent: boolean, value: Value): Value | undefined {
  return isPresent ? value : undefined;
}

/** Fields that we always leave at zero, such as the rounding modes and the exceptions, are not listed. */
const listFields = (): readonly Field[] => [
  field("group_segment_fixed_size", Word.Lds, 0, ({ fn }) => fn.info.ldsSize),
  field("private_segment_fixed_size", Word.Scratch, 0, ({ resources }) => resources.scratchBytes),
  field("kernarg_size", Word.Kernarg, 0, ({ kernargBytes }) => kernargBytes),
  field("user_sgpr_count", Word.Rsrc2, 1, ({ fn }) => userSgprCount(fn)),
  ...USER_SGPRS.map(([directive, argument], bit) =>
    field(`user_sgpr_${directive}`, Word.Properties, bit, ({ fn }, target) =>
      only(!(setsUpScratch(target) && SCRATCH_SETUP.includes(argument)), isGiven(fn, argument)),
    ),
  ),
  field("user_sgpr_kernarg_preload_length", Word.Properties, 16, ({ fn }, target) =>
    only(target.has("kernarg-preload"), fn.info.numKernargPreloadSGPRs),
  ),
  field("wavefront_size32", Word.Properties, 10, (_, { code, waveSize }) =>
    only(code.descriptor.hasWaveSizeBit, waveSize === 32),
  ),
  field("uses_dynamic_stack", Word.Properties, 11, ({ resources, version }) =>
    only(version >= 5, usesDynamicStack(resources)),
  ),
  field("enable_private_segment", Word.Rsrc2, 0, (kernel, target) =>
    only(setsUpScratch(target), usesScratch(kernel)),
  ),
  field("system_sgpr_private_segment_wavefront_offset", Word.Rsrc2, 0, (kernel, target) =>
    only(!setsUpScratch(target), usesScratch(kernel)),
  ),
  field("system_sgpr_workgroup_id_x", Word.Rsrc2, 7, ({ fn }) => needsGroupId(fn, "X")),
  field("system_sgpr_workgroup_id_y", Word.Rsrc2, 8, ({ fn }) => needsGroupId(fn, "Y")),
  field("system_sgpr_workgroup_id_z", Word.Rsrc2, 9, ({ fn }) => needsGroupId(fn, "Z")),
  field("system_sgpr_workgroup_info", Word.Rsrc2, 10, ({ fn }) => isGiven(fn, "workGroupInfo")),
  field("system_vgpr_workitem_id", Word.Rsrc2, 11, ({ fn }) =>
    isGiven(fn, "workItemIDZ") ? 2 : isGiven(fn, "workItemIDY"),
  ),
  { directive: "next_free_vgpr", value: allocatedVgprs },
  {
    directive: "next_free_sgpr",
    value: (kernel, target) => allocatedSgprs(kernel) - extraSgprs(target, kernel.resources.uses),
  },
  {
    directive: "accum_offset",
    value: (kernel, target) => only(hasUnifiedAgprs(target), agprStart(kernel)),
  },
  { directive: "reserve_vcc", value: ({ resources }) => resources.uses.vcc },
  {
    directive: "reserve_flat_scratch",
    value: ({ resources }, target) => only(!setsUpScratch(target), resources.uses.flatScratch),
  },
  field("float_denorm_mode_32", Word.Rsrc1, 16, ({ fn }) => denormalField(fn, "fp32")),
  field("float_denorm_mode_16_64", Word.Rsrc1, 18, ({ fn }) => denormalField(fn, "fp64-fp16")),
  field("dx10_clamp", Word.Rsrc1, 21, ({ fn }, { processor }) =>
    only(processor.alu.hasIeeeMode, fn.info.mode["dx10-clamp"]),
  ),
  field("ieee_mode", Word.Rsrc1, 23, ({ fn }, { processor }) =>
    only(processor.alu.hasIeeeMode, fn.info.mode.ieee),
  ),
  field("tg_split", Word.Rsrc3, 16, (_, target) =>
    only(target.code.descriptor.hasGroupSplitBit, target.has("tgsplit")),
  ),
  field("workgroup_processor_mode", Word.Rsrc1, 29, (_, target) => spansComputeUnits(target)),
  field("memory_ordered", Word.Rsrc1, 30, (_, { code }) => only(code.descriptor.hasOrderingBits, true)),
  field("forward_progress", Word.Rsrc1, 31, (_, { code }) => only(code.descriptor.hasOrderingBits, true)),
  field("inst_pref_size", Word.Rsrc3, 4, prefetchedLines),
];

let fields: readonly Field[] | undefined;

export function kernelDescriptor(kernel: Kernel): KernelDescriptor {
  checkLimits(kernel);
  const target = amdgpu(kernel.fn);
  const directives = new Map<string, number>();
  const words = new Uint32Array(DESCRIPTOR_BYTES / Uint32Array.BYTES_PER_ELEMENT);
  const store = (word: number, bit: number, value: number): void => {
    words[word / Uint32Array.BYTES_PER_ELEMENT] |= value << bit;
  };
  for (const { directive, value, position } of (fields ??= listFields())) {
    const found = value(kernel, target);
    if (found === undefined) continue;
    directives.set(directive, Number(found));
    if (position) store(position[0], position[1], Number(found));
  }
  const rules = target.code.descriptor;
  store(Word.Rsrc1, 0, extraBlocks(allocatedVgprs(kernel), vgprBlock(rules, target.waveSize)));
  if (rules.sgprBlock !== undefined)
    store(Word.Rsrc1, SGPR_BLOCKS_SHIFT, extraBlocks(allocatedSgprs(kernel), rules.sgprBlock));
  if (hasUnifiedAgprs(target)) store(Word.Rsrc3, 0, extraBlocks(agprStart(kernel), AGPR_START_GRANULE));
  return { directives, words };
}

/** A kernel brings a stack for callees in other objects; in version 4, which cannot ask for one, for any dynamic stack. */
export function withAssumedStack(resources: Resources, version: CodeObjectVersion): Resources {
  if (!(version >= 5 ? resources.callsUndefined : usesDynamicStack(resources))) return resources;
  return { ...resources, scratchBytes: resources.scratchBytes + ASSUMED_STACK_BYTES };
}

/** As in llc, a callee that does not promise `norecurse` counts, whatever its code does. */
export function usesDynamicStack({ hasDynamicStack, mayRecurse }: Resources): boolean {
  return hasDynamicStack || mayRecurse;
}

/** Whether a work-group may run on both compute units of a pair; `undefined` where there are no pairs. */
export function spansComputeUnits(target: AmdgpuTarget): boolean | undefined {
  return only(target.processor.computeUnit.isPaired, !target.has("cumode"));
}

/** The hardware counts registers in blocks, leaving out the first. */
function extraBlocks(registers: number, blockSize: number): number {
  return Math.ceil(registers / blockSize) - 1;
}

/** A kernel that wants fewer waves than would fit asks for more registers than it uses. */
function allocatedVgprs({ fn, resources: { vgprs, agprs } }: Kernel): number {
  return Math.max(vectorFootprint(fn, vgprs, agprs), vectorFileOf(fn).fewestFor(wavesPerUnit(fn).max), 1);
}

function allocatedSgprs({ fn, resources }: Kernel): number {
  return Math.max(resources.sgprs, scalarFile(amdgpu(fn)).fewestFor(wavesPerUnit(fn).max), 1);
}

function prefetchedLines({ codeBytes }: Kernel, { code }: AmdgpuTarget): number | undefined {
  const bits = code.descriptor.prefetchSizeBits;
  return only(bits > 0, Math.min(Math.ceil(codeBytes / PREFETCH_LINE_BYTES), 2 ** bits - 1));
}

function agprStart({ resources }: Kernel): number {
  return alignUp(Math.max(resources.vgprs, 1), AGPR_START_GRANULE);
}

function setsUpScratch(target: AmdgpuTarget): boolean {
  return target.has("architected-flat-scratch");
}

function usesScratch({ resources }: Kernel): boolean {
  return resources.scratchBytes > 0 || usesDynamicStack(resources);
}

function isGiven({ info }: AmdgpuFunction, argument: ArgumentName): boolean {
  return info.argumentInfo[argument] !== undefined;
}

/** Where the ids arrive in fixed registers, only the attributes tell which are wanted. */
function needsGroupId(fn: AmdgpuFunction, axis: "X" | "Y" | "Z"): boolean {
  if (isGiven(fn, `workGroupID${axis}`)) return true;
  if (!amdgpu(fn).has("architected-sgprs")) return false;
  return axis === "X" || fn.ir.attributes[`amdgpu-no-workgroup-id-${axis.toLowerCase()}`] === undefined;
}

/** The most scratch that a wave can be given. */
function waveScratchLimit({ code }: AmdgpuTarget): number {
  const { granuleBytes, bits } = code.descriptor.scratchSize;
  return granuleBytes * (2 ** bits - 1);
}

function checkLimits({ fn, resources }: Kernel): void {
  const target = amdgpu(fn);
  const needs: readonly (readonly [what: string, needed: number, limit: number])[] = [
    ["bytes of LDS", fn.info.ldsSize, target.processor.computeUnit.ldsBytes],
    ["bytes of scratch", resources.scratchBytes, waveScratchLimit(target) / target.waveSize],
  ];
  for (const [what, needed, limit] of needs) {
    if (needed <= limit) continue;
    const message = `'${printable(fn.name)}' needs ${needed} ${what}, and ${target.cpu} allows ${limit}`;
    throw unsupported({ message, location: { line: fn.line } });
  }
}
