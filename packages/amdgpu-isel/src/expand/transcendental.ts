/** Exponentials, logarithms and rough sines, from the hardware's approximations in base 2 and in turns. */
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { keepsDenormals, mayApproximate, needsScaling, type Accuracy } from "./accuracy.ts";
import { Floats } from "./float-builder.ts";
import { shortSinusoid, sinusoid } from "./trigonometry.ts";

export type Transcendental = "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "sin" | "cos";

/** A number in two floats, of which the second holds what the first lost. */
export type FloatSum = readonly [high: Node, low: Node];

const MIN_EXPONENT = -126;
const EXP_RESCUE = 64;
const LOG_RESCUE = 32;

/** The base-2 logarithm of each base, and the inputs past which the result is 0 or infinite. */
const BASES = {
  exp: { log2: Math.LOG2E, least: -149 * Math.LN2, greatest: 128 * Math.LN2 },
  exp10: { log2: Math.LN10 / Math.LN2, least: -149 * Math.log10(2), greatest: 128 * Math.log10(2) },
} as const;

const LOGS_OF_TWO = { log: Math.LN2, log10: Math.log10(2) } as const;

export function transcendental(
  build: Builder,
  name: Transcendental,
  type: "f16" | "f32",
  value: Node,
  accuracy: Accuracy,
): Node {
  const own = new Floats(build, type);
  if (name === "sin" || name === "cos") {
    if (mayApproximate(accuracy)) return own.op(name, own.op("fmul", value, 1 / (2 * Math.PI)));
    if (type === "f32") return sinusoid(build, name, value);
    const ofHalf = build.graph.changesMode ? sinusoid : shortSinusoid;
    return build.op("fptrunc", "f32", [ofHalf(build, name, own.op("fpext", value))]);
  }
  if (type === "f16" && (name === "exp2" || name === "log2")) return own.op(name, value);
  const floats = new Floats(build, "f32");
  if (type === "f16") {
    const wide = own.op("fpext", value);
    const isExponential = name === "exp" || name === "exp10";
    const result = isExponential
      ? floats.op("exp2", floats.op("fmul", wide, BASES[name].log2))
      : floats.op("fmul", floats.op("log2", wide), LOGS_OF_TWO[name === "log10" ? name : "log"]);
    return floats.op("fptrunc", result);
  }
  switch (name) {
    case "exp2":
      return powerOfTwo(build, value);
    case "log2":
      return logarithm(build, value, 1, (log2) => log2);
    case "exp":
    case "exp10":
      return mayApproximate(accuracy)
        ? powerOfTwo(build, floats.op("fmul", value, BASES[name].log2))
        : exponential(floats, name, value);
    default: {
      const factor = LOGS_OF_TWO[name];
      return logarithm(build, value, factor, (log2) => {
        if (mayApproximate(accuracy)) return floats.op("fmul", log2, factor);
        const [high, low] = exactProduct(floats, log2, factor);
        return floats.select(
          floats.op("folt", floats.op("fabs", log2), Infinity),
          floats.op("fadd", high, low),
          log2,
        );
      });
    }
  }
}

function powerOfTwo(build: Builder, value: Node): Node {
  const floats = new Floats(build, "f32");
  if (!keepsDenormals(build)) return floats.op("exp2", value);
  const isDenormal = floats.op("folt", value, MIN_EXPONENT);
  const raised = floats.op("fadd", value, floats.select(isDenormal, EXP_RESCUE, 0));
  return floats.scaleIf(isDenormal, floats.op("exp2", raised), -EXP_RESCUE);
}

/** `convert` multiplies a base-2 logarithm by `factor`. */
function logarithm(build: Builder, value: Node, factor: number, convert: (log2: Node) => Node): Node {
  const floats = new Floats(build, "f32");
  if (!needsScaling(build, value)) return convert(floats.op("log2", value));
  const isDenormal = floats.op("folt", value, 2 ** MIN_EXPONENT);
  const raised = convert(floats.op("log2", floats.scaleIf(isDenormal, value, LOG_RESCUE)));
  return floats.subtract(raised, floats.select(isDenormal, LOG_RESCUE * factor, 0));
}

export function exactProduct(floats: Floats, value: Node, factor: number): FloatSum {
  const head = roundedDown(factor);
  const high = floats.op("fmul", value, head);
  const lost = floats.op("fma", value, head, floats.op("fneg", high));
  return [high, floats.op("fma", value, roundedDown(factor - head), lost)];
}

function roundedDown(positive: number): number {
  const step = 2 ** (Math.floor(Math.log2(positive)) - 23);
  return Math.floor(positive / step) * step;
}

/** Two to a power. The power's whole part is set aside, so that the fraction keeps all its bits. */
export function powerOfSum(floats: Floats, [high, low]: FloatSum): Node {
  const whole = floats.op("frint", high);
  const fraction = floats.op("fadd", floats.subtract(high, whole), low);
  return floats.op("ldexp", floats.op("exp2", fraction), floats.op("fptosi", whole));
}

function exponential(floats: Floats, name: keyof typeof BASES, value: Node): Node {
  const { log2, least, greatest } = BASES[name];
  const result = powerOfSum(floats, exactProduct(floats, value, log2));
  return floats.select(
    floats.op("fule", value, greatest),
    floats.select(floats.op("fuge", value, least), result, 0),
    Infinity,
  );
}
