export { withEmission } from "./pipeline.ts";
export { amdgpuEmitter } from "./object/module.ts";
export { declareDynamicLds } from "./object/dynamic-lds.ts";
