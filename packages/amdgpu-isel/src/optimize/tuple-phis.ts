/**
 * Turns the phis of a tuple's dwords into one phi of the tuple.
 *
 * Vectors were taken apart in translation. An accumulator of a matrix instruction, or a pair of
 * floats, would then be unpacked and packed again on every trip round its loop.
 */
import { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import { replace, resolve, type Block, type Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";

export function joinTuplePhis(graph: Graph): void {
  const build = new Builder(graph, graph.blocks[0]);
  const startsWithPhi = ({ op, inputs }: Node): boolean => op === "pack" && resolve(inputs[0]).op === "phi";
  const pending = graph.blocks.flatMap(({ nodes }) => nodes.filter(startsWithPhi));
  const openings = new Map<Block, Node[]>();
  for (let pack = pending.pop(); pack; pack = pending.pop()) {
    const dwords = pack.inputs.map(resolve);
    const { block } = dwords[0];
    if (!block || !arePhisOf(block, dwords) || gathersBeforeBranch(block, dwords)) continue;
    build.origin = dwords[0].origin;
    const tuple = build.phi(block, pack.bits);
    const opening = openings.get(block) ?? [];
    openings.set(block, opening);
    dwords.forEach((phi, dword) => {
      const part = graph.createNode("part", "bits", DWORD, [tuple]);
      Object.assign(part, { block, value: dword, origin: phi.origin });
      opening.push(part);
      replace(phi, part);
    });
    tuple.variables = dwords.flatMap(({ variables }) => variables ?? []);
    tuple.inputs = block.predecessors.map((from, place) => {
      build.block = from;
      const incoming = build.pack(dwords.map(({ inputs }) => resolve(inputs[place])));
      if (incoming.op === "pack") pending.push(incoming);
      return incoming;
    });
  }
  for (const [block, parts] of openings) block.nodes = parts.concat(block.nodes);
}

function arePhisOf(block: Block, dwords: readonly Node[]): boolean {
  return (
    dwords.every((each) => each.op === "phi" && each.block === block) &&
    new Set(dwords).size === dwords.length
  );
}

/**
 * Whether a predecessor that branches would have to gather the tuple from parts of several others. At a loop's exit,
 * those copies would be made on every trip, and take registers throughout.
 */
function gathersBeforeBranch({ predecessors }: Block, dwords: readonly Node[]): boolean {
  return predecessors.some(({ successors }, place) => {
    if (successors.length < 2) return false;
    const parts = dwords.map(({ inputs }) => resolve(inputs[place])).filter(({ op }) => op === "part");
    return parts.some(({ inputs }) => resolve(inputs[0]) !== resolve(parts[0].inputs[0]));
  });
}
