/** The hazards that every CPU of a family of RDNA has. */
import { waitStates } from "./gfx9.ts";
import { isValu, named, operands, WHOLE_WAVE, when, writes } from "./roles.ts";
import type { Rule } from "./rule.ts";

const isWmma = named(/^V_(WMMA|SWMMAC)/);
const isFloatAtomic = named(/^(FLAT|GLOBAL|BUFFER)_ATOMIC_F(MIN|MAX|CMPSWAP)/);

export const RDNA1: readonly Rule[] = [
  {
    ...waitStates(
      3,
      when(isFloatAtomic, WHOLE_WAVE),
      when(named(/^S_DENORM_MODE/), WHOLE_WAVE),
      "changes the denormal mode under a float atomic",
    ),
    endedBy: (instruction) => isValu(instruction) || instruction.operation.startsWith("S_WAIT"),
  },
];

export const RDNA3: readonly Rule[] = [
  {
    what: "multiplies a result of WMMA",
    first: when(isWmma, writes),
    second: when(isWmma, operands("src0", "src1")),
    distance: 1,
    measure: { name: "VALU instruction", of: (instruction) => Number(isValu(instruction)) },
  },
];
