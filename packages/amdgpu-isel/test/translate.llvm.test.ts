import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { casesOf, GROUP_NAMES, moduleOf } from "./support/translation-cases.ts";

/** The oldest CPU and the newest run everything, and the others what differs between CPUs. */
const RUNS = [
  ...GROUP_NAMES.map((group) => [group, "gfx1200"]),
  ...["floats", "accesses", "allocas", "atomics", "lanes"].map((group) => [group, "gfx900"]),
  ...["gfx942", "gfx1100"].flatMap((cpu) => ["atomics", "lanes", "matrices"].map((group) => [group, cpu])),
];

test.for(RUNS)("%s on %s give what llc's code gives", { timeout: 120_000 }, ([group, cpu]) => {
  const functions = casesOf(group, cpu);
  const ir = moduleOf(functions, cpu);
  const verdicts = compareCodeObjects(ir, linkWithLld(llcObject(ir)), compile(ir).codeObject(), {
    strictness: "tolerant",
    tries: 2,
  });
  expect(verdicts).toHaveLength(functions.length);
  expect(verdicts.filter(({ outcome, hasEffect }) => outcome !== "same" || !hasEffect)).toEqual([]);
});
