/** The registers that reach the stack: those that a function's info names, or else the ABI's. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import { isPlaceholder, type AmdgpuFunction } from "../function-info/function-info.ts";
import { amdgpu } from "../target.ts";
import { isEntryPoint } from "./calling-convention.ts";

const ABI_STACK_POINTER = 32;
const ABI_FRAME_POINTER = 33;
export const RESOURCE_DWORDS = 4;

export function stackPointer(fn: AmdgpuFunction): PhysicalRegister {
  const named = fn.info.stackPtrOffsetReg;
  return isPlaceholder(named) ? amdgpu(fn).sgpr(ABI_STACK_POINTER) : named;
}

export function framePointer(fn: AmdgpuFunction): PhysicalRegister {
  const named = fn.info.frameOffsetReg;
  return isPlaceholder(named) ? amdgpu(fn).sgpr(ABI_FRAME_POINTER) : named;
}

/** Where a callable function is given its buffer resource. */
export function givenResource(fn: AmdgpuFunction): PhysicalRegister {
  const named = fn.info.scratchRSrcReg;
  return isPlaceholder(named) ? amdgpu(fn).sgpr(0, RESOURCE_DWORDS) : named;
}

/** Those that the frame may come to need, even if the info names none and so reserves none. */
export function stackRegisters(fn: AmdgpuFunction): PhysicalRegister[] {
  if (isEntryPoint(fn)) return [stackPointer(fn)];
  return [stackPointer(fn), framePointer(fn), ...(amdgpu(fn).usesFlatScratch ? [] : [givenResource(fn)])];
}
