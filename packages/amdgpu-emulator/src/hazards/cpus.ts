/** The hazards of each family of CPUs. The tables share nothing with the compiler's, which they judge. */
import type { Processor } from "../machine/processor.ts";
import { CDNA3, VEGA } from "./gfx9.ts";
import { CDNA3_MATRIX } from "./matrix.ts";
import { RDNA3, RDNA4 } from "./rdna.ts";
import type { Rule } from "./rule.ts";

const RULES: Readonly<Record<Processor["hazards"], readonly Rule[]>> = {
  vega: VEGA,
  cdna3: [...CDNA3, ...CDNA3_MATRIX],
  rdna3: RDNA3,
  rdna4: RDNA4,
};

export function hazardsOf({ hazards }: Processor): readonly Rule[] {
  return RULES[hazards];
}
