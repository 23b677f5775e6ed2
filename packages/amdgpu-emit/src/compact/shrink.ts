/**
 * Gives each instruction its shortest encoding. No register is renamed, and no instruction moves.
 * What can be done for an opcode is worked out once, as a rule.
 */
import { amdgpu, perTargetAndKey, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import { isInsideBundle, mapInstructions, type Pass } from "@wavesmith/mir-core";
import { scalarRule } from "./shrink-scalar.ts";
import { vectorRule } from "./shrink-vector.ts";
import type { Rule } from "./rule.ts";

const ruleFor = perTargetAndKey((target, name: string): Rule | undefined => {
  const opcode = target.describe(name);
  return opcode.is("VALU") ? vectorRule(target, opcode) : scalarRule(target, opcode);
});

export const shrinkInstructions: Pass<AmdgpuFunctionInfo> = {
  name: "si-shrink-instructions",
  run(fn) {
    const target = amdgpu(fn);
    return mapInstructions(fn, (instruction) => {
      const rule = ruleFor(target, instruction.opcode);
      // A bundle may rely on the sizes of its instructions.
      return (rule && !isInsideBundle(instruction) ? rule(instruction) : undefined) ?? instruction;
    });
  },
};
