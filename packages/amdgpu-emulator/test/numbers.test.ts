import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { smallFloats } from "../src/numbers/small-floats.ts";
import {
  doubleFromBits,
  FLOAT,
  HALF,
  halfFromBits,
  halfToBits,
  Rounding,
  roundTo,
  scaleByPowerOfTwo,
} from "../src/numbers/floats.ts";
import { segmentOfTwoOverPi } from "../src/numbers/functions.ts";
import { doubleFma, narrowFma, scaledDoubleFma } from "../src/numbers/fused.ts";
import { signedProductHigh, unsignedProductHigh, WIDE_SHIFTS } from "../src/numbers/integers.ts";

const SEEDED = { seed: 1, numRuns: 3000 };

describe("fused multiply-add", () => {
  it("rounds a float once, where a double in between would round twice", () => {
    const [a, b, c] = [1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80];
    expect(Math.fround(a * b + c)).toBe(1 + 2 ** -11);
    expect(Math.fround(narrowFma(a, b, c))).toBe(1 + 2 ** -11 + 2 ** -23);
  });

  it("agrees with integer arithmetic on doubles", () => {
    const whole = fc.integer({ min: -(2 ** 53) + 1, max: 2 ** 53 - 1 });
    const property = fc.property(
      whole,
      whole,
      whole,
      fc.integer({ min: 0, max: 110 }),
      fc.boolean(),
      (a, b, digits, shift, cancels) => {
        const c = cancels ? -a * b : digits * 2 ** shift;
        const exact = Number(BigInt(a) * BigInt(b) + BigInt(c));
        return doubleFma(a, b, c) === exact && scaledDoubleFma(a, b, c, 0) === exact;
      },
    );
    fc.assert(property, SEEDED);
  });

  it.each([
    [2 ** 1023, 2, -(2 ** 1023), 2 ** 1023],
    [2 ** -1074, 0.5, 2 ** -1074, 2 ** -1073],
    [2 ** -1074, 0.5, 0, 0],
    [2 ** -600, -(2 ** -600), 0, -0],
    [2 ** 600, 2 ** 600, -Infinity, -Infinity],
    [0, Infinity, 1, NaN],
  ])("gives %d * %d + %d = %d at the ends of the range", (a, b, c, expected) => {
    expect(doubleFma(a, b, c)).toBe(expected);
  });
});

describe("float formats", () => {
  it("takes every half to a number and back", () => {
    const wrong = [...Array(0x10000).keys()].filter(
      (bits) => halfToBits(halfFromBits(bits)) !== ((bits & 0x7fff) > 0x7c00 ? 0x7e00 : bits),
    );
    expect(wrong).toEqual([]);
  });

  it("rounds to the nearest float as the host does", () => {
    const near = fc
      .tuple(fc.integer(), fc.integer({ min: 0x35000000, max: 0x48100000 }))
      .map(([low, high]) => doubleFromBits(low, high));
    fc.assert(
      fc.property(near, (value) => roundTo(value, FLOAT) === Math.fround(value)),
      SEEDED,
    );
  });

  it("overflows only in the direction of rounding", () => {
    expect(Object.values(Rounding).map((rounding) => roundTo(-70000, HALF, rounding))).toEqual([
      -Infinity,
      -65504,
      -Infinity,
      -65504,
    ]);
  });

  it("scales into the denormals with one rounding", () => {
    expect(scaleByPowerOfTwo(1.5, -1074)).toBe(2 ** -1073);
    expect(scaleByPowerOfTwo(2 ** -1074, 2000)).toBe(2 ** 926);
  });

  it("knows the largest 8-bit floats", () => {
    const largest = [
      smallFloats("ocp").FP8.decode(0x7e),
      smallFloats("ocp").BF8.decode(0x7b),
      smallFloats("fnuz").FP8.decode(0x7f),
      smallFloats("fnuz").BF8.decode(0x7f),
    ];
    expect(largest).toEqual([448, 57344, 240, 57344]);
  });

  it("has the digits of 2/π", () => {
    expect(segmentOfTwoOverPi(1, 0)).toBe(doubleFromBits(0x6dc9c882, 0x3fe45f30));
    expect(segmentOfTwoOverPi(1, 0) + segmentOfTwoOverPi(1, 1)).toBe(2 / Math.PI);
  });
});

describe("integers", () => {
  it("shifts and multiplies as big integers do", () => {
    const property = fc.property(
      fc.integer(),
      fc.integer(),
      fc.integer({ min: 0, max: 127 }),
      (low, high, shift) => {
        const signed = (BigInt(high) << 32n) | BigInt(low >>> 0);
        const by = BigInt(shift & 63);
        const results = {
          left: signed << by,
          right: BigInt.asUintN(64, signed) >> by,
          arithmetic: signed >> by,
        };
        for (const [name, result] of Object.entries(results)) {
          const dwords = [result, result >> 32n].map((each) => Number(BigInt.asIntN(32, each)));
          expect(WIDE_SHIFTS[name].map((dword) => dword(low, high, shift) | 0)).toEqual(dwords);
        }
        expect(signedProductHigh(low, high)).toBe(Number((BigInt(low) * BigInt(high)) >> 32n));
        expect(unsignedProductHigh(low, high) >>> 0).toBe(
          Number((BigInt(low >>> 0) * BigInt(high >>> 0)) >> 32n),
        );
      },
    );
    fc.assert(property, { ...SEEDED, numRuns: 500 });
  });
});
