/** Float operations whose result is known: from constants, or from a value's range. */
import { denormalModes } from "@wavesmith/amdgpu-machine";
import { floatRange, SMALLEST_NORMAL, type FloatRange } from "../float-ranges.ts";
import { constantFloat } from "../match.ts";
import type { Node } from "../node.ts";
import { isPredicate, type Operation, type Predicate } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";

type Scalar = keyof typeof SMALLEST_NORMAL;

/** As on the hardware, -0 is less than +0. */
const ARITHMETIC: Partial<Record<Operation, (a: number, b: number) => number>> = {
  fadd: (a, b) => a + b,
  fmul: (a, b) => a * b,
  fmin: Math.min,
  fmax: Math.max,
};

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
  const compute = ARITHMETIC[op];
  if (!compute) return undefined;
  // An unused element of a vector is often undefined. Zero is one of its values, and lets the work on it fold away.
  const [a, b] = [inputs[0].op === "undefined" ? 0 : number(0), number(1)];
  if (Number.isNaN(a)) return undefined;
  const result = compute(a, b);
  return [a, b, result].every((each) => isOrdinary(each, type)) ? build.float(type, result) : undefined;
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
