import type { ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { AmdgpuFunction } from "../function-info/function-info.ts";

/** The registers that no value may be given. */
export declare function reservedRegisters(fn: AmdgpuFunction): ReadonlyRegisterSet;

/** Whether the function needs a base pointer, s34, beside its frame pointer. */
export declare function hasBasePointer(fn: AmdgpuFunction): boolean;
