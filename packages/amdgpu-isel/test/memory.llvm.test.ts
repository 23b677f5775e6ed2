/** Code that saves accesses to memory gives what llc's code gives, in which each lane does its own atomic. */
import { compileAndCheck } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { forwardingCases } from "./support/forwarding-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";
import { waveCases } from "./support/wave-cases.ts";

test.for([
  ["gfx942", 64],
  ["gfx1030", 64],
  ["gfx1201", 32],
])("on %s in waves of %i they give what llc's code gives", { timeout: 60_000 }, ([cpu, size]) => {
  const functions = [...waveCases(), ...forwardingCases(12)];
  const ir = moduleOf(functions, cpu).replace('"target-cpu"', `"target-features"="+wavefrontsize${size}" $&`);
  const ours = compileAndCheck(ir);
  expect(ours.check.verdict).toBe("proved");
  const theirs = linkWithLld(llcObject(ir, ["-amdgpu-atomic-optimizer-strategy=None"]));
  const verdicts = compareCodeObjects(ir, theirs, ours.codeObject(), { strictness: "tolerant", tries: 2 });
  expect(verdicts).toHaveLength(functions.length);
  expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
});
