/** Inlining, rare generic intrinsics and rare operands of inline assembly, each run beside llc's code. */
import { compileAndCheck } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { genericCases, halvesCase } from "./support/generic-cases.ts";
import { callees, callers } from "./support/inlining-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";

test.for(["gfx900", "gfx1100"])("on %s they give what llc's code gives", { timeout: 60_000 }, (cpu) => {
  const kernels = [...genericCases, ...callers, ...(cpu === "gfx1100" ? [halvesCase] : [])];
  const ir = moduleOf([callees, ...kernels], cpu);
  const ours = compileAndCheck(ir);
  expect(ours.check.verdict).toBe("proved");
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), ours.codeObject(), {
    strictness: "tolerant",
    tries: 2,
  });
  expect(verdicts.length).toBeGreaterThanOrEqual(kernels.length);
  expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
});
