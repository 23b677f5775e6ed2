/** A machine function without code, with the info that its calling convention and its attributes give it. */
import {
  amdgpu,
  amdgpuDialect,
  denormalModes,
  framePointer,
  givenResource,
  integerAttribute,
  isEntryPoint,
  isKernel,
  registerBudget,
  RESOURCE_DWORDS,
  stackPointer,
  wavesAllowedByGroups,
  wavesPerUnit,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
  type FloatMode,
} from "@wavesmith/amdgpu-machine";
import type { IrFunction } from "@wavesmith/llvm-ir";
import type { FrameInfo, FunctionProperties, MachineFunction } from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";

const PROPERTIES: FunctionProperties = {
  alignment: 1,
  exposesReturnsTwice: false,
  legalized: false,
  regBankSelected: false,
  selected: false,
  failedISel: false,
  tracksRegLiveness: true,
  hasWinCFI: false,
  noPhis: false,
  isSSA: true,
  noVRegs: false,
  hasFakeUses: false,
  callsEHReturn: false,
  callsUnwindInit: false,
  hasEHContTarget: false,
  hasEHScopes: false,
  hasEHFunclets: false,
  isOutlined: false,
  debugInstrRef: false,
  failsVerification: false,
  tracksDebugUserValues: false,
};

const FRAME: FrameInfo = {
  isFrameAddressTaken: false,
  isReturnAddressTaken: false,
  hasStackMap: false,
  hasPatchPoint: false,
  stackSize: 0,
  offsetAdjustment: 0,
  maxAlignment: 1,
  adjustsStack: false,
  hasCalls: false,
  stackProtector: undefined,
  functionContext: undefined,
  maxCallFrameSize: undefined,
  cvBytesOfCalleeSavedRegisters: 0,
  hasOpaqueSPAdjustment: false,
  hasVAStart: false,
  hasMustTailInVarArgFunc: false,
  hasTailCall: false,
  isCalleeSavedInfoValid: false,
  localFrameSize: 0,
  savePoint: [],
  restorePoint: [],
};

export function withInfo(fn: AmdgpuFunction, changes: Partial<AmdgpuFunctionInfo>): AmdgpuFunction {
  return { ...fn, info: { ...fn.info, ...changes } };
}

export function emptyFunction(ir: IrFunction, target: AmdgpuTarget, line: number): AmdgpuFunction {
  const bare: MachineFunction<undefined> = {
    name: ir.name,
    target,
    ir,
    properties: PROPERTIES,
    virtualRegisters: [],
    liveIns: [],
    frame: FRAME,
    fixedStack: [],
    stack: [],
    info: undefined,
    blocks: [],
    line,
  };
  const recover = (error: unknown): never => {
    throw error;
  };
  const fn = { ...bare, info: amdgpuDialect.functionInfo.read(undefined, { fn: bare, target, recover }) };
  const { info } = fn;
  const isEntry = isEntryPoint(fn);
  return withInfo(fn, {
    isEntryFunction: isEntry,
    noSignedZerosFPMath: ir.attributes["no-signed-zeros-fp-math"] === "true",
    memoryBound: ir.attributes["amdgpu-memory-bound"] === "true",
    waveLimiter: ir.attributes["amdgpu-wave-limiter"] === "true",
    returnsVoid: ir.returnType === "void",
    mode: floatMode(fn),
    maxMemoryClusterDWords:
      integerAttribute(fn, "amdgpu-max-memory-cluster-dwords") ?? info.maxMemoryClusterDWords,
    highBitsOf32BitAddress: integerAttribute(fn, "amdgpu-32bit-address-high-bits") ?? 0,
    stackPtrOffsetReg: stackPointer(fn),
    frameOffsetReg: isEntry ? info.frameOffsetReg : framePointer(fn),
    scratchRSrcReg: isEntry || target.usesFlatScratch ? info.scratchRSrcReg : givenResource(fn),
  });
}

function floatMode(fn: AmdgpuFunction): FloatMode {
  const { attributes } = fn.ir;
  const hasModeBits = amdgpu(fn).processor.alu.hasIeeeMode;
  const bit = (name: string, otherwise: boolean): boolean =>
    hasModeBits && attributes[name] ? attributes[name] === "true" : otherwise;
  const { floats, others } = denormalModes(fn);
  return {
    ieee: bit("amdgpu-ieee", isKernel(fn) || !isEntryPoint(fn)),
    "dx10-clamp": bit("amdgpu-dx10-clamp", true),
    "fp32-input-denormals": floats.inputs !== "flush",
    "fp32-output-denormals": floats.outputs !== "flush",
    "fp64-fp16-input-denormals": others.inputs !== "flush",
    "fp64-fp16-output-denormals": others.outputs !== "flush",
  };
}

/** The highest aligned run of SGPRs below a limit. */
function sgprsBelow(target: AmdgpuTarget, limit: number, dwords: number): PhysicalRegister {
  return target.sgpr(limit - (limit % dwords) - dwords, dwords);
}

/** The buffer resource by which the function reaches scratch. An entry point that may not need one keeps it out of the way. */
export function scratchResource(fn: AmdgpuFunction, usesStack: boolean): PhysicalRegister {
  const target = amdgpu(fn);
  if (target.usesFlatScratch || !isEntryPoint(fn)) return fn.info.scratchRSrcReg;
  const given = usesStack ? fn.info.argumentInfo.privateSegmentBuffer?.reg : undefined;
  return given ?? sgprsBelow(target, registerBudget(fn).sgprs, RESOURCE_DWORDS);
}

/** Adds what can be said only once the body is known. */
export function settleInfo(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  const scratchRSrcReg = scratchResource(fn, fn.frame.hasCalls || fn.stack.length > 0);
  const { sgprs } = registerBudget(fn);
  const maskDwords = target.waveSize === 64 ? 2 : 1;
  const top = sgprsBelow(target, sgprs, maskDwords);
  const belowResource = sgprs - (sgprs % RESOURCE_DWORDS) - RESOURCE_DWORDS;
  return withInfo(fn, {
    scratchRSrcReg,
    sgprForEXECCopy: overlaps(top, scratchRSrcReg) ? sgprsBelow(target, belowResource, maskDwords) : top,
    occupancy: Math.min(wavesPerUnit(fn).max, wavesAllowedByGroups(fn, fn.info.ldsSize)),
  });
}
