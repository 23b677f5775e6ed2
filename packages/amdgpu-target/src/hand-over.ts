/**
 * llc keeps some facts of a function that MIR has no field for, so it writes a wrong kernel descriptor
 * when it resumes. Each is restated here in fields that it does read. Wavesmith works these facts out
 * by itself, and reads the restated text to the same effect. Restating twice changes nothing.
 */
import {
  amdgpu,
  isKernel,
  namedUserSgprs,
  uncountedRealignment,
  userSgprCount,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import type { MachineModule } from "@wavesmith/mir-core";

type AmdgpuModule = MachineModule<AmdgpuFunctionInfo>;

export function handOver(module: AmdgpuModule): AmdgpuModule {
  return { ...module, functions: module.functions.map((fn) => stateRealignment(statePadding(fn))) };
}

/**
 * llc adds up the user SGPRs that are named, and so misses their padding. It also adds those of preloaded
 * arguments, which on a CPU that cannot preload have no other effect.
 */
function statePadding(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  if (!isKernel(fn) || !target.hasErratum("user-sgpr-init16-bug") || target.has("kernarg-preload")) return fn;
  const named = namedUserSgprs(fn);
  const padding = userSgprCount(fn) - named;
  if (padding <= 0) return fn;
  const argumentInfo = { ...fn.info.argumentInfo, firstKernArgPreloadReg: { reg: target.sgpr(named) } };
  return { ...fn, info: { ...fn.info, argumentInfo, numKernargPreloadSGPRs: padding } };
}

/** llc forgets that a frame is realigned, so the room for that becomes part of its size. */
function stateRealignment(fn: AmdgpuFunction): AmdgpuFunction {
  const { frame } = fn;
  const room = frame.isCalleeSavedInfoValid ? uncountedRealignment(fn) : 0;
  if (room === 0) return fn;
  return {
    ...fn,
    frame: { ...frame, stackSize: frame.stackSize + room, offsetAdjustment: frame.maxAlignment },
  };
}
