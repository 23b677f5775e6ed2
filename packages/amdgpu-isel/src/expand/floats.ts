/** Small float functions. All but `polynomial` have exact results. */
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { findOpcode } from "../graph/opcodes.ts";
import { HALF, type FloatType } from "../graph/operations.ts";
import { SIGN_BITS } from "../graph/simplify/floats.ts";
import type { ScalarFloat } from "./accuracy.ts";
import { Floats } from "./float-builder.ts";

const HALF_EXPONENT_LIMIT = 2 ** (HALF - 1) - 1;

export type Extremum = "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum";

export function extremum(
  build: Builder,
  kind: Extremum,
  type: FloatType,
  a: Node,
  b: Node,
  flags: number,
): Node {
  const op = kind.startsWith("min") ? "fmin" : "fmax";
  if (flags & InstructionFlag.NoNaNs) return build.op(op, type, [a, b], flags);
  if (kind.endsWith("num")) {
    // In IEEE mode the instruction passes over only a quiet NaN.
    const quiet = (value: Node): Node =>
      build.graph.fn.info.mode.ieee ? build.op("fcanonicalize", type, [value]) : value;
    return build.op(op, type, [quiet(a), quiet(b)], flags);
  }
  if (type === "v2f16" || type === "v2f32") {
    const element = (value: Node, index: number): Node =>
      type === "v2f32" ? build.part(value, index) : build.int("lshr", value, index * HALF);
    const results = [0, 1].map((index) =>
      extremum(build, kind, type === "v2f32" ? "f32" : "f16", element(a, index), element(b, index), flags),
    );
    return type === "v2f32" ? build.pack(results) : build.int("packHalves", results[0], results[1]);
  }
  const native =
    build.target.has("ieee-minimum-maximum-insts") &&
    findOpcode(build.target, `V_${kind}_${type}`.toUpperCase());
  if (native) return build.machine(native.name, [a, b], { type });
  if (type === "f32" && build.target.has("minimum3-maximum3-f32"))
    return build.machine(`V_${kind.toUpperCase()}3_F32_e64`, [a, b, b], { type });
  const floats = new Floats(build, type);
  return floats.select(floats.op("ford", a, b), floats.op(op, a, b), NaN);
}

export function copySign(build: Builder, type: ScalarFloat, magnitude: Node, sign: Node): Node {
  const top = type === "f64" ? 1 : 0;
  const mask = SIGN_BITS[type];
  const rest = build.int("and", build.part(magnitude, top), ~mask);
  // Narrowing a double keeps its sign, and is slow.
  const isNarrowed = type === "f32" && sign.op === "fptrunc" && sign.type === "f64";
  const signWord = isNarrowed ? build.part(sign.inputs[0], 1) : build.part(sign, top);
  const signed = build.int("or", rest, build.int("and", signWord, mask));
  return type === "f64" ? build.pack([build.part(magnitude, 0), signed]) : signed;
}

/** To the nearest integer, and a half away from zero. */
export function roundAway(build: Builder, type: ScalarFloat, value: Node): Node {
  const floats = new Floats(build, type);
  const whole = floats.op("ftrunc", value);
  const goesUp = floats.op("foge", floats.op("fabs", floats.subtract(value, whole)), 0.5);
  return floats.op("fadd", whole, copySign(build, type, floats.select(goesUp, 1, 0), value));
}

/** Of an f32, by Horner's rule. The coefficients start with the constant one. */
export function polynomial(build: Builder, value: Node, coefficients: readonly number[]): Node {
  return coefficients
    .map((each) => build.float("f32", each))
    .reduceRight((higher, coefficient) => build.op("fma", "f32", [higher, value, coefficient]));
}

export function scaleByPower(build: Builder, type: ScalarFloat, value: Node, exponent: Node): Node {
  const narrowed = (): Node =>
    build.int("smin", build.int("smax", exponent, ~HALF_EXPONENT_LIMIT), HALF_EXPONENT_LIMIT);
  return build.op("ldexp", type, [
    value,
    type === "f16" && exponent.signBits <= HALF ? narrowed() : exponent,
  ]);
}

export function splitFloat(build: Builder, type: ScalarFloat, value: Node): [mantissa: Node, exponent: Node] {
  const exponent = build.op("frexpExponent", type, [value]);
  return [
    build.op("frexpMantissa", type, [value]),
    type === "f16" ? build.extend(exponent, HALF, true) : exponent,
  ];
}

/** LLVM's bits for the classes are the hardware's. */
export function isInClass(build: Builder, type: ScalarFloat, value: Node, mask: number): Node {
  return build.op("fclass", type, [value, build.constant(mask)]);
}
