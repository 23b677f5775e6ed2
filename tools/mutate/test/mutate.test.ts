import { expect, test } from "vitest";
import { readExample } from "../../examples/build.ts";
import { MUTATIONS } from "../mutations.ts";
import { runTrials, seededRandom } from "../trial.ts";

const COUNT = 100;

test("the checker finds nearly all of a seeded sample of mutations", () => {
  const random = seededRandom(1);
  const trials = ["moments.mir", "collatz.mir"].flatMap((name) => [
    ...runTrials(readExample(name), {}, COUNT, random),
  ]);
  expect(trials).toHaveLength(2 * COUNT);
  expect(new Set(trials.map(({ role }) => role)).size).toBe(4);
  expect(new Set(trials.map(({ mutation }) => mutation))).toEqual(new Set(Object.keys(MUTATIONS)));
  expect(trials.filter(({ verdict }) => verdict === "wrong").length).toBeGreaterThanOrEqual(
    0.9 * trials.length,
  );
  expect(trials.filter(({ verdict }) => verdict === "undecided")).toEqual([]);
});
