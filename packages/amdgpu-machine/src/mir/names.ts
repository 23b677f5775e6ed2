import type { TargetNames } from "@wavesmith/mir-core";
import { MIR_NAMES } from "../tables/mir-names.ts";

let registerClasses: readonly string[] | undefined;

/** The words that AMDGPU adds to MIR's syntax. */
export const NAMES: TargetNames = {
  ...MIR_NAMES,
  virtualRegisterFlags: ["WWM_REG"],
  stackIds: ["sgpr-spill"],
  get registerClasses(): readonly string[] {
    return (registerClasses ??= MIR_NAMES.registerClasses.split(" "));
  },
};
