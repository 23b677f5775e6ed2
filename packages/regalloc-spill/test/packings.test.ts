import fc from "fast-check";
import { expect, test } from "vitest";
import { fixedIntervals } from "../src/analysis/fixed.ts";
import { findSegments } from "../src/analysis/segments.ts";
import { viewOf } from "../src/analysis/view.ts";
import { findWebs } from "../src/analysis/webs.ts";
import { colour } from "../src/assign/colour.ts";
import { cheapestPacking, LOOSE, splittingCost } from "../src/assign/packings.ts";
import { programs, WIDEST_NEED } from "./programs.ts";
import { banks, lanes, poolOf } from "./toy.ts";

test("another packing is kept only if it splits at less cost, which it sometimes does", () => {
  const pool = poolOf(banks[0], WIDEST_NEED + 8);
  const savings = fc.sample(programs, { seed: 1, numRuns: 60 }).map((fn) => {
    const view = viewOf(fn, { pool, lanes, selected: fn.virtualRegisters.map(() => true) });
    const webs = findWebs(view, findSegments(view));
    const fixed = fixedIntervals(view, pool);
    const problem = { view, webs, fixed, hints: [], canCopy: true, packing: LOOSE };
    return splittingCost(colour(problem, pool)) - splittingCost(cheapestPacking(problem, pool));
  });
  expect(Math.min(...savings)).toBe(0);
  expect(Math.max(...savings)).toBeGreaterThan(0);
});
