/** Rules for floats. None changes a result in any bit. */
import { denormalModes } from "@wavesmith/amdgpu-machine";
import { floatValue } from "../float-bits.ts";
import type { Node } from "../node.ts";
import type { FloatType, Operation } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";
import { LOW_HALF, withBits } from "./demanded.ts";

/** The sign bits, in the dword or dwords that have them. */
export const SIGN_BITS: Readonly<Record<FloatType, number>> = {
  f16: 0x8000,
  f32: 0x80000000 | 0,
  f64: 0x80000000 | 0,
  v2f16: 0x80008000 | 0,
  v2f32: 0x80000000 | 0,
};

/** Their results are never signalling NaNs, nor denormals that the mode would flush. */
const CANONICAL: ReadonlySet<Operation> = new Set<Operation>([
  ...([
    "fadd",
    "fmul",
    "fma",
    "fcanonicalize",
    "fmin",
    "fmax",
    "fmed3",
    "ldexp",
    "sitofp",
    "uitofp",
  ] as const),
  ...([
    "ffloor",
    "fceil",
    "ftrunc",
    "frint",
    "fract",
    "rcp",
    "rsq",
    "sqrt",
    "exp2",
    "log2",
    "sin",
    "cos",
  ] as const),
]);

const SMALLEST_NORMAL = { f16: 2 ** -14, f32: 2 ** -126, f64: 2 ** -1022 } as const;
const MAX_SEARCH_DEPTH = 4;

export function simplifyFloat(build: ValueBuilder, node: Node, type: FloatType): Node | undefined {
  const { inputs, op } = node;
  if (type === "f16") inputs.forEach((input, place) => (inputs[place] = withBits(input, LOW_HALF)));
  const first = inputs[0];
  switch (op) {
    case "fneg":
    case "fabs":
      if (first.op === "constant") return changeSigns(build, node, type);
      if (first.type !== type || (first.op !== "fneg" && first.op !== "fabs")) return undefined;
      if (op === "fabs") return build.op("fabs", type, [first.inputs[0]]);
      return first.op === "fneg" ? first.inputs[0] : undefined;
    case "fcanonicalize":
      if (build.graph.changesMode) return undefined;
      if (first.op !== "constant" && mayFlushOnlyInputs(build, type)) return undefined;
      return first.op === "undefined" || isCanonical(first, type, MAX_SEARCH_DEPTH) ? first : undefined;
    case "sitofp":
    case "uitofp":
      if (first.op !== "constant" || (type !== "f32" && type !== "f64")) return undefined;
      if (build.graph.changesMode) return undefined;
      return build.float(type, op === "sitofp" ? first.value : first.value >>> 0);
    default:
      return undefined;
  }
}

/** A negation or an absolute value, done on the bits. */
export function changeSigns(build: ValueBuilder, { op, inputs: [value] }: Node, type: FloatType): Node {
  const change = (dword: Node): Node =>
    op === "fneg" ? build.int("xor", dword, SIGN_BITS[type]) : build.int("and", dword, ~SIGN_BITS[type]);
  if (type !== "f64" && type !== "v2f32") return change(value);
  const low = build.part(value, 0);
  return build.pack([type === "f64" ? low : change(low), change(build.part(value, 1))]);
}

/** The number that a constant stands for. */
export function constantFloat(node: Node, type: FloatType): number | undefined {
  if (node.op !== "constant" || type === "v2f16" || type === "v2f32") return undefined;
  return type === "f64"
    ? floatValue(type, node.inputs[0].value, node.inputs[1].value)
    : floatValue(type, node.value);
}

/** In such a mode any operation may give a denormal, which a canonicalization then takes for zero. */
function mayFlushOnlyInputs({ graph }: ValueBuilder, type: FloatType): boolean {
  const { floats, others } = denormalModes(graph.fn);
  const { inputs, outputs } = type === "f32" || type === "v2f32" ? floats : others;
  return inputs !== "keep" && outputs !== "flush";
}

function isCanonical(node: Node, type: FloatType, depth: number): boolean {
  if (node.op === "constant") {
    const value = constantFloat(node, type);
    if (value === undefined || type === "v2f16" || type === "v2f32") return false;
    return value === 0 || Math.abs(value) >= SMALLEST_NORMAL[type];
  }
  if (node.op === "fpext") return type === (node.type === "f16" ? "f32" : "f64");
  if (node.op === "fptrunc") return type === (node.type === "f64" ? "f32" : "f16");
  if (node.type === type && CANONICAL.has(node.op)) return true;
  if (depth === 0) return false;
  if (node.op === "select")
    return isCanonical(node.inputs[1], type, depth - 1) && isCanonical(node.inputs[2], type, depth - 1);
  return (
    node.type === type &&
    (node.op === "fneg" || node.op === "fabs") &&
    isCanonical(node.inputs[0], type, depth - 1)
  );
}
