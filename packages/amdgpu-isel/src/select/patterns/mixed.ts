/**
 * `v_fma_mix`: a multiply-add of floats that converts halves as it reads them, and may round its result to a half.
 *
 * A product is a multiply-add with -0, a sum one with a factor of 1, and a conversion has both. These are exact when
 * rounding to nearest, so nodes that are pinned by a change of mode are left alone.
 */
import { highHalfOf } from "../../graph/match.ts";
import { Node } from "../../graph/node.ts";
import { Modifier } from "../../graph/opcodes.ts";
import { DWORD } from "../../graph/operations.ts";
import type { Selection } from "../selection.ts";
import { plainSource } from "../writing/modifiers.ts";

interface MixedSource {
  /** A number is an inline constant. */
  readonly source: Node | number;
  readonly modifiers: number;
}

/** In these instructions `op_sel_hi` says that a source is a half, and `op_sel` which. */
const IS_HALF = Modifier.HighFromHigh;
const ONE: MixedSource = { source: 0x3c00, modifiers: IS_HALF };
const MINUS_ZERO: MixedSource = { source: 0, modifiers: Modifier.Negate };
/** Where two plain instructions can issue as one, a conversion that more than this many share is cheaper. */
const MAX_PAIRED_USES = 2;

/** For a node of type f32, or an `fpext` of a half. Tells whether it has selected it. */
export function selectMixed(selection: Selection, node: Node): boolean {
  if (!canMix(selection, node)) return false;
  if (node.op === "fptrunc") {
    const isFused = isMultiplyAdd(node.inputs[0]) && selection.absorbs(node, node.inputs[0]);
    return isFused && writeHalf(selection, "V_FMA_MIXLO_F16", node, node, selection.build.undefined(DWORD));
  }
  if (node.op === "fpext") {
    if (node.type !== "f16" || selection.target.has("sdwa")) return false;
    const half = halfSource(node.inputs[0], 0);
    return (
      (half.modifiers & Modifier.LowFromHigh) !== 0 &&
      write(selection, "V_FMA_MIX_F32", node, [ONE, half, MINUS_ZERO])
    );
  }
  if (!isMultiplyAdd(node) || !node.inputs.some((each) => widenedHalf(selection, each))) return false;
  return write(selection, "V_FMA_MIX_F32", node, termsOf(selection, node));
}

/** For a join whose high half is rounded from a float. Tells whether it has selected it. */
export function selectMixedHigh(selection: Selection, node: Node): boolean {
  const [low, high] = node.inputs;
  return canMix(selection, high) && writeHalf(selection, "V_FMA_MIXHI_F16", node, high, low);
}

function canMix({ target }: Selection, { inVgpr, effect }: Node): boolean {
  return inVgpr && effect === "none" && target.has("fma-mix-insts");
}

function isMultiplyAdd({ op, type }: Node): boolean {
  return type === "f32" && (op === "fma" || op === "fmul" || op === "fadd");
}

/** `rest` gives the other half of the result. */
function writeHalf(selection: Selection, name: string, node: Node, rounding: Node, rest: Node): boolean {
  const [value] = rounding.inputs;
  const isFused = isMultiplyAdd(value) && selection.absorbs(rounding, value);
  if (isFused && write(selection, name, node, termsOf(selection, value), rest)) return true;
  return write(selection, name, node, [ONE, sourceOf(selection, value), MINUS_ZERO], rest);
}

function termsOf(selection: Selection, { op, inputs }: Node): MixedSource[] {
  const sources = inputs.map((each) => sourceOf(selection, each));
  return op === "fmul" ? [...sources, MINUS_ZERO] : op === "fadd" ? [ONE, ...sources] : sources;
}

/** The half that a float is converted from, if the conversion is better done by its reader. */
function widenedHalf({ values, target }: Selection, value: Node): Node | undefined {
  const { op, type, block, effect, uses, inputs } = plainSource(value, "f32", true).node;
  if (op !== "fpext" || type !== "f16" || block !== values.block || effect !== "none") return undefined;
  return uses <= MAX_PAIRED_USES || !target.has("vopd") ? inputs[0] : undefined;
}

function sourceOf(selection: Selection, value: Node): MixedSource {
  const { node, modifiers } = plainSource(value, "f32", true);
  const half = widenedHalf(selection, node);
  return half ? halfSource(half, modifiers) : { source: node, modifiers };
}

/** `outer` are the modifiers that apply after the conversion. */
function halfSource(half: Node, outer: number): MixedSource {
  const { node, modifiers } = plainSource(half, "f16", true);
  const signs = outer & Modifier.Absolute ? outer : outer ^ modifiers;
  const whole = highHalfOf(node);
  return { source: whole ?? node, modifiers: signs | IS_HALF | (whole ? Modifier.LowFromHigh : 0) };
}

/** Declines if a source would have to be moved first. No constant is a literal here, and few are inline. */
function write(
  selection: Selection,
  name: string,
  node: Node,
  terms: readonly MixedSource[],
  rest?: Node,
): boolean {
  const sources = terms.map(({ source }) => source);
  const scalars = new Set(sources.filter((each) => each instanceof Node && !each.inVgpr));
  if (scalars.size > selection.target.processor.alu.constantBus) return false;
  const modifiers = terms.map((each) => each.modifiers);
  selection.write(name, node, rest ? [...sources, 0, rest] : sources, { modifiers });
  return true;
}
