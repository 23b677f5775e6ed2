/** The remainder of floats, as C's `fmod` gives it. */
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { repeat } from "../graph/structures.ts";
import { mayApproximate, type Accuracy, type ScalarFloat } from "./accuracy.ts";
import { Floats } from "./float-builder.ts";
import { divideExactly } from "./float-division.ts";
import { copySign } from "./floats.ts";

/** How many bits of the quotient one reciprocal gives with room to spare. */
const REMAINDER_STEP = { f32: 12, f64: 20 } as const;

/** Exact, by long division of the mantissas in a loop. With `afn`, it is `a - trunc(a / b) * b`. */
export function floatRemainder(
  build: Builder,
  type: ScalarFloat,
  a: Node,
  b: Node,
  accuracy: Accuracy,
): Node {
  if (type === "f16") {
    const [top, bottom] = [a, b].map((each) => build.op("fpext", "f16", [each]));
    return build.op("fptrunc", "f32", [floatRemainder(build, "f32", top, bottom, accuracy)]);
  }
  const floats = new Floats(build, type);
  // A rough quotient could fall just short of a whole number, and leave a whole divisor.
  if (mayApproximate(accuracy))
    return floats.residual(floats.op("ftrunc", divideExactly(build, type, a, b)), b, a);
  const [top, bottom] = [a, b].map((each) => floats.op("fabs", each));
  const divisor = floats.op("frexpMantissa", bottom);
  const reciprocal = floats.op("rcp", divisor);
  const exponent = floats.op("frexpExponent", bottom);
  const firstRest = floats.op("frexpMantissa", top);
  const firstDistance = build.int("sub", floats.op("frexpExponent", top), exponent);

  const [lastRest] = repeat(build, [firstRest, firstDistance], ([rest, distance]) => {
    const step = build.int("smin", distance, REMAINDER_STEP[type]);
    const shifted = floats.op("ldexp", rest, step);
    const nearest = floats.residual(
      floats.op("frint", floats.op("fmul", shifted, reciprocal)),
      divisor,
      shifted,
    );
    const nextRest = floats.select(
      floats.op("folt", nearest, 0),
      floats.op("fadd", nearest, divisor),
      nearest,
    );
    const nextDistance = build.int("sub", distance, step);
    return { next: [nextRest, nextDistance], again: build.int("sgt", nextDistance, 0) };
  });

  const reduced = copySign(build, type, floats.op("ldexp", lastRest, exponent), a);
  const isDefined = build.op("and", "bool", [floats.op("folt", top, Infinity), floats.op("fogt", bottom, 0)]);
  return floats.select(isDefined, floats.select(floats.op("folt", top, bottom), a, reduced), NaN);
}
