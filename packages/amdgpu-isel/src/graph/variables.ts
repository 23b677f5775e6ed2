/**
 * Turns variables into SSA.
 *
 * A variable that is read only after a write in the same block needs no phi. Each of the others gets
 * empty phis on the iterated dominance frontier of its writes. One walk down the dominator tree then
 * gives every read its value. Last, phis that nothing needs and phis of a single value are taken out.
 */
import { NO_BLOCK, type DominatorTree } from "@wavesmith/mir-core";
import { Builder } from "./builder.ts";
import { removeDeadNodes } from "./dead-nodes.ts";
import { edgePlaces } from "./edges.ts";
import type { Graph } from "./graph.ts";
import { replace, resolve, type Block, type Node } from "./node.ts";

/** Afterwards there are no variables and no dead nodes. The phis of the variables in `divergent` are marked so. */
export function promoteVariables(graph: Graph, divergent?: ReadonlySet<number>, known?: DominatorTree): void {
  if (graph.variables.length === 0) return;
  const tree = known ?? graph.flow().tree;
  const build = new Builder(graph, graph.blocks[0]);
  const firstPhi = graph.nodeCount;
  const phis = placePhis(build, tree);
  if (divergent) for (const phi of phis) phi.divergent = divergent.has(phi.value);
  rename(build, tree, firstPhi);
  graph.variables = [];
  removeDeadNodes(graph);
  const live = phis.filter((phi) => phi.uses > 0);
  if (removeTrivialPhis(live, tree)) removeDeadNodes(graph);
}

/** For each variable whose value is read in another block than that of its write, the blocks that write it. */
function writersOf({ blocks, variables }: Graph): (number[] | undefined)[] {
  const writers = variables.map((): number[] => []);
  const isExposed = new Uint8Array(variables.length);
  for (const { index, nodes } of blocks) {
    for (const { op, value } of nodes) {
      if ((op !== "readVariable" && op !== "writeVariable") || writers[value].at(-1) === index) continue;
      if (op === "readVariable") isExposed[value] = 1;
      else writers[value].push(index);
    }
  }
  return writers.map((list, variable) => (isExposed[variable] ? list : undefined));
}

function dominanceFrontiers(blocks: readonly Block[], { parent }: DominatorTree): number[][] {
  const frontiers = blocks.map((): number[] => []);
  for (const { index, predecessors } of blocks) {
    if (predecessors.length < 2 || parent[index] === NO_BLOCK) continue;
    for (const predecessor of predecessors) {
      let each = predecessor.index;
      for (
        ;
        each !== NO_BLOCK && each !== parent[index] && frontiers[each].at(-1) !== index;
        each = parent[each]
      )
        frontiers[each].push(index);
    }
  }
  return frontiers;
}

/** Each phi has its variable in `value`. */
function placePhis(build: Builder, tree: DominatorTree): Node[] {
  const { blocks, variables } = build.graph;
  const frontiers = dominanceFrontiers(blocks, tree);
  const hasPhiFor = new Int32Array(blocks.length).fill(-1);
  const phis: Node[] = [];
  writersOf(build.graph).forEach((pending = [], variable) => {
    for (let writer = pending.pop(); writer !== undefined; writer = pending.pop()) {
      for (const join of frontiers[writer]) {
        if (hasPhiFor[join] === variable) continue;
        hasPhiFor[join] = variable;
        const phi = build.phi(blocks[join], variables[variable]);
        phi.value = variable;
        phi.inputs = new Array<Node>(blocks[join].predecessors.length).fill(build.undefined(phi.bits));
        phis.push(phi);
        pending.push(join);
      }
    }
  });
  return phis;
}

function rename(build: Builder, tree: DominatorTree, firstPhi: number): void {
  const { blocks, variables } = build.graph;
  const places = edgePlaces(blocks);
  const current = variables.map((bits) => build.undefined(bits));
  /** What each write on the way down from the entry has hidden. */
  const hidden: { readonly block: number; readonly variable: number; readonly value: Node }[] = [];
  const write = (block: number, variable: number, value: Node): void => {
    hidden.push({ block, variable, value: current[variable] });
    current[variable] = value;
  };
  const unreachable = blocks.filter(({ index }) => index > 0 && tree.parent[index] === NO_BLOCK);
  for (const index of tree.preorder.concat(unreachable.map((each) => each.index))) {
    for (let last = hidden.at(-1); last && !tree.dominates(last.block, index); last = hidden.at(-1)) {
      current[last.variable] = last.value;
      hidden.pop();
    }
    const block = blocks[index];
    for (const phi of block.phis) if (phi.id >= firstPhi) write(index, phi.value, phi);
    block.nodes = block.nodes.filter((node) => {
      if (node.op === "readVariable") replace(node, current[node.value]);
      else if (node.op === "writeVariable") write(index, node.value, assigned(node));
      else return true;
      return false;
    });
    block.successors.forEach(({ phis }, way) => {
      for (const phi of phis) if (phi.id >= firstPhi) phi.inputs[places[index][way]] = current[phi.value];
    });
  }
}

/** The value of a write, which takes over the source variables that the write names. */
function assigned({ inputs, variables }: Node): Node {
  const value = resolve(inputs[0]);
  if (variables && value.block) value.variables = value.variables?.concat(variables) ?? variables;
  return value;
}

/** The one value that a phi has where it is defined, if that value is there to be used in its place. */
export function onlyValueOf(phi: Node, tree: DominatorTree): Node | undefined {
  let only: Node | undefined;
  let missing: Node | undefined;
  for (const each of phi.inputs) {
    const input = resolve(each);
    if (input.op === "undefined") missing = input;
    else if (input === phi || input === only) continue;
    else if (only) return undefined;
    else only = input;
  }
  if (!missing || !only?.block || !phi.block) return only ?? missing;
  return only.block !== phi.block && tree.dominates(only.block.index, phi.block.index) ? only : undefined;
}

/** Says whether it replaced any. */
function removeTrivialPhis(phis: readonly Node[], tree: DominatorTree): boolean {
  const users = new Map(phis.map((phi): [Node, Node[]] => [phi, []]));
  for (const phi of phis) {
    phi.value = 0;
    for (const input of phi.inputs) users.get(input)?.push(phi);
  }
  const pending = new Set(phis);
  let hasChanged = false;
  for (const phi of pending) {
    pending.delete(phi);
    const only = phi.replacement ? undefined : onlyValueOf(phi, tree);
    if (!only) continue;
    replace(phi, only);
    hasChanged = true;
    for (const user of users.get(phi) ?? []) {
      pending.add(user);
      users.get(only)?.push(user);
    }
  }
  return hasChanged;
}
