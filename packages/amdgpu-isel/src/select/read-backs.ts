/**
 * A uniform integer in a VGPR, such as one that was loaded from LDS, would draw a loop's counters and tests to the
 * vector unit. If the loop does not change it, it is read back to an SGPR once, before the loop.
 */
import { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import type { Block, Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";

/** Each holds an SGPR throughout its loop. */
const MAX_PER_LOOP = 4;

/** Banks must have been assigned. Tells whether it has changed anything, so that they must be assigned again. */
export function readBackInvariants(graph: Graph): boolean {
  const { blocks } = graph;
  if (!blocks.some(({ index, predecessors }) => predecessors.some((each) => each.index >= index)))
    return false;
  const { innermost } = graph.flow().forest;
  const copies = new Map<Block, Map<Node, Node>>();
  for (const block of blocks) {
    const loop = innermost[block.index];
    const entries = loop ? blocks[loop.header].predecessors.filter(({ index }) => !loop.contains(index)) : [];
    if (!loop || entries.length !== 1 || entries[0].successors.length !== 1) continue;
    const [preheader] = entries;
    const readBack = (value: Node): Node => {
      if (!value.inVgpr || value.divergent || value.bits !== DWORD || !value.block) return value;
      if (loop.contains(value.block.index)) return value;
      const known = copies.get(preheader) ?? new Map<Node, Node>();
      if (!known.has(value) && known.size < MAX_PER_LOOP)
        copies.set(preheader, known.set(value, scalarCopy(graph, preheader, value)));
      return known.get(value) ?? value;
    };
    const isInteger = (node: Node): boolean => node.type === "i32" && !node.divergent && !node.machine;
    for (const node of block.nodes) if (isInteger(node)) node.inputs = node.inputs.map(readBack);
    for (const phi of block.index === loop.header ? block.phis : []) {
      const isCounter = phi.inputs.some((next) => isInteger(next) && next.inputs.includes(phi));
      if (isCounter && !phi.divergent) phi.inputs = phi.inputs.map(readBack);
    }
  }
  return copies.size > 0;
}

function scalarCopy(graph: Graph, block: Block, value: Node): Node {
  const build = new Builder(graph, block);
  build.origin = value.origin;
  const copy = build.readFirstLane(value);
  copy.zeros = value.zeros;
  copy.signBits = value.signBits;
  return copy;
}
