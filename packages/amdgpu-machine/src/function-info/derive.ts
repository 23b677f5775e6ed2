/** What `machineFunctionInfo` takes from the calling convention, the attributes and the body. */
import type { MachineFunction } from "@wavesmith/mir-core";
import { integerAttribute } from "../abi/attributes.ts";
import { isChain, isEntryPoint, isKernel } from "../abi/calling-convention.ts";
import { agprCopyRegister } from "../abi/reserved.ts";
import { RESOURCE_DWORDS } from "../abi/stack-registers.ts";
import { wavesAllowedByGroups } from "../abi/waves.ts";
import { amdgpu, type AmdgpuTarget } from "../target.ts";
import {
  ARGUMENT_NAMES,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type ArgumentInfo,
} from "./function-info.ts";

const CHAIN_RESOURCE_SGPR = 48;
/** From gfx9 on, hull and geometry shaders always get their scratch offset here. */
const MERGED_SHADER_OFFSET_SGPR = 5;
const WORK_ITEM_ID_VGPR = 31;
const WORK_ITEM_ID_BITS = 10;
const WORK_ITEM_ID_MASK = 2 ** WORK_ITEM_ID_BITS - 1;

const SPILL = /^SI_(?:BLOCK_)?SPILL_\w+_(?:SAVE|RESTORE)$/;

/** The function's info, with what its text left out filled in. */
export function deriveInfo(fn: AmdgpuFunction): AmdgpuFunctionInfo {
  const { info } = fn;
  const target = amdgpu(fn);
  const spills = findSpills(fn);
  const argumentInfo = { ...conventionalArguments(fn, target) };
  for (const name of ARGUMENT_NAMES) argumentInfo[name] = info.argumentInfo[name] ?? argumentInfo[name];
  // From gfx12 on there is no such mode bit, and llc goes by the calling convention.
  const isShader = isChain(fn) || (isEntryPoint(fn) && !isKernel(fn));
  const mode = target.processor.alu.hasIeeeMode
    ? info.mode
    : { ...info.mode, ieee: !isShader, "dx10-clamp": true };
  return {
    ...info,
    mode,
    isChainFunction: isChain(fn),
    hasSpilledSGPRs: info.hasSpilledSGPRs || spills.scalar,
    hasSpilledVGPRs: info.hasSpilledVGPRs || spills.vector,
    argumentInfo,
    occupancy: info.occupancy || wavesAllowedByGroups(fn, info.ldsSize),
    vgprForAGPRCopy: info.vgprForAGPRCopy ?? agprCopyRegister(fn),
    dynamicVGPRBlockSize: integerAttribute(fn, "amdgpu-dynamic-vgpr-block-size") ?? info.dynamicVGPRBlockSize,
  };
}

function findSpills({ blocks }: MachineFunction): { scalar: boolean; vector: boolean } {
  const spills = { scalar: false, vector: false };
  for (const { instructions } of blocks) {
    for (const { opcode } of instructions) {
      if (!opcode.startsWith("SI_") || !SPILL.test(opcode)) continue;
      spills[opcode.startsWith("SI_SPILL_S") ? "scalar" : "vector"] = true;
    }
  }
  return spills;
}

/** The arguments whose place the calling convention fixes. */
function conventionalArguments(fn: MachineFunction, target: AmdgpuTarget): ArgumentInfo {
  const convention = fn.ir.callingConvention;
  if (isChain(fn))
    return { privateSegmentBuffer: { reg: target.sgpr(CHAIN_RESOURCE_SGPR, RESOURCE_DWORDS) } };
  if (isEntryPoint(fn)) {
    const isMerged =
      target.processor.launch.mergesShaders && (convention === "amdgpu_hs" || convention === "amdgpu_gs");
    const hasOffset = isMerged && !target.has("architected-flat-scratch");
    return hasOffset ? { privateSegmentWaveByteOffset: { reg: target.sgpr(MERGED_SHADER_OFFSET_SGPR) } } : {};
  }
  const privateSegmentBuffer = { reg: target.sgpr(0, RESOURCE_DWORDS) };
  if (convention.startsWith("amdgpu_gfx")) return target.usesFlatScratch ? {} : { privateSegmentBuffer };
  const workItemId = (axis: number): ArgumentInfo["workItemIDX"] => ({
    reg: target.vgpr(WORK_ITEM_ID_VGPR),
    mask: WORK_ITEM_ID_MASK << (axis * WORK_ITEM_ID_BITS),
  });
  return {
    privateSegmentBuffer,
    dispatchPtr: { reg: target.register("sgpr4_sgpr5") },
    queuePtr: { reg: target.register("sgpr6_sgpr7") },
    implicitArgPtr: { reg: target.register("sgpr8_sgpr9") },
    dispatchID: { reg: target.register("sgpr10_sgpr11") },
    workGroupIDX: { reg: target.register("sgpr12") },
    workGroupIDY: { reg: target.register("sgpr13") },
    workGroupIDZ: { reg: target.register("sgpr14") },
    LDSKernelId: { reg: target.register("sgpr15") },
    workItemIDX: workItemId(0),
    workItemIDY: workItemId(1),
    workItemIDZ: workItemId(2),
  };
}
