import { expect, test } from "vitest";
import { Rounding } from "../src/numbers/floats.ts";
import { scaledDoubleFma } from "../src/numbers/fused.ts";

const { EPSILON: STEP, MAX_VALUE: MOST, MIN_VALUE: LEAST } = Number;

test.for([
  ["a sum just over one", [1, 1, 2 ** -80], [1, 1 + STEP, 1, 1]],
  ["a sum just under minus one", [-1, 1, -(2 ** -80)], [-1, -1, -1 - STEP, -1]],
  ["a tie", [1 + STEP, 1, STEP / 2], [1 + 2 * STEP, 1 + 2 * STEP, 1 + STEP, 1 + STEP]],
  ["an overflow", [MOST, 2, 0], [Infinity, Infinity, MOST, MOST]],
  ["an underflow", [LEAST, -0.25, 0], [-0, -0, -LEAST, -0]],
  ["terms that cancel", [3, 5, -15], [0, 0, -0, 0]],
  ["zeros of both signs", [0, 1, -0], [0, 0, -0, 0]],
])("doubles round %s in each direction", ([, [a, b, c], expected]) => {
  expect(Object.values(Rounding).map((rounding) => scaledDoubleFma(a, b, c, 0, rounding))).toEqual(expected);
});
