/** MIR's `machineFunctionInfo` for AMDGPU, under the same names and in the same order. */
import type { MachineFunction, StackOperand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";

/** Where a value that the hardware or the caller provides arrives: in `reg`, or else on the stack at `offset`. */
export interface ArgumentLocation {
  readonly reg?: PhysicalRegister;
  readonly offset?: number;
  /** Which bits hold it, if it shares its place with others. */
  readonly mask?: number;
}

export const ARGUMENT_NAMES = [
  "privateSegmentBuffer",
  "dispatchPtr",
  "queuePtr",
  "kernargSegmentPtr",
  "dispatchID",
  "flatScratchInit",
  "privateSegmentSize",
  "firstKernArgPreloadReg",
  "workGroupIDX",
  "workGroupIDY",
  "workGroupIDZ",
  "workGroupInfo",
  "LDSKernelId",
  "privateSegmentWaveByteOffset",
  "implicitArgPtr",
  "implicitBufferPtr",
  "workItemIDX",
  "workItemIDY",
  "workItemIDZ",
] as const;

export type ArgumentName = (typeof ARGUMENT_NAMES)[number];

export type ArgumentInfo = Readonly<Partial<Record<ArgumentName, ArgumentLocation>>>;

/** The floating-point mode that the function expects. Each is `true` by default. */
export interface FloatMode {
  readonly ieee: boolean;
  readonly "dx10-clamp": boolean;
  readonly "fp32-input-denormals": boolean;
  readonly "fp32-output-denormals": boolean;
  readonly "fp64-fp16-input-denormals": boolean;
  readonly "fp64-fp16-output-denormals": boolean;
}

/** Numbers default to 0, flags to `false` and lists to empty, unless their comment says otherwise. */
export interface AmdgpuFunctionInfo {
  readonly explicitKernArgSize: number;
  /** Default 1. */
  readonly maxKernArgAlign: number;
  readonly ldsSize: number;
  readonly gdsSize: number;
  /** Default 1. */
  readonly dynLDSAlign: number;
  /** As in llc, `false` unless the text says otherwise, even for a kernel. */
  readonly isEntryFunction: boolean;
  /** Follows from the calling convention, whatever the text says: llc 22 always writes `false`. */
  readonly isChainFunction: boolean;
  readonly noSignedZerosFPMath: boolean;
  readonly memoryBound: boolean;
  readonly waveLimiter: boolean;
  /** Also `true` if the body spills an SGPR, whatever the text says. */
  readonly hasSpilledSGPRs: boolean;
  /** Also `true` if the body spills a VGPR or an AGPR, whatever the text says. */
  readonly hasSpilledVGPRs: boolean;
  readonly numWaveDispatchSGPRs: number;
  readonly numWaveDispatchVGPRs: number;
  /** Default `$private_rsrc_reg`, a placeholder: see `isPlaceholder`. */
  readonly scratchRSrcReg: PhysicalRegister;
  /** Default `$fp_reg`, a placeholder. */
  readonly frameOffsetReg: PhysicalRegister;
  /** Default `$sp_reg`, a placeholder. */
  readonly stackPtrOffsetReg: PhysicalRegister;
  readonly bytesInStackArgArea: number;
  /** Default `true`. */
  readonly returnsVoid: boolean;
  readonly argumentInfo: ArgumentInfo;
  readonly psInputAddr: number;
  readonly psInputEnable: number;
  /** Default 8. */
  readonly maxMemoryClusterDWords: number;
  readonly mode: FloatMode;
  readonly highBitsOf32BitAddress: number;
  /** Waves per execution unit. By default, the most that the attributes and `ldsSize` allow. */
  readonly occupancy: number;
  /** VGPRs whose lanes hold callee-saved SGPRs. */
  readonly spillPhysVGPRs: readonly PhysicalRegister[];
  /** VGPRs that are written in all lanes, active or not. */
  readonly wwmReservedRegs: readonly PhysicalRegister[];
  /** The emergency slot for when no register is free. */
  readonly scavengeFI: StackOperand | undefined;
  readonly vgprForAGPRCopy: PhysicalRegister | undefined;
  readonly sgprForEXECCopy: PhysicalRegister | undefined;
  readonly longBranchReservedReg: PhysicalRegister | undefined;
  readonly hasInitWholeWave: boolean;
  readonly dynamicVGPRBlockSize: number;
  readonly scratchReservedForDynamicVGPRs: number;
  readonly numKernargPreloadSGPRs: number;
  readonly isWholeWaveFunction: boolean;
}

export type AmdgpuFunction = MachineFunction<AmdgpuFunctionInfo>;

/** The registers that stand in until real ones are chosen. No hardware has them. */
export const PLACEHOLDERS = {
  scratchRSrcReg: "private_rsrc_reg",
  frameOffsetReg: "fp_reg",
  stackPtrOffsetReg: "sp_reg",
} as const;

const PLACEHOLDER_NAMES = new Set<string>(Object.values(PLACEHOLDERS));

export function isPlaceholder(register: PhysicalRegister): boolean {
  return PLACEHOLDER_NAMES.has(register.name);
}
