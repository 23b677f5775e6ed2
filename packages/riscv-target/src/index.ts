export { riscvBackend } from "./backend.ts";
export type { RiscvFunction, RiscvFunctionInfo } from "./target.ts";
