/** Tidies control flow: decided branches, unreachable blocks, phis of one value, and blocks that only follow another. */
import { forgetPredecessors, handOverExit } from "./edges.ts";
import type { Graph } from "./graph.ts";
import { negated } from "./match.ts";
import { replace, resolve, type Block, type Node } from "./node.ts";

export function simplifyBlocks(graph: Graph): void {
  const isReached = new Uint8Array(graph.blocks.length);
  const pending = [graph.blocks[0]];
  isReached[0] = 1;
  for (let block = pending.pop(); block; block = pending.pop()) {
    simplifyBranch(block);
    for (const successor of block.successors) {
      if (!isReached[successor.index]) pending.push(successor);
      isReached[successor.index] = 1;
    }
  }
  const blocks = graph.blocks.filter(({ index }) => isReached[index]);
  for (const block of blocks) {
    forgetPredecessors(block, (from) => !isReached[from.index] || !from.successors.includes(block));
    block.phis = block.phis.filter((phi) => !removeIfTrivial(phi));
  }
  const absorbed = new Set<Block>();
  for (const block of blocks) {
    if (!absorbed.has(block) && !followsOnly(block)) absorbFollowers(block, absorbed);
  }
  graph.setBlocks(blocks.filter((block) => !absorbed.has(block)));
}

function simplifyBranch(block: Block): void {
  const { exit, successors } = block;
  if (exit?.op !== "branch") return;
  const condition = resolve(exit.inputs[0]);
  const opposite = negated(condition);
  if (condition.op === "constant" || condition.op === "undefined") {
    exit.op = "jump";
    exit.inputs = [];
    block.successors = [successors[condition.value ? 0 : 1]];
  } else if (opposite) {
    exit.inputs = [opposite];
    successors.reverse();
  }
}

/** Replaces a phi whose inputs, but for itself, are all one value. */
export function removeIfTrivial(phi: Node): boolean {
  if (phi.replacement) return true;
  let only: Node | undefined;
  for (const each of phi.inputs) {
    const input = resolve(each);
    if (input === phi || input === only) continue;
    if (only) return false;
    only = input;
  }
  if (only) replace(phi, only);
  return only !== undefined;
}

function followsOnly({ predecessors }: Block): boolean {
  return predecessors.length === 1 && predecessors[0].exit?.op === "jump";
}

function absorbFollowers(block: Block, absorbed: Set<Block>): void {
  let last = block;
  while (last.successors.length === 1 && followsOnly(last.successors[0])) {
    last = last.successors[0];
    absorbed.add(last);
    for (const node of last.nodes) {
      node.block = block;
      block.nodes.push(node);
    }
  }
  if (last !== block) handOverExit(last, block);
}
