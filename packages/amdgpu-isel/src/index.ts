export { machinePasses } from "./machine/passes.ts";
