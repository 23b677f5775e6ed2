import { expect, test } from "vitest";
import { checkToy } from "./toy.ts";

const original =
  "%0 = MOVE x0; %1 = READ | %1 = ADD %1 1; CALL; STORE %1 object 0; BRANCH %1 | WRITE %0; RETURN";
const allocated = `x7 = ADD x7 -32; STORE x6 x7 8; STORE x0 x7 16; x6 = READ
  | x6 = ADD x6 1; CALL; STORE x6 x7 24; BRANCH x6
  | x1 = LOAD x7 16; WRITE x1; x6 = LOAD x7 8; x7 = ADD x7 32; RETURN`;

test("a loop with a call, a spill, a callee save and a stack object is proved", () => {
  expect(checkToy(allocated, original)).toEqual({ name: "f", verdict: "proved", findings: [] });
  expect(checkToy(allocated).verdict).toBe("proved");
});

test.each([
  ["x1 = LOAD x7 16", "x1 = LOAD x7 8", "WRITE gets the wrong value in $x1"],
  ["x1 = LOAD x7 16", "x1 = MOVE x0", "WRITE gets the wrong value in $x1"],
  ["x6 = ADD x6 1", "x6 = ADD x6 2", "STORE gets the wrong value in $x6"],
  ["STORE x6 x7 24", "STORE x6 x7 28", "STORE gets the wrong value in its address"],
  [
    "STORE x0 x7 16",
    "STORE x0 x7 -8",
    "STORE writes offset -40, outside the 24 bytes of the frame's objects",
  ],
  ["x6 = LOAD x7 8;", "", "$x6 is not restored"],
  ["ADD x7 32", "ADD x7 16", "$x7 is not restored"],
  ["ADD x7 -32", "ADD x7 -16", "$x7 does not point past the frame"],
])("'%s' as '%s' is wrong", (from, to, message) => {
  const { verdict, findings } = checkToy(allocated.replace(from, to), original);
  expect([verdict, findings[0].message]).toEqual(["wrong", message]);
});

test("other blocks than the original's are not decided", () => {
  expect(checkToy(allocated.replace("| x1", "| x1 = MOVE x1 | x1"), original).verdict).toBe("undecided");
});
