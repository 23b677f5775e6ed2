/** Folds negations, absolute values and the choice of halves into the operand that reads them. */
import type { Builder } from "../../graph/builder.ts";
import { highHalfOf, isConstant } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { Modifier } from "../../graph/opcodes.ts";
import { LOW_HALF, type Type } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";
import { SIGN_BITS } from "../../graph/simplify/floats.ts";

export interface Source {
  readonly node: Node;
  readonly modifiers: number;
}

export function plainSource(value: Node, type: Type, hasAbsolute: boolean): Source {
  let node = value;
  let modifiers = 0;
  for (; ; node = node.inputs[0]) {
    const change = signChange(node, type);
    if (change === "fabs" && hasAbsolute) modifiers |= Modifier.Absolute;
    else if (change !== "fneg") return { node, modifiers };
    else if (!(modifiers & Modifier.Absolute)) modifiers ^= Modifier.Negate;
  }
}

function signChange(node: Node, type: Type): "fneg" | "fabs" | undefined {
  if (node.type === type) return node.op === "fneg" || node.op === "fabs" ? node.op : undefined;
  if (node.type !== "i32" || type !== "f32") return undefined;
  if (node.op === "xor") return isConstant(node.inputs[1], SIGN_BITS.f32) ? "fneg" : undefined;
  return node.op === "and" && isConstant(node.inputs[1], ~SIGN_BITS.f32) ? "fabs" : undefined;
}

interface Element {
  /** The register that holds it. */
  readonly pair: Node;
  readonly isHigh: boolean;
  readonly isNegated?: boolean;
}

/** For v2i16, v2f16 and v2f32. Where both elements are one constant, the source is that constant. */
export function packedSource(build: Builder, value: Node, type: Type): Source {
  const whole = plainSource(value, type, false);
  let modifiers = whole.modifiers ? Modifier.Negate | Modifier.NegateHigh : 0;
  const unchanged = { node: whole.node, modifiers: modifiers | Modifier.HighFromHigh };
  const elements = elementsOf(build, whole.node, type);
  if (!elements) return unchanged;
  const elementType = type === "v2f32" ? "f32" : type === "v2f16" ? "f16" : type;
  const [low, high] = elements.map((each) => plainSource(each, elementType, false));
  if (low.modifiers) modifiers ^= Modifier.Negate;
  if (high.modifiers) modifiers ^= Modifier.NegateHigh;
  const [first, second] = [low, high].map(({ node }) => locateElement(node, type));
  if (low.node === high.node && (!first || low.node.op === "constant")) return { node: low.node, modifiers };
  if (!first || !second || first.pair !== second.pair) return unchanged;
  if (type === "v2f32" && low.node.value >> 1 !== high.node.value >> 1) return unchanged;
  if (first.isNegated) modifiers ^= Modifier.Negate;
  if (second.isNegated) modifiers ^= Modifier.NegateHigh;
  return {
    node: type === "v2f32" ? build.part(first.pair, low.node.value & ~1, 2) : first.pair,
    modifiers:
      modifiers | (first.isHigh ? Modifier.LowFromHigh : 0) | (second.isHigh ? Modifier.HighFromHigh : 0),
  };
}

function elementsOf(build: Builder, node: Node, type: Type): readonly Node[] | undefined {
  if (type === "v2f32") return node.op === "pack" || node.op === "constant" ? node.inputs : undefined;
  if (node.op === "constant")
    return [build.constant(node.value & LOW_HALF), build.constant(node.value >>> 16)];
  return node.op === "packHalves" ? node.inputs : undefined;
}

function locateElement(node: Node, type: Type): Element | undefined {
  if (type === "v2f32") {
    const isInPair = node.op === "part" && (node.value | 1) * node.bits < node.inputs[0].bits;
    return isInPair ? { pair: node.inputs[0], isHigh: node.value % 2 === 1 } : undefined;
  }
  const whole = highHalfOf(node);
  const signed = plainSource(whole ?? withBits(node, LOW_HALF), type, false);
  return { pair: signed.node, isHigh: whole !== undefined, isNegated: signed.modifiers !== 0 };
}
