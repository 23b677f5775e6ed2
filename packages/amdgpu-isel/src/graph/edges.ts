/** Changes to the edges of a graph that keep its phis right. */
import type { Builder } from "./builder.ts";
import type { Block, Node } from "./node.ts";

/** The value that is each of these, coming from each of the block's predecessors. */
export function mergeValues(build: Builder, block: Block, inputs: Node[]): Node {
  const [first] = inputs;
  if (inputs.every((each) => each === first)) return first;
  const phi = build.phi(block, first.bits);
  phi.inputs = inputs;
  return phi;
}

/** Leads the edges from some of a block's predecessors through a new block, which becomes its last predecessor. */
export function gatherEdges(build: Builder, to: Block, isChosen: (from: Block) => boolean): Block {
  const block = build.graph.addBlock();
  const chosen = to.predecessors.map(isChosen);
  const isTaken = (_: unknown, place: number): boolean => chosen[place];
  const isLeft = (_: unknown, place: number): boolean => !chosen[place];
  block.predecessors = to.predecessors.filter(isTaken);
  to.predecessors = to.predecessors.filter(isLeft);
  for (const { successors } of block.predecessors) successors[successors.indexOf(to)] = block;
  for (const phi of to.phis) {
    const merged = mergeValues(build, block, phi.inputs.filter(isTaken));
    phi.inputs = [...phi.inputs.filter(isLeft), merged];
  }
  build.block = block;
  build.jump(to);
  return block;
}

/** Drops the edges that come from some of a block's predecessors, at this end only. */
export function forgetPredecessors(block: Block, isGone: (from: Block, place: number) => boolean): void {
  if (!block.predecessors.some(isGone)) return;
  const stays = block.predecessors.map((from, place) => !isGone(from, place));
  block.predecessors = block.predecessors.filter((_, place) => stays[place]);
  for (const phi of block.phis) phi.inputs = phi.inputs.filter((_, place) => stays[place]);
}

/** A block that is left with one successor gets a jump to it. */
export function makeJump(build: Builder, block: Block): void {
  const jump = build.graph.createNode("jump", "bits", 0, []);
  jump.block = block;
  jump.effect = "kept";
  jump.origin = block.exit?.origin;
  block.exit = jump;
}

/** For each block, its place among the predecessors of each of its successors. */
export function edgePlaces(blocks: readonly Block[]): number[][] {
  const places = blocks.map((): number[] => []);
  for (const block of blocks) {
    block.predecessors.forEach(
      ({ index, successors }, place) => (places[index][successors.indexOf(block)] = place),
    );
  }
  return places;
}

/** Gives another block this one's exit and its successors. */
export function handOverExit(from: Block, to: Block): void {
  const { exit, successors } = from;
  to.exit = exit;
  to.successors = successors;
  if (exit) exit.block = to;
  for (const { predecessors } of successors) predecessors[predecessors.indexOf(from)] = to;
}
