/** Rules for floats. None changes a result in any bit. */
import { denormalModes } from "@wavesmith/amdgpu-machine";
import { constantFloat, isConstant } from "../match.ts";
import type { Node } from "../node.ts";
import { LOW_HALF, type FloatType, type Operation } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";
import { withBits } from "./demanded.ts";
import { foldFloat, isOrdinary } from "./float-constants.ts";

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
    "fdiv",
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

const MAX_SEARCH_DEPTH = 4;

export function simplifyFloat(build: ValueBuilder, node: Node, type: FloatType): Node | undefined {
  const { inputs, op } = node;
  if (type === "f16") inputs.forEach((input, place) => (inputs[place] = withBits(input, LOW_HALF)));
  const first = inputs[0];
  if (
    inputs[inputs.length - 1].op === "constant" &&
    !build.graph.changesModeOf(type) &&
    type !== "v2f16" &&
    type !== "v2f32"
  ) {
    const known = foldFloat(build, node, type);
    if (known) return known;
    if (changesNothing(node, type) && isSettled(build, first, type)) return first;
  }
  switch (op) {
    case "fneg":
    case "fabs":
      if (first.op === "constant") return changeSigns(build, node, type);
      if (first.type !== type || (first.op !== "fneg" && first.op !== "fabs")) return undefined;
      if (op === "fabs") return build.op("fabs", type, [first.inputs[0]]);
      return first.op === "fneg" ? first.inputs[0] : undefined;
    case "fcanonicalize":
      if (build.graph.changesModeOf(type)) return undefined;
      return first.op === "undefined" || isSettled(build, first, type) ? first : undefined;
    case "sitofp":
    case "uitofp":
      if (first.op !== "constant" || (type !== "f32" && type !== "f64")) return undefined;
      if (build.graph.changesModeOf(type)) return undefined;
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

/** Whether its constant makes the operation a mere canonicalization. */
function changesNothing({ op, inputs }: Node, type: FloatType): boolean {
  if (op === "ldexp") return isConstant(inputs[1], 0);
  return (
    (op === "fmul" || op === "fadd") && Object.is(constantFloat(inputs[1], type), op === "fmul" ? 1 : -0)
  );
}

/** Whether a canonicalization would leave the value as it is. */
function isSettled(build: ValueBuilder, value: Node, type: FloatType): boolean {
  return (
    (value.op === "constant" || !mayFlushOnlyInputs(build, type)) &&
    isCanonical(value, type, MAX_SEARCH_DEPTH)
  );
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
    return isOrdinary(value, type);
  }
  if (node.op === "fpext") return type === (node.type === "f16" ? "f32" : "f64");
  if (node.op === "fptrunc") return type === (node.type === "f64" ? "f32" : "f16");
  if (node.type === type && CANONICAL.has(node.op)) return true;
  if (node.machine?.opcode.startsWith("V_DIV_FIXUP")) return node.machine.type === type;
  if (depth === 0) return false;
  if (node.op === "select")
    return isCanonical(node.inputs[1], type, depth - 1) && isCanonical(node.inputs[2], type, depth - 1);
  return (
    node.type === type &&
    (node.op === "fneg" || node.op === "fabs") &&
    isCanonical(node.inputs[0], type, depth - 1)
  );
}
