/**
 * Finds the values that live in AGPRs, on a CPU whose matrix instructions can have their sums nowhere else: the
 * results of those instructions, and the phis that take them. A sum then stays there from one product to the next,
 * and any other reader gets a copy in VGPRs.
 */
import type { Graph } from "../graph/graph.ts";
import type { Node } from "../graph/node.ts";
import { addTo } from "../lists.ts";

export function findAccumulators({ blocks, target }: Graph): ReadonlySet<Node> {
  if (target.processor.registerFiles.agprs !== "separate") return new Set();
  const phisTaking = new Map<Node, Node[]>();
  for (const phi of blocks.flatMap(({ phis }) => phis))
    for (const input of phi.inputs) addTo(phisTaking, input, phi);
  const found = new Set(
    blocks.flatMap(({ nodes }) => nodes.filter(({ machine }) => machine?.opcode.startsWith("V_MFMA"))),
  );
  for (const node of found) for (const phi of phisTaking.get(node) ?? []) if (phi.inVgpr) found.add(phi);
  return found;
}
