/**
 * Does two f32 sums, products or multiply-adds in one packed instruction, where that takes no moves.
 *
 * The two dwords of an aligned pair in a tuple are _twins_, the low and the high. So are the widened halves of a
 * dword, and two nodes that do the same to
 * twins, or to one shared value: their results can be given neighbouring registers. All that a high twin needs is
 * then at hand where the low one is, so both are computed there.
 */
import { costOf, Unit } from "@wavesmith/amdgpu-machine";
import { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { highHalfOf } from "../../graph/match.ts";
import { replace, resolve, type Block, type Node } from "../../graph/node.ts";
import { DWORD, HALF } from "../../graph/operations.ts";

export function pairFloats(graph: Graph): void {
  const { target } = graph;
  if (!target.has("packed-fp32-ops") || graph.changesModeOf("f32")) return;
  // Plain float instructions can run beside a matrix instruction, and packed ones cannot.
  const isMatrix = ({ machine }: Node): boolean =>
    !!machine && costOf(target, machine.opcode).unit === Unit.Matrix;
  const lows = new Map<Node, Node>();
  let hasChanged = false;
  for (const block of graph.blocks) {
    if (block.nodes.some(isMatrix)) continue;
    findTwins(block, lows);
    const twins = usefulTwins(block, lows);
    if (twins.size === 0) continue;
    joinTwins(new Builder(graph, block), twins);
    hasChanged = true;
  }
  if (hasChanged) removeDeadNodes(graph);
}

function packedOperation({ op, type, inputs }: Node): "fadd" | "fmul" | "fma" | undefined {
  if (type !== "f32" || (op !== "fadd" && op !== "fmul" && op !== "fma")) return undefined;
  // Only the plain instructions take absolute values, and halves for factors.
  const folds = (input: Node): boolean => {
    const source = input.op === "fneg" ? input.inputs[0] : input;
    return source.op === "fabs" || (source.op === "fpext" && op !== "fadd");
  };
  return inputs.some(folds) ? undefined : op;
}

function isElement({ op, bits }: Node): boolean {
  return op === "part" && bits === DWORD;
}

/** Adds the low twin of each high one. */
function findTwins({ nodes }: Block, lows: Map<Node, Node>): void {
  const single = new Map<string, Node>();
  const nameOf = (node: Node, dword = node.value): string =>
    isElement(node) ? `${node.inputs[0].id}.${dword}` : `${node.id}`;
  const nameOfLow = (node: Node): string => nameOf(lows.get(node) ?? node, node.value & ~1);
  for (const node of nodes) {
    const { op, type, effect, inputs } = node;
    if (effect !== "none" || (type !== "f32" && op !== "select" && op !== "fpext")) continue;
    if (op === "fpext" && type !== "f16") continue;
    const whole = op === "fpext" ? highHalfOf(inputs[0]) : undefined;
    const wanted = `${op} ${whole ? nameOf(whole) : inputs.map(nameOfLow).join()}`;
    const own = `${op} ${inputs.map((input) => nameOf(input)).join()}`;
    const low = wanted === own ? undefined : single.get(wanted);
    if (low) {
      lows.set(node, low);
      single.delete(wanted);
    } else single.set(own, node);
  }
}

/** The high twin of each low one that is to be packed, or leads to one that is. */
function usefulTwins({ nodes }: Block, lows: ReadonlyMap<Node, Node>): Map<Node, Node> {
  const needed = new Set<Node>();
  const highs = new Map<Node, Node>();
  for (const high of nodes.filter((node) => lows.has(node)).reverse()) {
    const low = lows.get(high);
    if (!low || !(needed.has(high) || packedOperation(high))) continue;
    highs.set(low, high);
    for (const input of high.inputs) needed.add(input);
  }
  return highs;
}

function joinTwins(build: Builder, highs: ReadonlyMap<Node, Node>): void {
  const { block } = build;
  const moved = new Set(highs.values());
  // An element may have been taken from its tuple only after the low twin.
  const here = (node: Node): Node =>
    isElement(node) ? build.part(resolve(node.inputs[0]), node.value) : resolve(node);
  const pair = (low: Node, high: Node): Node =>
    low.op === "fneg" && low.type === "f32"
      ? build.op("fneg", "v2f32", [pair(low.inputs[0], high.inputs[0])])
      : build.pack([here(low), here(high)]);
  build.rebuild(block, (low) => {
    if (moved.has(low)) return false;
    const high = highs.get(low);
    const op = high && packedOperation(high);

    if (op) {
      const inputs = low.inputs.map((input, place) => pair(input, high.inputs[place]));
      const both = build.op(op, "v2f32", inputs, low.flags & high.flags);
      for (const [dword, twin] of [low, high].entries()) replace(twin, build.part(both, dword));
    } else if (high) {
      const whole = high.op === "fpext" ? highHalfOf(high.inputs[0]) : undefined;
      high.inputs = whole ? [build.int("lshr", here(whole), HALF)] : high.inputs.map(here);
      block.nodes.push(low, high);
    }
    return !high;
  });
}
