/**
 * Gives each instruction its shortest encoding. No register is renamed, and no instruction moves.
 * What can be done for an opcode is worked out once, as a rule.
 */
import { amdgpu, type AmdgpuFunctionInfo, type AmdgpuTarget } from "@wavesmith/amdgpu-target/internal";
import { isInsideBundle, mapInstructions, type Pass } from "@wavesmith/mir-core";
import { scalarRule } from "./shrink-scalar.ts";
import { vectorRule } from "./shrink-vector.ts";
import type { Rule } from "./rule.ts";

const rulesByTarget = new WeakMap<AmdgpuTarget, Map<string, Rule | null>>();

export const shrinkInstructions: Pass<AmdgpuFunctionInfo> = {
  name: "si-shrink-instructions",
  run(fn) {
    const target = amdgpu(fn);
    const rules = rulesByTarget.get(target) ?? new Map<string, Rule | null>();
    rulesByTarget.set(target, rules);
    return mapInstructions(fn, (instruction) => {
      let rule = rules.get(instruction.opcode);
      if (rule === undefined) {
        const opcode = target.describe(instruction.opcode);
        rule = (opcode.is("VALU") ? vectorRule(target, opcode) : scalarRule(target, opcode)) ?? null;
        rules.set(instruction.opcode, rule);
      }
      // A bundle may rely on the sizes of its instructions.
      return (rule && !isInsideBundle(instruction) ? rule(instruction) : undefined) ?? instruction;
    });
  },
};
