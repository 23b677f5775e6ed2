/**
 * Fuses products with the sums that use them, where the flags of both allow it.
 *
 * A fused multiply-add costs what the sum did, so each sum takes its product in, and the product goes once none is left.
 * That keeps two factors alive in place of one product. So a product that must stay, or is in another block, is fused
 * only if one factor is needed anyway. The way from product to sum may lead through negations, the elements of a packed
 * product, and the widening of a half.
 */
import { InstructionFlag, type Loop, type LoopForest } from "@wavesmith/mir-core";
import { Builder } from "../../graph/builder.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Node } from "../../graph/node.ts";
import type { Type } from "../../graph/operations.ts";

/** A product as a sum reads it. */
interface Term {
  readonly product: Node;
  /** Makes a factor of the term from that of the product. */
  readonly factor: (build: Builder, place: number) => Node;
  /** Whether the sum is the only user of all on the way. */
  readonly isPrivate: boolean;
}

const MAX_STEPS = 3;
/** A factor with more uses than this is a common scale, which is alive for long in any case. */
const FEW_USES = 2;

export function contractProducts(graph: Graph): void {
  const blocks = graph.blocks.filter(({ nodes }) => nodes.some(isContractibleSum));
  if (blocks.length === 0) return;
  const loops = graph.flow().forest;
  const summed = new Map<Node, number>();
  for (const { nodes } of blocks) {
    for (const { inputs, type } of nodes.filter(isContractibleSum)) {
      for (const input of inputs) {
        const product = termOf(graph, input, type, MAX_STEPS)?.product;
        if (product) summed.set(product, (summed.get(product) ?? 0) + 1);
      }
    }
  }
  for (const block of blocks) {
    const build = new Builder(graph, block);
    build.rebuild(block, (node) => {
      if (isContractibleSum(node)) contract(build, node, (term) => worth(term, node, summed, loops));
      return true;
    });
  }
  removeDeadNodes(graph);
}

function mayContract({ flags, effect }: Node): boolean {
  return (flags & InstructionFlag.AllowContraction) !== 0 && effect === "none";
}

function isContractibleSum(node: Node): boolean {
  return node.op === "fadd" && mayContract(node);
}

function contract(build: Builder, sum: Node, worthOf: (term: Term) => number): void {
  const terms = sum.inputs.map((input) => termOf(build.graph, input, sum.type, MAX_STEPS));
  const [left, right] = terms.map((term) => (term ? worthOf(term) : 0));
  const side = right > left ? 1 : 0;
  const term = terms[side];
  if (!term || left + right === 0) return;

  sum.op = "fma";
  sum.inputs = [term.factor(build, 0), term.factor(build, 1), sum.inputs[1 - side]];
}

/** The higher, the more surely an instruction is saved. 0 if it is better left. */
function worth(term: Term, sum: Node, summed: ReadonlyMap<Node, number>, { innermost }: LoopForest): number {
  const { product, isPrivate } = term;
  const loopOf = ({ block }: Node): Loop | undefined => innermost[block?.index ?? 0];
  const isScaled = product.inputs.some(({ op, uses }) => op === "constant" || uses > FEW_USES);
  if (product.block !== sum.block && !(isScaled && loopOf(product) === loopOf(sum))) return 0;
  if (isPrivate) return 3;
  if ((summed.get(product) ?? 0) >= product.uses) return 2;
  return isScaled && product.type === sum.type ? 1 : 0;
}

function termOf(graph: Graph, node: Node, type: Type, steps: number): Term | undefined {
  const { op, inputs, uses } = node;
  if (op === "fmul" && node.type === type && mayContract(node))
    return { product: node, factor: (_, place) => inputs[place], isPrivate: uses === 1 };
  const through = (
    from: Type,
    change: (build: Builder, factor: Node, place: number) => Node,
  ): Term | undefined => {
    const term = termOf(graph, inputs[0], from, steps - 1);
    return (
      term && {
        product: term.product,
        factor: (build, place) => change(build, term.factor(build, place), place),
        isPrivate: term.isPrivate && uses === 1,
      }
    );
  };
  if (steps === 0) return undefined;
  if (op === "fneg" && node.type === type)
    return through(type, (build, factor, place) => (place === 0 ? factor : build.op("fneg", type, [factor])));
  if (op === "part" && type === "f32")
    return through("v2f32", (build, factor) => build.part(factor, node.value));
  if (op === "fpext" && node.type === "f16" && type === "f32" && graph.target.hasOpcode("V_FMA_MIX_F32"))
    return through("f16", (build, factor) => build.op("fpext", "f16", [factor]));
  return undefined;
}
