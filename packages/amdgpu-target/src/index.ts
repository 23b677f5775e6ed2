export type { AmdgpuFunction, AmdgpuFunctionInfo } from "./function-info/function-info.ts";
export { amdgpuBackend } from "./pipeline.ts";
