import type { AmdgpuFunction } from "../function-info/function-info.ts";

/** How many registers of each bank, counted from 0, a function may use. */
export interface RegisterBudget {
  /** Without vcc and the other extra SGPRs. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
}

export declare function registerBudget(fn: AmdgpuFunction): RegisterBudget;
