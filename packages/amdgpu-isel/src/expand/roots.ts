/** Square roots, by the shortest method that is as accurate as the IR asks. */
import type { Builder } from "../graph/builder.ts";
import { floatRange, SMALLEST_NORMAL } from "../graph/float-ranges.ts";
import type { Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import { mayApproximate, needsScaling, type Accuracy, type ScalarFloat } from "./accuracy.ts";
import { Floats } from "./float-builder.ts";
import { isInClass } from "./floats.ts";

const ZERO_OR_PLUS_INFINITY = 0x260;

export function squareRoot(build: Builder, type: ScalarFloat, value: Node, accuracy: Accuracy): Node {
  const floats = new Floats(build, type);
  if (type === "f64") return exactRoot(build, type, value, 2 ** -767, 256);
  if (type === "f16") return build.op("sqrt", type, [value], accuracy.flags);
  if (mayApproximate(accuracy)) return floats.op("sqrt", value);
  if (accuracy.ulps < 1) return exactRoot(build, type, value, 2 ** -64, 64);
  if (!needsScaling(build, value)) return floats.op("sqrt", value);
  const isDenormal = floats.op("folt", value, SMALLEST_NORMAL.f32);
  return floats.scaleIf(isDenormal, floats.op("sqrt", floats.scaleIf(isDenormal, value, DWORD)), -DWORD / 2);
}

/** A value below `small` is first scaled up by 2 to the `exponent`, so that no residual is denormal. */
function exactRoot(build: Builder, type: "f32" | "f64", value: Node, small: number, exponent: number): Node {
  const floats = new Floats(build, type);
  const isLarge = type === "f32" && floatRange(value).least >= small;
  const isSmall = isLarge ? build.boolean(false) : floats.op("folt", value, small);
  const scaled = floats.scaleIf(isSmall, value, exponent);
  const root = type === "f32" ? bestNeighbour(build, floats, scaled) : goldschmidt(floats, scaled);
  return floats.select(
    isInClass(build, type, scaled, ZERO_OR_PLUS_INFINITY),
    scaled,
    floats.scaleIf(isSmall, root, -exponent / 2),
  );
}

/** The hardware's root is within one step of the right one, and the residuals tell which way. */
function bestNeighbour(build: Builder, floats: Floats, value: Node): Node {
  const root = floats.op("sqrt", value);
  const [below, above] = [-1, 1].map((step) => build.int("add", root, step));
  const lowered = floats.select(floats.op("fole", floats.residual(below, root, value), 0), below, root);
  return floats.select(floats.op("fogt", floats.residual(above, root, value), 0), above, lowered);
}

function goldschmidt(floats: Floats, value: Node): Node {
  const inverse = floats.op("rsq", value);
  const [root, halfInverse] = [floats.op("fmul", value, inverse), floats.op("fmul", inverse, 0.5)];
  const error = floats.residual(halfInverse, root, 0.5);
  const [better, slope] = [root, halfInverse].map((each) => floats.op("fma", each, error, each));
  const correct = (estimate: Node): Node =>
    floats.op("fma", floats.residual(estimate, estimate, value), slope, estimate);
  return correct(correct(better));
}
