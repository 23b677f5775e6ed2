export type { AmdgpuFunction, AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
export { amdgpuBackend } from "./pipeline.ts";
