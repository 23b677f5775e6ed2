import type { AmdgpuFunction } from "../function-info/function-info.ts";
import type { RegisterBudget } from "./budget.ts";

/** The waves that fit on one execution unit, given what a function uses. `sgprs` counts the extra SGPRs too. */
export declare function occupancy(fn: AmdgpuFunction, used: RegisterBudget): number;

/** The most SGPRs, without the extra ones, that still allow this many waves. */
export declare function maxSgprsForWaves(fn: AmdgpuFunction, waves: number): number;

/** The most VGPRs (with AGPRs, where they share a file) that still allow this many waves. */
export declare function maxVgprsForWaves(fn: AmdgpuFunction, waves: number): number;
