/** Kernels whose loads move, or must not, run beside llc's. */
import { compileAndCheck } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { schedulingCases, SCOPES } from "./support/scheduling-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";

test.for(["gfx942", "gfx1201"])("on %s they give what llc's give", { timeout: 60_000 }, (cpu) => {
  const ir = moduleOf([...Object.values(schedulingCases), SCOPES], cpu);
  const ours = compileAndCheck(ir);
  expect(ours.check.verdict).toBe("proved");
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), ours.codeObject(), { tries: 2 });
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(Object.keys(schedulingCases).map(() => "same"));
});
