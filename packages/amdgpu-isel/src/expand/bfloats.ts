/**
 * A bfloat is the top half of a float, and is computed as one. But its denormals follow the mode of halves and
 * doubles. Where floats may have another mode, it is computed as a double instead, and a denormal bfloat passes
 * through the denormal double with the same leading bits, so that the hardware applies the right mode to it.
 */
import { denormalModes } from "@wavesmith/amdgpu-machine";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import { SMALLEST_NORMAL } from "../graph/float-ranges.ts";
import { trailingZeros } from "../graph/known-bits.ts";
import type { Node } from "../graph/node.ts";
import { DWORD, HALF } from "../graph/operations.ts";
import { hasDynamicDenormals } from "./accuracy.ts";
import { Floats } from "./float-builder.ts";

const SIGN = 0x8000;
const EXPONENT = 0x7f80;
const JUST_UNDER_HALF = 0x7fff;
const QUIET_BIT = 0x400000;
/** The exponent of the smallest denormal. */
const LEAST_EXPONENT = -133;
/** How much more a double's exponent is biased. */
const EXTRA_BIAS = 1023 - 127;
/** From a bfloat's mantissa to the top of a double's, in its high dword. */
const MANTISSA_SHIFT = 13;

/** Whether floats surely keep the denormals of bfloats, and round to nearest. */
export function isExactInFloats(build: Builder): boolean {
  const { inputs, outputs } = denormalModes(build.graph.fn).floats;
  return sharesFloatMode(build) && !build.graph.changesMode && inputs === "keep" && outputs === "keep";
}

/** Whether the instructions for floats surely treat denormals as bfloats must. */
export function sharesFloatMode(build: Builder): boolean {
  const { floats, others } = denormalModes(build.graph.fn);
  return !hasDynamicDenormals(build) && floats.inputs === others.inputs && floats.outputs === others.outputs;
}

export function floatToBfloat(build: Builder, value: Node): Node {
  if (value.op !== "constant" && build.target.has("bf16-cvt-insts") && sharesFloatMode(build))
    return build.machine("V_CVT_PK_BF16_F32_e64", [value, 0], { type: "f32" });
  const rounded = roundUp(build, value, lastBitOf(build, value));
  if (value.flags & InstructionFlag.NoNaNs || hasOnlyShortNans(value))
    return build.int("lshr", rounded, HALF);
  const quiet = isArithmetic(value) ? value : build.int("or", value, QUIET_BIT);
  return build.int("lshr", build.select(build.op("funo", "f32", [value, value]), quiet, rounded), HALF);
}

function lastBitOf(build: Builder, value: Node): Node {
  return build.int("and", build.int("lshr", value, HALF), 1);
}

/** A float whose top half is the nearest bfloat. A tie goes away from zero if `onTie` is 1. */
function roundUp(build: Builder, value: Node, onTie: Node): Node {
  return build.int("add", build.int("add", onTie, value), JUST_UNDER_HALF);
}

/** Its NaNs are quiet: an input's, or the default one. */
function isArithmetic({ op, type }: Node): boolean {
  return type === "f32" && (op === "fadd" || op === "fmul" || op === "fma");
}

/** Whether any NaN that it gives is a bfloat already, which rounding leaves as it is. */
function hasOnlyShortNans(value: Node): boolean {
  const isShort = (node: Node): boolean =>
    trailingZeros(node.op === "fneg" && node.type === "f32" ? node.inputs[0] : node) >= HALF;
  return isArithmetic(value) && value.inputs.every(isShort);
}

/**
 * `a * b + c` for bfloats that are given as floats, in a mode that keeps denormals. The float can be a false tie only
 * if the product outweighs the addend. The product less the sum is then exact, and tells which way the sum was rounded.
 */
export function fusedInFloats(build: Builder, a: Node, b: Node, c: Node): Node {
  const floats = new Floats(build, "f32");
  const sum = floats.op("fma", a, b, c);
  const lost = floats.op("fadd", floats.op("fma", a, b, floats.op("fneg", sum)), c);
  const wasShrunk = build.int("lshr", build.not(build.int("xor", lost, sum)), DWORD - 1);
  const onTie = build.select(floats.op("foeq", lost, 0), lastBitOf(build, sum), wasShrunk);
  return build.int("lshr", roundUp(build, sum, onTie), HALF);
}

/** `usual` is the bfloat as a double by way of a float, which is right unless it is denormal. */
export function withDenormalsWidened(build: Builder, value: Node, usual: Node): Node {
  if (sharesFloatMode(build)) return usual;
  const high = build.int(
    "or",
    build.int("shl", build.int("and", value, SIGN), HALF),
    build.int("shl", build.int("and", value, SIGN - 1), MANTISSA_SHIFT),
  );
  const scaled = build.op("ldexp", "f64", [
    build.pack([build.constant(0), high]),
    build.constant(EXTRA_BIAS),
  ]);
  return build.select(build.int("eq", build.int("and", value, EXPONENT), 0), scaled, usual);
}

/** `usual` is the double as a bfloat by way of a float, which is right unless that is denormal. */
export function withDenormalsNarrowed(build: Builder, value: Node, usual: Node): Node {
  if (sharesFloatMode(build)) return usual;
  const doubles = new Floats(build, "f64");
  const steps = doubles.op("frint", doubles.op("ldexp", value, build.constant(-LEAST_EXPONENT)));
  const high = build.part(doubles.op("ldexp", steps, build.constant(LEAST_EXPONENT - EXTRA_BIAS)), 1);
  const small = build.int(
    "or",
    build.int("and", build.int("lshr", high, HALF), SIGN),
    build.int("and", build.int("lshr", high, MANTISSA_SHIFT), SIGN - 1),
  );
  return build.select(doubles.op("folt", doubles.op("fabs", value), SMALLEST_NORMAL.f32), small, usual);
}

/** Far less than a product of bfloats can tell, and far more than a double can. */
const NUDGE = 2 ** -30;

/**
 * `a * b + c` for bfloats that are given as doubles, as a double that rounds to the right bfloat. The product is exact.
 * The sum can be a false tie only if the product is one and the addend is lost in it, and is then moved its way.
 */
export function fusedForBfloat(build: Builder, a: Node, b: Node, c: Node): Node {
  const doubles = new Floats(build, "f64");
  const product = doubles.op("fmul", a, b);
  const sum = doubles.op("fma", a, b, c);
  const direction = doubles.op("fmul", product, c);
  const towards = doubles.select(doubles.op("folt", direction, 0), 1 - NUDGE, 1);
  const factor = doubles.select(doubles.op("fogt", direction, 0), 1 + NUDGE, towards);
  return doubles.select(doubles.op("foeq", sum, product), doubles.op("fmul", sum, factor), sum);
}
