/** Float operations whose result is known: from constants, or from a value's range. */
import { denormalModes } from "@wavesmith/amdgpu-machine";
import { floatRange, SMALLEST_NORMAL, type FloatRange } from "../float-ranges.ts";
import { constantFloat } from "../match.ts";
import type { Node } from "../node.ts";
import { isPredicate, type Operation, type Predicate } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";

type Scalar = keyof typeof SMALLEST_NORMAL;

const LEAST_EXPONENT = Math.log2(SMALLEST_NORMAL.f32);
const INTEGER_RANGES = { fptosi: [-(2 ** 31), 2 ** 31 - 1], fptoui: [0, 2 ** 32 - 1] } as const;

/**
 * Each gives the true result, or one that rounds to the same narrower float, or else a NaN. The hardware only
 * approximates logarithms and powers, so those are known just where they are whole.
 */
const ARITHMETIC: Partial<Record<Operation, (a: number, b: number, c: number) => number>> = {
  fadd: (a, b) => a + b,
  fmul: (a, b) => a * b,
  fma: exactMultiplyAdd,
  // As on the hardware, -0 is less than +0.
  fmin: (a, b) => Math.min(a, b),
  fmax: (a, b) => Math.max(a, b),
  ffloor: Math.floor,
  fceil: Math.ceil,
  ftrunc: Math.trunc,
  frint: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  log2: (a) => (2 ** Math.round(Math.log2(a)) === a ? Math.round(Math.log2(a)) : NaN),
  exp2: (a) => (Number.isInteger(a) && a >= LEAST_EXPONENT ? 2 ** a : NaN),
};

/** A double holds the product of two floats, and their sum with a third unless that loses some bits of either term. */
function exactMultiplyAdd(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  const areFloats = [a, b, c].every((each) => Math.fround(each) === each);
  return areFloats && sum - product === c && sum - c === product ? sum : NaN;
}

/** Whether it is neither a NaN nor a denormal, and so the same in every mode. */
export function isOrdinary(value: number, type: Scalar): boolean {
  return value === 0 || Math.abs(value) >= SMALLEST_NORMAL[type];
}

/** For a node whose last input is a constant, in a function that keeps its mode. */
export function foldFloat(build: ValueBuilder, { op, inputs }: Node, type: Scalar): Node | undefined {
  const number = (place: number): number => constantFloat(inputs[place], type) ?? NaN;
  if (op === "fcanonicalize") return canonicalConstant(build, inputs[0], type);
  if (op === "fpext")
    return isOrdinary(number(0), type) ? build.float(type === "f16" ? "f32" : "f64", number(0)) : undefined;
  if (isPredicate(op)) {
    const bound = number(1);
    const isKnown = type === "f32" && isOrdinary(bound, type);
    const answer = isKnown ? compareRange(op, floatRange(inputs[0]), bound) : undefined;
    return answer === undefined ? undefined : build.boolean(answer);
  }
  if (op === "fptosi" || op === "fptoui") {
    const [least, greatest] = INTEGER_RANGES[op];
    return build.constant(Math.min(Math.max(number(0), least), greatest));
  }
  const compute = ARITHMETIC[op];
  if (!compute) return undefined;
  // An unused element of a vector is often undefined. Zero is one of its values, and lets the work on it fold away.
  const first = inputs[0].op === "undefined" ? 0 : number(0);
  if (Number.isNaN(first)) return undefined;
  const [second = 0, third = 0] = inputs.slice(1).map((input) => constantFloat(input, type) ?? NaN);
  const result = compute(first, second, third);
  return [first, second, third, result].every((each) => isOrdinary(each, type))
    ? build.float(type, result)
    : undefined;
}

function canonicalConstant(build: ValueBuilder, constant: Node, type: Scalar): Node | undefined {
  const value = constantFloat(constant, type) ?? NaN;
  if (Number.isNaN(value)) return build.float(type, NaN);
  if (isOrdinary(value, type)) return constant;
  const { inputs, outputs } = denormalModes(build.graph.fn)[type === "f32" ? "floats" : "others"];
  if (inputs !== outputs || inputs === "dynamic") return undefined;
  return inputs === "keep" ? constant : build.float(type, value * 0);
}

/** What the comparison gives for every value in the range, if that is always the same. */
function compareRange(
  predicate: Predicate,
  { low, high, mayBeNaN }: FloatRange,
  bound: number,
): boolean | undefined {
  const test = predicate.slice("fo".length);
  const isOrdered = predicate === "ford";
  const answers = new Set<boolean>();
  if (mayBeNaN) answers.add(predicate.startsWith("fu"));
  if (low < bound) answers.add(isOrdered || test.startsWith("l") || test === "ne");
  if (high > bound) answers.add(isOrdered || test.startsWith("g") || test === "ne");
  if (low <= bound && bound <= high)
    answers.add(isOrdered || test === "eq" || test === "le" || test === "ge");
  return answers.size === 1 ? answers.has(true) : undefined;
}
