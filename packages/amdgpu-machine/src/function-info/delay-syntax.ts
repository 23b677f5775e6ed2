/** The operand of `S_DELAY_ALU` as MIR spells it: `.id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`. */
import type { ImmediateSyntax } from "@wavesmith/mir-core";

// The value, from bit 0: 4 bits of the first delay, 3 of the distance to the second, and 4 of the second.
const SKIP_SHIFT = 4;
const SECOND_SHIFT = 7;
const VALUE_COUNT = 1 << 11;

function numbered(stem: string, first: number, last: number): string[] {
  return Array.from({ length: last - first + 1 }, (_, index) => `${stem}_${first + index}`);
}

const DELAYS = [
  "NONE",
  ...numbered("VALU_DEP", 1, 4),
  ...numbered("TRANS32_DEP", 1, 3),
  ...numbered("SALU_CYCLE", 0, 7),
];
const SKIPS = ["SAME", "NEXT", ...numbered("SKIP", 1, 6)];

export const delaySyntax: ImmediateSyntax = {
  operandIndex: 0,
  parse(text) {
    const match = /^\.id0_(\w+?)(?:_skip_(\w+?)_id1_(\w+))?$/.exec(text);
    if (!match) return undefined;
    const first = DELAYS.indexOf(match[1]);
    const skip = SKIPS.indexOf(match[2] || "SAME");
    const second = DELAYS.indexOf(match[3] || "NONE");
    return Math.min(first, skip, second) < 0
      ? undefined
      : first | (skip << SKIP_SHIFT) | (second << SECOND_SHIFT);
  },
  print(value) {
    if (value < 0 || value >= VALUE_COUNT) return undefined;
    const first = `.id0_${DELAYS[value % DELAYS.length]}`;
    if (value < DELAYS.length) return first;
    return `${first}_skip_${SKIPS[(value >> SKIP_SHIFT) % SKIPS.length]}_id1_${DELAYS[value >> SECOND_SHIFT]}`;
  },
};
