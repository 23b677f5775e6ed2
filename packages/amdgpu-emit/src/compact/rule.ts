import type { Instruction } from "@wavesmith/mir-core";

/** A shorter instruction that does the same, if there is one. */
export type Rule = (instruction: Instruction) => Instruction | undefined;

/** The rule that takes the first of these to apply. */
export function firstOf(...candidates: (Rule | undefined)[]): Rule | undefined {
  const rules = candidates.filter((rule) => rule !== undefined);
  if (rules.length < 2) return rules.at(0);
  return (instruction) => {
    for (let at = 0; at < rules.length; at++) {
      const shorter = rules[at](instruction);
      if (shorter) return shorter;
    }
    return undefined;
  };
}
