import type { MachineModule } from "@wavesmith/mir-core";
import type { AmdgpuFunctionInfo } from "../function-info/function-info.ts";

/** What a compiled function needs of the hardware, its callees included. */
export interface Resources {
  /** With vcc and the other extra SGPRs. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
  /** For each lane. */
  readonly scratchBytes: number;
  /** Whether recursion, an unknown callee or a dynamic alloca may need more than `scratchBytes`. */
  readonly hasDynamicStack: boolean;
  readonly occupancy: number;
}

/** The resources of each function of an allocated and framed module, by name. */
export declare function moduleResources(
  module: MachineModule<AmdgpuFunctionInfo>,
): ReadonlyMap<string, Resources>;
