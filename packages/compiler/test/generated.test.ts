import fc from "fast-check";
import { expect, test } from "vitest";
import { DEVICES } from "../../../tools/fuzz/coverage.ts";
import { judge, Tally } from "../../../tools/fuzz/judge.ts";
import { programs } from "../../../tools/fuzz/program.ts";
import { render } from "../../../tools/fuzz/render.ts";

const PROGRAMS = 300;

test("generated functions are proved, and between them use every device of the allocator", () => {
  const tally = new Tally();
  fc.assert(
    fc.property(programs, (program) => tally.add(judge(program))),
    { seed: 1, numRuns: PROGRAMS },
  );
  expect(tally.proved).toBeGreaterThan(PROGRAMS);
  expect(DEVICES.filter((device) => tally.devices.get(device) === 0)).toEqual([]);
});

test("a seed always gives the same text", () => {
  const texts = () => fc.sample(programs, { seed: 2, numRuns: 20 }).map(render);
  expect(new Set(texts()).size).toBeGreaterThan(15);
  expect(texts()).toEqual(texts());
});
