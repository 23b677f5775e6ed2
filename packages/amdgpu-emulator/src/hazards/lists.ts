/** The hazards of each family of CPUs. The lists share nothing with the compiler's, which they judge. */
import { type MachineCode, perTarget } from "@wavesmith/amdgpu-machine";
import { errataRules } from "./errata.ts";
import { CDNA3, LANE_SWAPS, VEGA } from "./gfx9.ts";
import { CDNA1_MATRIX, CDNA2_MATRIX, CDNA3_MATRIX, CDNA4_MATRIX } from "./matrix.ts";
import { RDNA1, RDNA3 } from "./rdna.ts";
import type { Rule } from "./rule.ts";

const RULES: Readonly<Record<MachineCode["behaviour"]["hazardRules"], readonly Rule[]>> = {
  vega: VEGA,
  cdna1: [...VEGA, ...CDNA1_MATRIX],
  cdna2: [...VEGA, ...CDNA2_MATRIX],
  cdna3: [...CDNA3, ...CDNA3_MATRIX],
  cdna4: [...CDNA3, ...LANE_SWAPS, ...CDNA4_MATRIX],
  rdna1: RDNA1,
  rdna3: RDNA3,
};

export const hazardsOf = perTarget((target): readonly Rule[] => [
  ...RULES[target.code.behaviour.hazardRules],
  ...errataRules(target),
]);
