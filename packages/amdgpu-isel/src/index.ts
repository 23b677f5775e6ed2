export { graphPasses, type GraphPass } from "./graph-passes.ts";
export { machinePasses } from "./machine/passes.ts";
export { selectModule, type SelectOptions } from "./select-module.ts";
