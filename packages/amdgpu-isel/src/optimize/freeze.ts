/**
 * Takes out each `freeze`, by making its input a plain value.
 *
 * Known bits hold of whatever a register has in it, poison or not. So a value can fail to be plain in only two ways:
 * it is made from an undefined node, which may differ from use to use and from lane to lane, or it is made by a node
 * whose flags promise what is not so. One walk back from all the freezes puts zeros for the first and drops the
 * second. It ends at what comes from memory or from a call, which is one value already. A freeze thus costs no
 * instruction, and no later pass, on the graph or on MIR, needs to know of it.
 */
import { InstructionFlag } from "@wavesmith/mir-core";
import { Builder } from "../graph/builder.ts";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { accessLike, replace, type Node } from "../graph/node.ts";

/** The flags that make a result poison where they do not hold. */
const PROMISES =
  InstructionFlag.NoUnsignedWrap |
  InstructionFlag.NoSignedWrap |
  InstructionFlag.Exact |
  InstructionFlag.Disjoint |
  InstructionFlag.InBounds |
  InstructionFlag.NoNaNs |
  InstructionFlag.NoInfinities;

/** The graph must have no variables and no dead nodes, and has none afterwards. */
export function removeFreezes(graph: Graph): void {
  const freezes: Node[] = [];
  for (const { nodes } of graph.blocks)
    for (const node of nodes) if (node.op === "freeze") freezes.push(node);
  if (freezes.length === 0) return;
  const zeroOf = zerosAtEntry(graph);
  const sources = new Set(freezes);
  for (const node of sources) {
    if (node.access) node.access = accessLike({ ...node.access, isFrozen: true });
    if (node.access || node.effect === "clobbers") continue;
    node.flags &= ~PROMISES;
    node.inputs.forEach((input, place) => {
      if (input.op !== "undefined") sources.add(input);
      else {
        node.inputs[place] = zeroOf(input.bits);
        node.isStale = true;
      }
    });
  }
  for (const freeze of freezes) replace(freeze, freeze.inputs[0]);
  removeDeadNodes(graph);
}

/** A zero of more than 64 bits is a node with a place, which must come before all its users. */
function zerosAtEntry(graph: Graph): (bits: number) => Node {
  const [entry] = graph.blocks;
  const build = new Builder(graph, entry);
  const zeros = new Map<number, Node>();
  return (bits) => {
    let zero = zeros.get(bits);
    if (!zero) {
      zeros.set(bits, (zero = build.zero(bits)));
      if (zero.block) entry.nodes.unshift(...entry.nodes.splice(-1));
    }
    return zero;
  };
}
