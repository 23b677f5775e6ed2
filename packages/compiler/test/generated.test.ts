import fc from "fast-check";
import { expect, test } from "vitest";
import { runBatch } from "../../../tools/fuzz/batch.ts";
import { DEVICES } from "../../../tools/fuzz/coverage.ts";
import { programs } from "../../../tools/fuzz/program.ts";
import { render } from "../../../tools/fuzz/render.ts";

const PROGRAMS = 300;

test("generated functions are proved, and between them use every device of the allocator", () => {
  const { tally, failure } = runBatch(1, PROGRAMS);
  expect(failure).toBeUndefined();
  expect(tally.proved).toBeGreaterThan(PROGRAMS);
  expect(DEVICES.filter((device) => tally.devices[device] === 0)).toEqual([]);
});

test("a seed always gives the same text", () => {
  const texts = () => fc.sample(programs, { seed: 2, numRuns: 20 }).map(render);
  expect(new Set(texts()).size).toBeGreaterThan(15);
  expect(texts()).toEqual(texts());
});
