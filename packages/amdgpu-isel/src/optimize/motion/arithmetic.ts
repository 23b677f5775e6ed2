/** Moves nodes without effects to where they run less often, or hold fewer registers. */
import { registerBudget } from "@wavesmith/amdgpu-machine";
import type { ControlFlow, DominatorTree, Loop, LoopForest } from "@wavesmith/mir-core";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { dwordCountOf, movesFreely, replace, resolve, type Block, type Node } from "../../graph/node.ts";
import { BOOL, DWORD } from "../../graph/operations.ts";
import { LikelyBanks } from "../likely-banks.ts";
import { hash, isSame } from "../numbering.ts";

/** The share of the VGPRs that hoisting may tie up throughout one loop. */
const HOISTED_SHARE = 1 / 12;
const HOISTED_SGPRS = 20;

/**
 * Takes each node out of the loops that do not change it, to the block that dominates their header. A value that
 * several arms of a loop compute is computed there once.
 */
export function hoistInvariants(graph: Graph, tree: DominatorTree, { loops, innermost }: LoopForest): void {
  if (loops.length === 0) return;
  const { blocks, fn } = graph;
  const banks = new LikelyBanks(graph, tree);
  const vectorRoom = new Int32Array(loops.length).fill(registerBudget(fn).vgprs * HOISTED_SHARE);
  const scalarRoom = new Int32Array(loops.length).fill(HOISTED_SGPRS);
  const destination = (node: Node, loop: Loop): Block | undefined => {
    const growth = node.op === "part" ? 0 : dwordCountOf(node) - freedDwords(node);
    const room = banks.isVector(node) && node.bits !== BOOL ? vectorRoom : scalarRoom;
    let found: Block | undefined;
    for (
      let each: Loop | undefined = loop;
      each && room[each.index] >= growth;
      each = innermost[found.index]
    ) {
      const above: number = tree.parent[each.header];
      const isAvailable = node.inputs.every(({ block }) => !block || tree.dominates(block.index, above));
      if (
        !isAvailable ||
        !tree.dominates(above, node.block?.index ?? 0) ||
        !isOutside(innermost[above], each)
      )
        break;
      room[each.index] -= growth;
      found = blocks[above];
    }
    return found;
  };
  const hoisted = new Hoisted(tree);
  for (const index of tree.preorder) {
    const loop = innermost[index];
    if (!loop) continue;
    const block = blocks[index];
    block.nodes = block.nodes.filter((node) => {
      if (hoisted.hasMerged) resolveInputs(node);
      const isResult = node.op === "result";
      if (!(isResult || isMovable(node)) || readsFrom(node, block)) return true;
      if (hoisted.merge(node, block, loop)) return false;
      // The results of one instruction stay together.
      const to = isResult ? node.inputs[0].block : destination(node, loop);
      if (!to || to === block) return true;
      node.block = to;
      to.nodes.push(node);
      hoisted.add(node);
      return false;
    });
  }
  if (hoisted.hasMerged) removeDeadNodes(graph);
}

/** The nodes that have left their loops. */
class Hoisted {
  hasMerged = false;
  /** Of two with one hash, only the later is remembered. */
  private readonly byHash = new Map<number, Node>();

  constructor(private readonly tree: DominatorTree) {}

  /** An instruction with several results is left out, since each of those may have only one node. */
  add(node: Node): void {
    if (movesFreely(node) || node.op === "load") this.byHash.set(hash(node), node);
  }

  /** Replaces a node by one with its value that stands just before a loop around it, if there is one. */
  merge(node: Node, block: Block, loop: Loop): boolean {
    const twin = this.byHash.get(hash(node));
    if (!twin?.block || !isSame(twin, node)) return false;
    if (!this.tree.dominates(twin.block.index, block.index) || !this.isBefore(twin.block, loop)) return false;
    twin.flags &= node.flags;
    twin.uses += node.uses;
    for (const input of node.inputs) input.uses--;
    replace(node, twin);
    return (this.hasMerged = true);
  }

  private isBefore({ index }: Block, loop: Loop): boolean {
    for (let each: Loop | undefined = loop; each; each = each.parent)
      if (this.tree.parent[each.header] === index) return true;
    return false;
  }
}

function resolveInputs({ inputs }: Node): void {
  for (let place = 0; place < inputs.length; place++) inputs[place] = resolve(inputs[place]);
}

/** This rules most nodes out at once. */
function readsFrom({ inputs }: Node, block: Block): boolean {
  for (let place = 0; place < inputs.length; place++) if (inputs[place].block === block) return true;
  return false;
}

function freedDwords({ inputs }: Node): number {
  return inputs.reduce(
    (sum, input) => sum + (input.uses === 1 && input.op !== "constant" ? dwordCountOf(input) : 0),
    0,
  );
}

function isOutside(outer: Loop | undefined, loop: Loop): boolean {
  return outer === undefined || (outer !== loop && outer.contains(loop.header));
}

/** The kernel's arguments can always be read, so their loads move like arithmetic. */
function isMovable({ op, effect, access, inputs }: Node): boolean {
  if (effect === "none") return true;
  return (
    op === "load" &&
    effect === "pinned" &&
    inputs[0].op === "liveIn" &&
    !!access?.flags.includes("dereferenceable") &&
    access.flags.includes("invariant")
  );
}

const NO_USE = -1;
const MANY_USES = 4;

/**
 * Moves a node to the last block before all its uses, if that frees as many registers as it ties up. Sinking
 * more eagerly would drag whole chains of sums down to their last store, and keep every term alive.
 */
export function sinkToUses(
  graph: Graph,
  cfg: ControlFlow,
  tree: DominatorTree,
  { innermost }: LoopForest,
): void {
  if (graph.blocks.length === 1) return;
  const usedIn = new Int32Array(graph.nodeCount).fill(NO_USE);
  const noteUse = ({ id, block }: Node, index: number): void => {
    if (!block) return;
    usedIn[id] =
      usedIn[id] === NO_USE || usedIn[id] === index ? index : tree.commonDominator(usedIn[id], index);
  };
  for (const { phis, predecessors, exit, index } of graph.blocks) {
    for (const phi of phis)
      phi.inputs.forEach((input, place) => {
        noteUse(input, predecessors[place].index);
      });
    for (const input of exit?.inputs ?? []) noteUse(input, index);
  }
  const arrivals = graph.blocks.map((): Node[] => []);
  for (const index of cfg.reversePostorder.toReversed()) {
    const block = graph.blocks[index];
    const { nodes } = block;
    let sunk: Set<Node> | undefined;
    for (let at = nodes.length - 1; at >= 0; at--) {
      const node = nodes[at];
      const to = usedIn[node.id];
      const sinks = to >= 0 && to !== index && innermost[to] === innermost[index] && isWorthSinking(node);
      if (sinks) {
        node.block = graph.blocks[to];
        arrivals[to].push(node);
        (sunk ??= new Set()).add(node);
      }
      for (let place = 0; place < node.inputs.length; place++)
        noteUse(node.inputs[place], sinks ? to : index);
    }
    if (sunk) block.nodes = nodes.filter((node) => !sunk.has(node));
  }
  for (const block of graph.blocks) {
    if (arrivals[block.index].length > 0) block.nodes = arrivals[block.index].reverse().concat(block.nodes);
  }
}

function isWorthSinking(node: Node): boolean {
  const { op, inputs, bits } = node;
  if (!movesFreely(node)) return false;
  if (op === "part" || op === "pack") return true;
  let inputBits = 0;
  for (const input of inputs)
    if (input.op !== "constant" && !(op === "add" && isSharedBase(input))) inputBits += input.bits;
  return bits !== BOOL && inputBits <= bits;
}

/** A pointer that many addresses start from takes less room than they would. */
function isSharedBase({ bits, uses }: Node): boolean {
  return bits > DWORD && uses >= MANY_USES;
}
