import fc from "fast-check";
import { expect, test } from "vitest";
import { contains, indexInBank, overlaps, RegisterSet, SpilledReg } from "../src/index.ts";

const UNITS = 100;
const bank = { name: "r", firstUnit: 4, unitCount: UNITS - 4, registerWidth: 2 };
const at = (unit, width) => ({ name: `r${unit}`, bank, unit, width });
const register = fc
  .tuple(fc.integer({ min: 4, max: 90 }), fc.integer({ min: 1, max: 10 }))
  .map(([unit, width]) => at(unit, width));
const unitsOf = (...registers) =>
  [
    ...new Set(
      registers.flatMap(({ unit, width }) => Array.from({ length: width }, (_, offset) => unit + offset)),
    ),
  ].sort((a, b) => a - b);

test("sets behave as sets of units", () => {
  const property = fc.property(fc.array(register), fc.array(register), register, (left, right, probe) => {
    const [a, b] = [new RegisterSet(UNITS, left), new RegisterSet(UNITS, right)];
    const [inA, inB] = [unitsOf(...left), unitsOf(...right)];
    expect(a.clone().addAll(b).units()).toEqual(unitsOf(...left, ...right));
    expect(a.clone().retainAll(b).units()).toEqual(inA.filter((unit) => inB.includes(unit)));
    expect(a.clone().deleteAll(b).units()).toEqual(inA.filter((unit) => !inB.includes(unit)));
    expect(a.hasAll(probe)).toBe(unitsOf(probe).every((unit) => inA.includes(unit)));
    expect(a.hasAny(probe)).toBe(left.some((each) => overlaps(each, probe)));
    expect(a.clone().delete(probe).equals(a)).toBe(!a.hasAny(probe));
  });
  fc.assert(property, { seed: 1 });
});

test("a run of units is added whole, across words", () => {
  const unit = fc.integer({ min: 0, max: UNITS });
  const property = fc.property(unit, unit, (first, end) => {
    expect(new RegisterSet(UNITS).addRange(first, end - first).units()).toEqual(
      unitsOf(at(first, end - first)),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("a tuple contains its members and is numbered by the first", () => {
  expect([at(8, 2), at(10, 2), at(11, 2)].map((inner) => contains(at(8, 4), inner))).toEqual([
    true,
    true,
    false,
  ]);
  expect(indexInBank(at(8, 4))).toBe(2);
});

test("a spilled register knows whether it has a VGPR and a lane", () => {
  expect([new SpilledReg().hasReg(), new SpilledReg().hasLane()]).toEqual([false, false]);
  const placed = new SpilledReg(at(4, 2), 0);
  expect([placed.hasReg(), placed.hasLane()]).toEqual([true, true]);
});
