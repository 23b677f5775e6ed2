/** Division of floats, by the shortest method that is as accurate as the IR asks. */
import { costOf, denormalField } from "@wavesmith/amdgpu-machine";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../graph/builder.ts";
import { floatRange, greatestMagnitude, SMALLEST_NORMAL } from "../graph/float-ranges.ts";
import { constantFloat } from "../graph/match.ts";
import type { Node } from "../graph/node.ts";
import { findOpcode } from "../graph/opcodes.ts";
import { BOOL, widthOf } from "../graph/operations.ts";
import { isOrdinary } from "../graph/simplify/float-constants.ts";
import {
  alwaysKeepsDenormals,
  hasDynamicDenormals,
  keepsDenormals,
  mayApproximate,
  needsScaling,
  type Accuracy,
  type ScalarFloat,
} from "./accuracy.ts";
import { constantArms } from "./division.ts";
import { Floats } from "./float-builder.ts";

/** What a reciprocal and a product are accurate to, and OpenCL asks of a division. */
export const FAST_DIVISION_ULPS = 2.5;
/** `hwreg(HW_REG_MODE, 4, 2)`: how f32 treats denormals. */
const DENORMAL_FIELD = 0x901;
const KEEP_DENORMALS = 3;

export function divideFloats(build: Builder, type: ScalarFloat, a: Node, b: Node, accuracy: Accuracy): Node {
  const floats = new Floats(build, type);
  const dividend = constantFloat(a, type);
  const known = dividend === undefined ? undefined : knownQuotient(build, type, dividend, b);
  if (known) return known;
  if (dividend === -1) return divideFloats(build, type, build.float(type, 1), floats.op("fneg", b), accuracy);
  const isReciprocal = dividend === 1;
  const times = (reciprocal: Node): Node => (isReciprocal ? reciprocal : floats.op("fmul", a, reciprocal));
  const allowsReciprocal = (accuracy.flags & InstructionFlag.AllowReciprocal) !== 0;
  const divisor = constantFloat(b, type) ?? NaN;
  const isLoose =
    allowsReciprocal || mayApproximate(accuracy) || (type === "f32" && accuracy.ulps >= FAST_DIVISION_ULPS);
  const hasNormalInverse = Math.min(Math.abs(divisor), Math.abs(1 / divisor)) >= SMALLEST_NORMAL[type];
  const contraction = accuracy.flags & InstructionFlag.AllowContraction;
  if (hasNormalInverse && (isLoose || isPowerOfTwo(divisor)))
    return build.op("fmul", type, [a, build.float(type, 1 / divisor)], contraction);
  if (type === "f64")
    return mayApproximate(accuracy) ? divideDoublesRoughly(floats, a, b) : divideExactly(build, type, a, b);
  if (mayApproximate(accuracy))
    return times(
      b.op === "sqrt" && b.type === type && b.effect === "none"
        ? floats.op("rsq", b.inputs[0])
        : floats.op("rcp", b),
    );
  if (type === "f16")
    return allowsReciprocal ? times(floats.op("rcp", b)) : divideHalves(build, a, b, accuracy);
  const isModerate = !needsScaling(build, b) && greatestMagnitude(floatRange(b)) <= 1 / SMALLEST_NORMAL.f32;
  // As in llc, `arcp` with `ninf` accepts a reciprocal that is one step off.
  const isRough = accuracy.ulps >= 1 || (allowsReciprocal && accuracy.flags & InstructionFlag.NoInfinities);
  if (isRough && (isReciprocal || allowsReciprocal))
    return times(
      keepsDenormals(build) && !isModerate ? divideMantissas(build, undefined, b) : floats.op("rcp", b),
    );
  if (accuracy.ulps < FAST_DIVISION_ULPS)
    return mayShareReciprocals(build) ? floats.op("fdiv", a, b) : divideExactly(build, type, a, b);
  if (isModerate) return times(floats.op("rcp", b));
  if (keepsDenormals(build)) return divideMantissas(build, a, b);
  // The reciprocal of a large divisor would be flushed.
  const scale = floats.select(floats.op("fogt", floats.op("fabs", b), 2 ** 96), 2 ** -32, 1);
  return floats.op("fmul", scale, times(floats.op("rcp", floats.op("fmul", b, scale))));
}

/** By a constant, or by a choice of two. A double has so many more bits that rounding its quotient again is harmless. */
function knownQuotient(build: Builder, type: ScalarFloat, dividend: number, b: Node): Node | undefined {
  if (build.graph.changesMode) return undefined;
  const over = (node: Node): Node | undefined => {
    const divisor = constantFloat(node, type) ?? NaN;
    const numbers = [dividend, divisor, dividend / divisor];
    return numbers.every((each) => isOrdinary(each, type)) ? build.float(type, numbers[2]) : undefined;
  };
  const arms = constantArms(build, b);
  if (!arms) return over(b);
  const [ifTrue, ifFalse] = [over(arms[1]), over(arms[2])];
  return ifTrue && ifFalse && build.select(arms[0], ifTrue, ifFalse);
}

function isPowerOfTwo(value: number): boolean {
  return Math.abs(value) === 2 ** Math.round(Math.log2(Math.abs(value)));
}

/** The method of `expandDivisions` pays where doubles are as fast as floats. */
function mayShareReciprocals(build: Builder): boolean {
  const cycles = (opcode: string): number => costOf(build.target, opcode).busy;
  const areDoublesFast =
    Math.max(cycles("V_FMA_F64_e64"), cycles("V_CVT_F64_F32_e32")) <= cycles("V_FMA_F32_e64");
  return areDoublesFast && alwaysKeepsDenormals(build);
}

/** Keeps denormals away from the reciprocal. With no `a`, it divides 1. */
function divideMantissas(build: Builder, a: Node | undefined, b: Node): Node {
  const floats = new Floats(build, "f32");
  const reciprocal = floats.op("rcp", floats.op("frexpMantissa", b));
  if (a && alwaysKeepsDenormals(build)) {
    // The reciprocal is between 1 and 2, so the scaled dividend overflows only if the quotient does. If it is
    // denormal, its rounding costs the quotient at most one step, and the reciprocal's error at most one more.
    const scaled = floats.op("ldexp", a, build.int("sub", 0, floats.op("frexpExponent", b)));
    return floats.op("fmul", scaled, reciprocal);
  }
  const quotient = a ? floats.op("fmul", floats.op("frexpMantissa", a), reciprocal) : reciprocal;
  return floats.op(
    "ldexp",
    quotient,
    build.int("sub", a ? floats.op("frexpExponent", a) : 0, floats.op("frexpExponent", b)),
  );
}

function divideDoublesRoughly(floats: Floats, a: Node, b: Node): Node {
  const refine = (estimate: Node): Node =>
    floats.op("fma", floats.residual(b, estimate, 1), estimate, estimate);
  const reciprocal = refine(refine(floats.op("rcp", b)));
  const quotient = floats.op("fmul", a, reciprocal);
  return floats.op("fma", floats.residual(b, quotient, a), reciprocal, quotient);
}

function opcodeFor({ target }: Builder, name: string, type: ScalarFloat): string {
  const full = `${name}_${type.toUpperCase()}`;
  return findOpcode(target, full)?.name ?? `${full}_e64`;
}

/**
 * One refinement in f32 is close enough that rounding again to f16 cannot go wrong. A reciprocal needs none: no half's
 * is within a step of f32 from a tie.
 */
function divideHalves(build: Builder, a: Node, b: Node, { flags }: Accuracy): Node {
  const floats = new Floats(build, "f32");
  const [top, bottom] = [a, b].map((each) => build.op("fpext", "f16", [each]));
  const reciprocal = floats.op("rcp", bottom);
  const dividend = constantFloat(a, "f16");
  if (Math.abs(dividend ?? 0) === 1 && !build.graph.changesMode) {
    const isRoot = b.op === "sqrt" && b.type === "f16" && flags & b.flags & InstructionFlag.AllowContraction;
    const result = isRoot ? build.op("rsq", "f16", [b.inputs[0]]) : floats.op("fptrunc", reciprocal);
    return dividend === 1 ? result : build.op("fneg", "f16", [result]);
  }
  const estimate = floats.op("fmul", top, reciprocal);
  const quotient = floats.op("fma", floats.residual(bottom, estimate, top), reciprocal, estimate);
  return build.machine(opcodeFor(build, "V_DIV_FIXUP", "f16"), [floats.op("fptrunc", quotient), b, a], {
    type: "f16",
  });
}

/** Newton's method, between the instructions that the hardware has for scaling its inputs and mending its special cases. */
export function divideExactly(build: Builder, type: "f32" | "f64", a: Node, b: Node): Node {
  const floats = new Floats(build, type);
  const scale = (value: Node): Node =>
    build.machine(opcodeFor(build, "V_DIV_SCALE", type), [value, b, a], {
      type,
      results: [widthOf(type), BOOL],
    });
  const bottom = scale(b);
  const top = scale(a);
  const wasScaled = build.result(top, 1);
  const estimate = floats.op("rcp", bottom);

  // A residual can be denormal, and is both a result and an operand.
  const switchesMode = type === "f32" && !alwaysKeepsDenormals(build);
  const fma = (x: Node, y: Node, z: Node): Node =>
    switchesMode
      ? build.machine("V_FMA_F32_e64", [x, y, z], { type, effect: "pinned" })
      : floats.op("fma", x, y, z);
  const negative = floats.op("fneg", bottom);
  const refine = (reciprocal: Node): Node =>
    fma(fma(negative, reciprocal, build.float(type, 1)), reciprocal, reciprocal);
  const restoreMode = switchesMode ? switchDenormalsOn(build) : undefined;
  const reciprocal = type === "f64" ? refine(refine(estimate)) : refine(estimate);
  let quotient = switchesMode
    ? build.machine("V_MUL_F32_e64", [top, reciprocal], { effect: "pinned" })
    : floats.op("fmul", top, reciprocal);
  if (type === "f32") quotient = fma(fma(negative, quotient, top), reciprocal, quotient);
  const rest = fma(negative, quotient, top);
  restoreMode?.();

  const reads = [[build.target.vcc, wasScaled]] as const;
  const rounded = build.machine(opcodeFor(build, "V_DIV_FMAS", type), [rest, reciprocal, quotient], {
    type,
    reads,
  });
  return build.machine(opcodeFor(build, "V_DIV_FIXUP", type), [rounded, b, a], { type });
}

/** Gives what puts the mode back. */
function switchDenormalsOn(build: Builder): () => void {
  if (!hasDynamicDenormals(build) && !build.graph.changesMode) {
    setDenormalMode(build, KEEP_DENORMALS);
    return () => {
      setDenormalMode(build, denormalField(build.graph.fn, "fp32"));
    };
  }
  const saved = build.machine("S_GETREG_B32", [DENORMAL_FIELD], { effect: "kept" });
  build.machine("S_SETREG_IMM32_B32_mode", [KEEP_DENORMALS, DENORMAL_FIELD], { effect: "kept" });
  return () => {
    build.machine("S_SETREG_B32_mode", [saved, DENORMAL_FIELD], { effect: "kept" });
  };
}

function setDenormalMode(build: Builder, forFloats: number): void {
  const forOthers = denormalField(build.graph.fn, "fp64-fp16");
  if (build.target.hasOpcode("S_DENORM_MODE"))
    build.machine("S_DENORM_MODE", [forFloats | (forOthers << 2)], { effect: "kept" });
  else build.machine("S_SETREG_IMM32_B32_mode", [forFloats, DENORMAL_FIELD], { effect: "kept" });
}
