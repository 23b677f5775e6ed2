import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { MATRIX_CASES } from "./support/matrix-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";

test.for(Object.keys(MATRIX_CASES))(
  "matrices and small floats on %s agree with llc",
  { timeout: 120_000 },
  (cpu) => {
    const kernels = MATRIX_CASES[cpu]();
    const ir = moduleOf(kernels, cpu);
    const options = { strictness: "tolerant", tries: 3 };
    const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), compile(ir).codeObject(), options);
    const agreeing = verdicts.filter(({ outcome, hasEffect }) => outcome === "same" && hasEffect);
    expect(agreeing).toEqual(verdicts);
    expect(agreeing).toHaveLength(kernels.length);
  },
);
