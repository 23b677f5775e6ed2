import { expect, test } from "vitest";
import { compareCsmith, compareOwn, ownPrograms } from "../compare.ts";

test.each(ownPrograms())("%s is proved, and prints what llc's build prints", (name) => {
  const { faults, spills } = compareOwn(name);
  expect(faults).toEqual([]);
  if (name.startsWith("pressure")) expect(spills[1]).toBeGreaterThan(spills[0]);
});

test.each([1, 2, 3, 4])("so is Csmith's program %i", (seed) => {
  expect(compareCsmith(seed)).toMatchObject({
    faults: [],
    expected: { output: expect.stringMatching(/^checksum = /) },
  });
});
