export { withEmission } from "./pipeline.ts";
export { amdgpuEmitter } from "./object/module.ts";
