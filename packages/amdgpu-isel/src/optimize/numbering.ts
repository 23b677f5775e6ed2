/**
 * Simplifies every node again, now that phis and variables are settled, and keeps one of each value.
 *
 * Blocks are taken down the dominator tree, so one table serves for all: an entry that does not
 * dominate the current block will dominate no later one, and is simply overwritten.
 */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { DominatorTree } from "@wavesmith/mir-core";
import { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import { inferBits, inferPhiBits } from "../graph/known-bits.ts";
import { replace, resolve, type MachineDetail, type Node } from "../graph/node.ts";
import { isCommutative } from "../graph/operations.ts";
import { separateOffset, widenConstantLoad } from "./memory/offsets.ts";
import { removeIfTrivial } from "../graph/blocks.ts";
import { findWholeUses, lowHalfOnly } from "./low-halves.ts";
import { Forwarding } from "./memory/forwarding.ts";

const HASH_MULTIPLIER = 0x01000193;
/** Keys stay small integers, which a map holds without boxing. */
const HASH_MASK = 0x3fffffff;

/** Only the first run moves constants out of addresses. */
export function numberValues(graph: Graph, tree: DominatorTree, isFirst = true): void {
  const build = new Revisitor(graph, tree, isFirst);
  const isUsedWhole = findWholeUses(graph, tree);
  for (const index of tree.preorder) {
    const block = (build.block = graph.blocks[index]);
    const { nodes } = block;
    block.phis = block.phis.filter((phi) => !removeIfTrivial(phi));
    block.phis.forEach(inferPhiBits);
    block.nodes = [];
    build.forwarding.enter(block);
    for (let at = 0; at < nodes.length; at++) build.revisit(nodes[at], isUsedWhole[nodes[at].id] === 0);
  }
}

export class NumberingBuilder extends Builder {
  /** By hash. Of two different values with one hash, only the later is remembered. */
  private readonly known = new Map<number, Node>();

  constructor(
    graph: Graph,
    protected readonly tree: DominatorTree,
  ) {
    super(graph, graph.blocks[0]);
  }

  /** Lets a node that is already in its block stand for later ones with its value. */
  protected rememberValue(node: Node): void {
    this.known.set(hash(node), node);
  }

  protected forgetValues(): void {
    this.known.clear();
  }

  protected override append(node: Node): Node {
    if (!isRepeatable(node)) return super.append(node);
    const key = hash(node);
    const earlier = this.known.get(key);
    if (
      earlier?.block &&
      isSame(earlier, node) &&
      this.tree.dominates(earlier.block.index, this.block.index)
    ) {
      earlier.flags &= node.flags;
      return earlier;
    }
    this.known.set(key, node);
    return super.append(node);
  }
}

/** Puts the old nodes back, or finds what can stand for them. */
class Revisitor extends NumberingBuilder {
  readonly forwarding = new Forwarding(this, this.tree);
  private readonly results = new Map<Node, (Node | undefined)[]>();

  constructor(
    graph: Graph,
    tree: DominatorTree,
    private readonly isFirst: boolean,
  ) {
    super(graph, tree);
  }

  revisit(node: Node, isOnlyLowUsed: boolean): void {
    const { inputs } = node;
    for (let place = 0; place < inputs.length; place++) {
      if (!inputs[place].replacement) continue;
      inputs[place] = resolve(inputs[place]);
      node.isStale = true;
    }
    this.origin = node.origin;
    const same = (isOnlyLowUsed ? lowHalfOnly(this, node) : undefined) ?? this.equivalent(node);
    if (same !== node) replace(node, same);
  }

  private equivalent(node: Node): Node {
    if (node.access && !node.machine) return this.revisitAccess(node);
    if (node.effect !== "none") return this.forwarding.visit(node) ?? this.append(node);
    if (node.op === "result") return this.revisitResult(node);
    return mayBeSimpler(node) ? this.add(node) : this.append(node);
  }

  /** An instruction writes each result to one register, so that has one node, in the instruction's block. */
  private revisitResult(node: Node): Node {
    const [machine] = node.inputs;
    const results = this.results.get(machine) ?? [];
    this.results.set(machine, results);
    const earlier = results.at(node.value);
    if (earlier) return earlier;
    node.block = machine.block;
    node.block?.nodes.push(node);
    return (results[node.value] = node);
  }

  private revisitAccess(node: Node): Node {
    if (this.isFirst) separateOffset(this, node);
    return (
      widenConstantLoad(this, node, (load) => this.append(load)) ??
      this.forwarding.visit(node) ??
      this.append(node)
    );
  }
}

/** A node was simplified when it was made. Since then it may have got other inputs, or more may be known of them. */
function mayBeSimpler(node: Node): boolean {
  const { zeros, inputs } = node;
  if (node.isStale) return true;
  for (let place = 0; place < inputs.length; place++)
    if (inputs[place].op === "phi" || inputs[place].isStale) return true;
  inferBits(node);
  return node.zeros !== zeros;
}

function isRepeatable({ op, effect, access }: Node): boolean {
  if (op !== "load" || effect !== "pinned" || !access) return effect === "none";
  return access.addressSpace === AddressSpace.Constant || access.flags.includes("invariant");
}

export function hash({ op, inputs, value, machine }: Node): number {
  const name = machine?.opcode ?? op;
  let sum =
    name.length +
    name.charCodeAt(0) * 8 +
    name.charCodeAt(name.length - 1) * 512 +
    name.charCodeAt(name.length >> 1) * 32768 +
    value;
  if (inputs.length === 2 && isCommutative(op)) {
    const a = inputs[0];
    const b = inputs[1];
    return (
      (Math.imul(Math.imul(sum, HASH_MULTIPLIER) ^ Math.min(a.id, b.id), HASH_MULTIPLIER) +
        Math.max(a.id, b.id)) &
      HASH_MASK
    );
  }
  for (let place = 0; place < inputs.length; place++)
    sum = Math.imul(sum, HASH_MULTIPLIER) ^ inputs[place].id;
  if (machine && inputs.length === 0) {
    for (const character of operandText(machine))
      sum = Math.imul(sum, HASH_MULTIPLIER) ^ character.charCodeAt(0);
  }
  return sum & HASH_MASK;
}

export function isSame(a: Node, b: Node): boolean {
  if (a.op !== b.op || a.type !== b.type || a.bits !== b.bits || a.value !== b.value) return false;
  if (a.inputs.length !== b.inputs.length || !haveSameInputs(a, b)) return false;
  if (a.machine && b.machine)
    return a.machine.opcode === b.machine.opcode && operandText(a.machine) === operandText(b.machine);
  // A load with a `!range` promises what another of the same address does not.
  return (
    (!a.access || (a.zeros & ~b.zeros) === 0) &&
    a.access?.addressSpace === b.access?.addressSpace &&
    a.access?.bytes === b.access?.bytes &&
    a.access?.signed === b.access?.signed
  );
}

function haveSameInputs({ op, inputs: a }: Node, { inputs: b }: Node): boolean {
  if (a.every((input, place) => input === b[place])) return true;
  return a.length === 2 && isCommutative(op) && a[0] === b[1] && a[1] === b[0];
}

function operandText({ operands, modifiers, divergence }: MachineDetail): string {
  const texts = operands.map((each) => {
    if (typeof each !== "object") return each;
    if (each.kind === "physical") return each.register.name;
    return JSON.stringify(each, (_, value: unknown) =>
      typeof value === "bigint" ? value.toString() : value,
    );
  });
  return `${texts.join()} ${modifiers?.join() ?? ""} ${divergence ?? ""}`;
}
