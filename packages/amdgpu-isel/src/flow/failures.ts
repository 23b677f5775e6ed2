/**
 * Checks whose failing arm ends the wave: by a trap, or in a call or inline assembly that does not return.
 *
 * Such an arm needs no region, since no lane is ever resumed after it. If any lane fails, the whole wave leaves for
 * the arm and the other lanes are switched off for good. If none does, the wave goes on with exec as it was. So a
 * check is one comparison and one branch, nothing stays live for it, and it makes no value divergent.
 *
 * A _doomed_ block is one from which every way out is such an end. Doomed blocks are laid out after all others.
 */
import type { Builder } from "../graph/builder.ts";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import type { Graph } from "../graph/graph.ts";
import { type Block, type Node } from "../graph/node.ts";
import { Trap } from "../graph/opcodes.ts";
import { COMPARISONS, isPredicate } from "../graph/operations.ts";
import { makeJump } from "../graph/edges.ts";

/** Makes each such check a `branchIfAny`, whose first successor is a new block on the failing edge. */
export function separateFailures(build: Builder): void {
  const { blocks } = build.graph;
  const ends = new Set(blocks.filter(isFatal));
  if (ends.size === 0) return;
  removeDeadNodes(build.graph);
  const mayFail = spread(ends, ({ predecessors }) => predecessors);
  const maySurvive = spread(
    blocks.filter((block) => !mayFail.has(block)),
    ({ predecessors }) => predecessors.filter((each) => !ends.has(each)),
  );
  for (const block of blocks.filter((each) => mayFail.has(each) && !maySurvive.has(each))) {
    block.predecessors = block.predecessors.map((from) =>
      maySurvive.has(from) ? leaveIfAny(build, from, block) : from,
    );
  }
}

/** The blocks that the failing edges lead to. */
export function doomedBlocks({ blocks }: Graph): Set<Block> {
  const arms = blocks.filter(({ exit }) => exit?.op === "branchIfAny").map(({ successors }) => successors[0]);
  return spread(arms, ({ successors }) => successors);
}

/** The block whose check leads to this one, if it is on a failing edge. */
export function checkBefore(block: Block): Block | undefined {
  const from = block.predecessors.at(0);
  return from?.exit?.op === "branchIfAny" && from.successors[0] === block ? from : undefined;
}

/** Switches off the lanes that have passed, on each failing edge where that makes a difference. */
export function keepFailingLanes(build: Builder): void {
  const { graph, target } = build;
  for (const block of graph.blocks) {
    const { exit, successors } = block;
    if (exit?.op !== "branchIfAny" || !exit.divergent) continue;
    const [arm] = successors;
    if (trapsAtOnce(arm.nodes.length > 0 ? arm : (arm.successors.at(0) ?? arm))) continue;
    const { nodes } = arm;
    arm.nodes = [];
    build.block = arm;
    build.origin = exit.origin;
    const lanes = build.activeLanes();
    // Comparing again costs only here, and leaves the check's own result in VCC.
    const [condition] = exit.inputs;
    const { op, type, inputs } = condition;
    const isRedone = isPredicate(op) && isOwnComparison(condition, block);
    const failing = isRedone ? build.op(op, type, [...inputs]) : condition;
    for (const node of arm.nodes) node.divergent = true;
    build.machine(`S_AND_B${target.waveSize}`, [lanes, failing], {
      effect: "clobbers",
      fixedResults: [target.exec],
    });
    arm.nodes = arm.nodes.concat(nodes);
  }
}

function spread(start: Iterable<Block>, next: (block: Block) => readonly Block[]): Set<Block> {
  const reached = new Set(start);
  for (const block of reached) for (const each of next(block)) reached.add(each);
  return reached;
}

function isAbort({ machine }: Node): boolean {
  return machine?.opcode === "S_TRAP" && machine.operands[0] === Trap.Abort;
}

function trapsAtOnce({ nodes }: Block): boolean {
  return nodes.length > 0 && isAbort(nodes[0]);
}

function isFatal({ nodes, exit, successors }: Block): boolean {
  // A wave that passes over its trap halts in a loop.
  if (exit?.op === "jump") return isEndless(successors[0]) && nodes.some(isAbort);
  if (exit?.op !== "unreachable") return false;
  const last = nodes.findLast(
    ({ machine, effect }) => effect !== "none" && machine?.opcode !== "ADJCALLSTACKDOWN",
  );
  const opcode = last?.machine?.opcode;
  return opcode === "SI_CALL" || opcode === "INLINEASM" || nodes.some(isAbort);
}

function isEndless(block: Block): boolean {
  return block.exit?.op === "jump" && block.successors[0] === block && block.predecessors.length === 2;
}

/** Gives the block that then stands for `from` among the predecessors of `to`. */
function leaveIfAny(build: Builder, from: Block, to: Block): Block {
  const { exit, successors } = from;
  if (exit?.op !== "branch") throw new Error("only a branch can lead to a doomed block");
  const [condition] = exit.inputs;
  const failsIfTrue = successors[0] === to;
  build.block = from;
  build.origin = exit.origin;
  exit.op = "branchIfAny";
  exit.inputs = [failsIfTrue ? condition : opposite(build, condition)];
  const arm = build.graph.addBlock();
  makeJump(build, arm);
  arm.successors = [to];
  arm.predecessors = [from];
  from.successors = [arm, successors[failsIfTrue ? 1 : 0]];
  return arm;
}

function isOwnComparison({ uses, effect, block }: Node, check: Block): boolean {
  return uses === 1 && effect === "none" && block === check;
}

function opposite(build: Builder, condition: Node): Node {
  const { op, type, inputs } = condition;
  return isPredicate(op) && isOwnComparison(condition, build.block)
    ? build.op(COMPARISONS[op].inverse, type, [...inputs])
    : build.not(condition);
}
