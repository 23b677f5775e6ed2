import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { MEMORY_GROUPS } from "./support/memory-cases.ts";
import { moduleOf } from "./support/translation-cases.ts";

const RUNS = [
  ...Object.keys(MEMORY_GROUPS).map((group) => [group, "gfx1200"]),
  ...["fatPointers", "buffers"].map((group) => [group, "gfx900"]),
];

test.for(RUNS)("%s on %s give what llc's code gives", { timeout: 60_000 }, ([group, cpu]) => {
  const functions = MEMORY_GROUPS[group](cpu);
  const ir = moduleOf(functions, cpu);
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), compile(ir).codeObject(), {
    strictness: "tolerant",
    tries: 2,
  });
  expect(verdicts).toHaveLength(functions.length);
  expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
});
