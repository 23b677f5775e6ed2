/** Code on bytes, halves and bits, run beside llc's. */
import { compileAndCheck } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { smallCases } from "./support/small-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";

test.for(["gfx900", "gfx950", "gfx1030", "gfx1201"])(
  "on %s it gives what llc's gives",
  { timeout: 60_000 },
  (cpu) => {
    const ir = moduleOf(smallCases, cpu);
    const ours = compileAndCheck(ir);
    expect(ours.check.verdict).toBe("proved");
    const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), ours.codeObject(), {
      strictness: "tolerant",
      tries: 2,
    });
    expect(verdicts.length).toBe(smallCases.length);
    expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
  },
);
