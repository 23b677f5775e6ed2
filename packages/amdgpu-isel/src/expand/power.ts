/**
 * C's `pow`: 2 to the product of the exponent and the logarithm of the base's magnitude, and then the special cases.
 *
 * That product may be 128, and magnifies the logarithm's error as much. So both are kept in two floats each, unless
 * the result may be approximate or is a `half`.
 */
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { mayApproximate, type Accuracy } from "./accuracy.ts";
import { Floats } from "./float-builder.ts";
import { copySign, polynomial, splitFloat } from "./floats.ts";
import { exactProduct, powerOfSum, transcendental, type FloatSum } from "./transcendental.ts";

const APPROXIMATE: Accuracy = { flags: InstructionFlag.ApproximateFunctions, ulps: 0 };
/** Two to a power of this size is 0 or infinite. */
const OUT_OF_RANGE = 256;
/** The series of the inverse hyperbolic tangent from its second term on, in the square of its argument. */
const ATANH = [1 / 3, 1 / 5, 1 / 7, 1 / 9, 1 / 11];

export function power(
  build: Builder,
  type: "f16" | "f32",
  base: Node,
  exponent: Node,
  accuracy: Accuracy,
): Node {
  if (type === "f16") {
    const [x, y] = [base, exponent].map((each) => build.op("fpext", "f16", [each]));
    return build.op("fptrunc", "f32", [power(build, "f32", x, y, APPROXIMATE)]);
  }
  const floats = new Floats(build, type);
  const size = floats.op("fabs", base);
  const magnitude = (mayApproximate(accuracy) ? roughPower : closePower)(build, size, exponent);
  const both = (a: Node, b: Node): Node => build.op("and", "bool", [a, b]);
  const isWhole = (value: Node): Node => floats.op("foeq", floats.op("ftrunc", value), value);

  // These are where the product is of 0 and an infinity or a NaN.
  const isOne = [
    floats.op("foeq", exponent, 0),
    floats.op("foeq", base, 1),
    both(floats.op("foeq", base, -1), isWhole(exponent)),
  ].reduce((a, b) => build.op("or", "bool", [a, b]));
  const unsigned = floats.select(isOne, 1, magnitude);
  const isOdd = both(isWhole(exponent), build.not(isWhole(floats.op("fmul", exponent, 0.5))));
  const signed = floats.select(isOdd, copySign(build, type, unsigned, base), unsigned);
  const isNegative = both(floats.op("folt", base, 0), floats.op("fogt", base, -Infinity));
  return floats.select(both(isNegative, build.not(isWhole(exponent))), NaN, signed);
}

function roughPower(build: Builder, base: Node, exponent: Node): Node {
  const log2 = transcendental(build, "log2", "f32", base, APPROXIMATE);
  return transcendental(build, "exp2", "f32", build.op("fmul", "f32", [exponent, log2]), APPROXIMATE);
}

function closePower(build: Builder, base: Node, exponent: Node): Node {
  const floats = new Floats(build, "f32");
  const [log2, logTail] = closeLogarithm(build, base);
  const isOrdinary = build.op("and", "bool", [floats.op("fogt", base, 0), floats.op("folt", base, Infinity)]);
  const high = floats.op("fmul", exponent, floats.select(isOrdinary, log2, floats.op("log2", base)));
  const low = floats.op("fma", exponent, logTail, floats.op("fma", exponent, log2, floats.op("fneg", high)));
  const isInRange = floats.op("folt", floats.op("fabs", high), OUT_OF_RANGE);
  return floats.select(isInRange, powerOfSum(floats, [high, low]), floats.op("exp2", high));
}

/** In base 2, of a positive finite float. The natural logarithm of a mantissa m is 2 atanh((m - 1) / (m + 1)). */
function closeLogarithm(build: Builder, value: Node): FloatSum {
  const floats = new Floats(build, "f32");
  const [fraction, exponent] = splitFloat(build, "f32", value);
  const isLow = floats.op("folt", fraction, Math.SQRT1_2);
  const mantissa = floats.scaleIf(isLow, fraction, 1);
  const whole = floats.op("sitofp", build.select(isLow, build.int("sub", exponent, 1), exponent));

  const above = floats.op("fadd", mantissa, -1);
  const [below, belowTail] = exactSum(floats, build.float("f32", 1), mantissa);
  const reciprocal = floats.op("rcp", below);
  const ratio = floats.op("fmul", above, reciprocal);
  const left = floats.residual(ratio, belowTail, floats.residual(ratio, below, above));
  const ratioTail = floats.op("fmul", left, reciprocal);

  const square = floats.op("fmul", ratio, ratio);
  const later = floats.op(
    "fma",
    floats.op("fmul", ratio, square),
    polynomial(build, square, ATANH),
    floats.op("fma", ratioTail, square, ratioTail),
  );
  const [atanh, atanhTail] = exactSum(floats, ratio, later);
  const [part, partTail] = exactProduct(floats, atanh, 2 * Math.LOG2E);
  const [sum, sumTail] = exactSum(floats, whole, part);
  return [sum, floats.op("fadd", sumTail, floats.op("fma", atanhTail, 2 * Math.LOG2E, partTail))];
}

/** The first term is 0, or its exponent is no smaller than the second's. */
function exactSum(floats: Floats, large: Node, small: Node): FloatSum {
  const sum = floats.op("fadd", large, small);
  return [sum, floats.subtract(small, floats.subtract(sum, large))];
}
