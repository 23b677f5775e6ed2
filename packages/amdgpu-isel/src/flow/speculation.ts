/**
 * Takes away divergent branches that guard too little to be worth a change of exec. The wave runs both arms
 * in any case, so short arms without effects are run by all lanes, and selects stand in for the phis.
 * An empty arm is dropped even if the other must stay, which spares a flow block.
 */
import type { Builder } from "../graph/builder.ts";
import type { Block, Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import { simplifyBlocks } from "../graph/blocks.ts";
import { forgetPredecessors, makeJump } from "../graph/edges.ts";
import type { Loops } from "./layout.ts";

/** A longer arm is worth jumping over when no lane takes it. */
const MAX_ARM_COST = 12;
/** About how many instructions it takes to switch an arm's lanes on and off, and so how many selects may. */
const SELECTS_PER_ARM = 2;
/** Each change looks at all the edges to the join. */
const MAX_JOIN_EDGES = 64;

/** Says whether it changed anything. */
export function removeShortBranches(build: Builder, loops: Loops): boolean {
  let hasChanged = false;
  for (const block of build.graph.blocks.toReversed()) {
    if (block.exit?.op !== "branch" || !block.exit.divergent) continue;
    const joins = block.successors.map((way) => joinAfter(way, block, loops));
    if (speculate(build, block, block.exit.inputs[0], joins) || dropEmptyArm(block, joins)) hasChanged = true;
  }
  if (hasChanged) simplifyBlocks(build.graph);
  return hasChanged;
}

/** Where a successor goes on to, if it is a short arm of the branch. */
function joinAfter(arm: Block, head: Block, loops: Loops): Block | undefined {
  const { predecessors, phis, nodes, exit, successors } = arm;
  const isArm = predecessors.length === 1 && phis.length === 0 && exit?.op === "jump";
  if (!isArm || loops.of(arm) !== loops.of(head) || successors[0].predecessors.length > MAX_JOIN_EDGES)
    return undefined;
  const [join] = successors;
  const isShort =
    nodes.every(({ effect }) => effect === "none") && nodes.filter(isInstruction).length <= MAX_ARM_COST;
  return isShort && loops.of(join)?.header !== join ? join : undefined;
}

function isInstruction({ op }: Node): boolean {
  return op !== "pack" && op !== "part" && op !== "fneg" && op !== "fabs";
}

function speculate(
  build: Builder,
  head: Block,
  condition: Node,
  joins: readonly (Block | undefined)[],
): boolean {
  const ways = head.successors;
  const join = joins.find((each, way) => each && (each === joins[1 - way] || each === ways[1 - way]));
  if (!join) return false;
  const arms = ways.filter((way) => way !== join);
  const [ifTrue, ifFalse] = ways.map((way) => join.predecessors.indexOf(way === join ? head : way));
  const selects = join.phis.reduce(
    (sum, { inputs, bits }) => sum + (inputs[ifTrue] === inputs[ifFalse] ? 0 : Math.ceil(bits / DWORD)),
    0,
  );
  if (selects > SELECTS_PER_ARM * arms.length) return false;
  for (const node of arms.flatMap(({ nodes }) => nodes)) {
    node.block = head;
    head.nodes.push(node);
  }
  build.block = head;
  build.origin = head.exit?.origin;
  for (const { inputs } of join.phis)
    inputs[ifTrue] = build.select(condition, inputs[ifTrue], inputs[ifFalse]);
  join.predecessors[ifTrue] = head;
  forgetPredecessors(join, (_, place) => place === ifFalse);
  head.successors = [join];
  makeJump(build, head);
  return true;
}

function dropEmptyArm(head: Block, joins: readonly (Block | undefined)[]): boolean {
  const { successors } = head;
  const way = successors.findIndex(
    (arm, each) => arm.nodes.length === 0 && joins[each] !== successors[1 - each] && joins[each],
  );
  const join = way < 0 ? undefined : joins[way];
  if (!join) return false;
  join.predecessors[join.predecessors.indexOf(successors[way])] = head;
  successors[way] = join;
  return true;
}
