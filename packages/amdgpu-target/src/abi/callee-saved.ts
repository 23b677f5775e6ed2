import type { ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { AmdgpuFunction } from "../function-info/function-info.ts";

/** What the function's calling convention makes it preserve, s[30:31] included. Empty for an entry point. */
export declare function calleeSavedRegisters(fn: AmdgpuFunction): ReadonlyRegisterSet;
