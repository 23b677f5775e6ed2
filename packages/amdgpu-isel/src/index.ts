export { machinePasses } from "./machine/passes.ts";
export { selectModule } from "./select-module.ts";
