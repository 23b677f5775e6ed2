/**
 * Regroups sums of 32 bits, so that the scalar unit adds their scalar terms, and a loop's invariant terms come together.
 *
 * A sum is a tree of additions, subtractions and products with a scalar, whose inner nodes have no other use. All of
 * them are exact modulo 2 to the 32, so the terms may come in any order, and the new nodes promise nothing.
 */
import type { LoopForest } from "@wavesmith/mir-core";
import { isDisjointOr } from "../../graph/known-bits.ts";
import { replace, resolve, type Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import { fold } from "../../graph/simplify/fold.ts";
import { findDots } from "./dots.ts";
import { asCounter } from "./inductions.ts";
import type { IntegerBuilder } from "./integer-builder.ts";
import { Strides } from "./strides.ts";

const MAX_DEPTH = 32;

interface Addend {
  readonly node: Node;
  readonly isNegative: boolean;
  /** The product or shift whose other input scales it. */
  readonly scaling?: { readonly op: "mul" | "shl"; readonly by: Node };
}

/** Tells whether it has changed anything. */
export function regroupSums(build: IntegerBuilder, forest: LoopForest): boolean {
  const { graph, banks } = build;
  const isInner = new Uint8Array(graph.nodeCount);
  for (const { nodes } of graph.blocks) {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (!isSum(node)) continue;
      for (const input of node.inputs) if (isPartOf(node, input)) isInner[input.id] = 1;
    }
  }
  const strides = new Strides(build);
  let hasChanged = false;
  build.rewrite((node) => {
    if (node.type !== "i32" || node.bits !== DWORD) return;
    const { inputs } = node;
    for (let place = 0; place < inputs.length; place++) inputs[place] = resolve(inputs[place]);
    const isRoot = banks.isVector(node) && !isInner[node.id];
    const simpler =
      throughSelect(build, node) ??
      (node.op === "add" ? strides.reduce(node) : undefined) ??
      (isRoot && isSum(node) && !strides.isStart(node) ? regrouped(build, forest, node) : undefined);
    const better =
      (isRoot && (isSum(node) || node.op === "mul") ? asCounter(build, simpler ?? node) : undefined) ??
      simpler;
    if (!better || better === node) return;
    better.zeros |= node.zeros;
    better.signBits = Math.max(better.signBits, node.signBits);
    replace(node, better);
    hasChanged = true;
  });
  return hasChanged;
}

function isSum(node: Node): boolean {
  return node.type === "i32" && (node.op === "add" || node.op === "sub" || isDisjointOr(node));
}

function isPartOf(outer: Node, inner: Node): boolean {
  return inner.uses === 1 && inner.block === outer.block;
}

function regrouped(build: IntegerBuilder, { innermost }: LoopForest, root: Node): Node | undefined {
  const { banks } = build;
  const addends = addendsOf(build, root);
  const withDots = dotted(build, addends);
  if (withDots) return withDots;
  // A stack object must stay an input of its sum, where selection looks for it.
  if (addends.length < 3 || addends.some(({ node }) => node.op === "stackAddress")) return undefined;
  const loop = innermost[build.block.index];
  const isFixed = ({ block }: Node): boolean => loop !== undefined && !(block && loop.contains(block.index));
  const isInvariant = ({ node, scaling }: Addend): boolean =>
    isFixed(node) && (!scaling || isFixed(scaling.by));
  const scalars = addends.filter(({ node }) => !banks.isVector(node));
  const vectors = addends.filter(({ node }) => banks.isVector(node));
  const fixed = vectors.filter(isInvariant);
  // One instruction adds a vector, a scalar and a constant.
  const isOneAddition =
    addends.length === 3 &&
    scalars.some(({ node }) => node.op === "constant") &&
    !addends.some((each) => each.scaling ?? each.isNegative);
  const savesRounds =
    fixed.length > 1 || (fixed.length > 0 && scalars.length > 0 && scalars.every(isInvariant));
  const moved =
    scalars.filter(({ node }) => node.op !== "constant").length +
    (scalars.some(({ node }) => node.op === "constant") ? 0 : -1);
  const products = scalars.filter(({ scaling }) => scaling).length;
  if (
    !savesRounds &&
    (scalars.length < 2 || isOneAddition || !build.balance.trade(build.block, moved + products, moved))
  )
    return undefined;
  const constantsLast = scalars.toSorted(
    (a, b) => Number(a.node.op === "constant") - Number(b.node.op === "constant"),
  );
  const scalar = scalars.length > 0 ? [total(build, constantsLast)] : [];
  const varying = vectors.filter((each) => !isInvariant(each));
  const isScalarFirst = fixed.length === 0 || scalars.every(isInvariant);
  return valueOf(
    build,
    isScalarFirst ? [...scalar, ...fixed, ...varying] : [...fixed, ...scalar, ...varying],
  );
}

function valueOf(build: IntegerBuilder, addends: readonly Addend[]): Node {
  if (addends.length === 0) return build.constant(0);
  const { node, isNegative } = total(build, addends);
  return isNegative ? build.int("sub", 0, node) : node;
}

function dotted(build: IntegerBuilder, addends: readonly Addend[]): Node | undefined {
  const isPlain = ({ node, isNegative, scaling }: Addend): boolean =>
    node.op === "mul" && node.uses === 1 && !isNegative && !scaling;
  const dots = findDots(
    build,
    addends.filter(isPlain).map(({ node }) => node),
  );
  if (dots.length === 0) return undefined;
  const taken = new Set(dots.flatMap(({ products }) => products));
  const rest = valueOf(
    build,
    addends.filter(({ node }) => !taken.has(node)),
  );
  return dots.reduce((sum, { addTo }) => addTo(sum), rest);
}

/** An operation on a constant and a choice between constants is a choice between its results. */
function throughSelect(build: IntegerBuilder, node: Node): Node | undefined {
  const { inputs } = node;
  const side = inputs.findIndex(({ op, uses }) => op === "select" && uses === 1);
  if (side < 0 || inputs.length !== 2 || inputs[1 - side].op !== "constant") return undefined;
  const [condition, ...arms] = inputs[side].inputs;
  if (inputs[side].block !== node.block || arms.some(({ op }) => op !== "constant")) return undefined;
  const [ifTrue, ifFalse] = arms.map((arm) => fold({ op: node.op, inputs: inputs.with(side, arm) }));
  if (ifTrue === undefined || ifFalse === undefined) return undefined;
  const choice = build.select(condition, build.constant(ifTrue), build.constant(ifFalse));
  choice.uses += node.uses;
  return choice;
}

function addendsOf({ banks }: IntegerBuilder, root: Node): Addend[] {
  const addends: Addend[] = [];
  const isOpen = (node: Node): boolean => isPartOf(root, node) && banks.isVector(node) && node.type === "i32";
  const collect = (sum: Node, isNegative: boolean, depth: number): void => {
    sum.inputs.forEach((input, place) => {
      const node = resolve(input);
      const isSubtracted = isNegative !== (sum.op === "sub" && place === 1);
      if (isOpen(node) && isSum(node) && depth > 0) collect(node, isSubtracted, depth - 1);
      else
        addends.push(
          ...((isOpen(node) ? distributed(node, isSubtracted) : undefined) ?? [
            { node, isNegative: isSubtracted },
          ]),
        );
    });
  };
  /** `(vector + scalar) * scalar` has a scalar term. */
  const distributed = ({ op, inputs }: Node, isNegative: boolean): Addend[] | undefined => {
    if (op !== "mul" && op !== "shl") return undefined;
    const side = op === "mul" && banks.isVector(inputs[1]) ? 1 : 0;
    const [sum, by] = [resolve(inputs[side]), resolve(inputs[1 - side])];
    if (
      sum.op !== "add" ||
      !isOpen(sum) ||
      banks.isVector(by) ||
      sum.inputs.every((each) => banks.isVector(each))
    )
      return undefined;
    return sum.inputs.map((node) => ({ node: resolve(node), isNegative, scaling: { op, by } }));
  };
  collect(root, false, MAX_DEPTH);
  return addends;
}

function total(build: IntegerBuilder, addends: readonly Addend[]): Addend {
  return addends
    .map(({ node, isNegative, scaling }) => ({
      node: scaling ? build.int(scaling.op, node, scaling.by) : node,
      isNegative,
    }))
    .reduce((sum, next) => {
      if (sum.isNegative === next.isNegative) return { ...sum, node: build.int("add", sum.node, next.node) };
      const [plus, minus] = sum.isNegative ? [next, sum] : [sum, next];
      return { node: build.int("sub", plus.node, minus.node), isNegative: false };
    });
}
