/**
 * Turns the hints `sched_barrier`, `sched_group_barrier` and `iglp_opt` into edges of a region's graph.
 *
 * A pipeline is a sequence of groups, each of so many instructions of some kinds. Its members are chosen while the graph
 * is walked depth first, and are chained in the order of that walk. So no edge can close a cycle: an instruction that
 * an earlier member needs just does not join a later group.
 */
import { Unit, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";
import { addTo } from "../../lists.ts";
import type { Node } from "./node.ts";
import { depthFirst, isProduct } from "./orders.ts";

/** The bits of a hint's mask. */
const Kind = {
  Alu: 0x1,
  Vector: 0x2,
  Scalar: 0x4,
  Product: 0x8,
  Memory: 0x10,
  MemoryRead: 0x20,
  MemoryWrite: 0x40,
  Lds: 0x80,
  LdsRead: 0x100,
  LdsWrite: 0x200,
  Transcendental: 0x400,
} as const;
/** Of what gives no instruction, or may give none. It passes every barrier, and joins no group. */
const UNSEEN = 1 << 31;

/** What each strategy of `iglp_opt` spreads evenly between the products. */
const SPREAD_KINDS = [Kind.Lds, Kind.Lds | Kind.Memory, Kind.Transcendental, Kind.Transcendental];

interface Group {
  readonly mask: number;
  readonly size: number;
  /** Its members come from before this place in the block. */
  readonly end: number;
}

/** Whether it is a hint within a region. A `sched_barrier` that nothing may pass ends the region instead. */
export function isHint(instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (opcode === "SCHED_BARRIER") return immediate(instruction, 0) !== 0;
  return opcode === "SCHED_GROUP_BARRIER" || opcode === "IGLP_OPT";
}

/** Adds the edges, and gives the nodes in an order that keeps them. */
export function obeyHints(target: AmdgpuTarget, nodes: Node[]): Node[] {
  const kinds = new Map(nodes.map((node) => [node, kindsOf(target, node)]));
  for (const kind of new Set(kinds.values())) if (kind !== UNSEEN) holdAtBarriers(nodes, kinds, kind);
  let order = nodes;
  for (const groups of pipelinesOf(nodes, kinds)) {
    // Loads then come in the order in which the products want them.
    const candidates = depthFirst(order, order.filter(isProduct));
    const members: Node[] = [];
    order = depthFirst(candidates, chooseMembers(candidates, kinds, groups, members));
    for (let at = 1; at < members.length; at++) members[at].follow(members[at - 1]);
  }
  return order;
}

function holdAtBarriers(nodes: readonly Node[], kinds: ReadonlyMap<Node, number>, kind: number): void {
  let barrier: Node | undefined;
  let since: Node[] = [];
  for (const node of nodes) {
    const { instruction } = node;
    if (kinds.get(node) === kind) {
      if (barrier) node.follow(barrier);
      since.push(node);
    } else if (instruction.opcode === "SCHED_BARRIER" && !(immediate(instruction, 0) & kind)) {
      for (const each of since) node.follow(each);
      barrier = node;
      since = [node];
    }
  }
}

function pipelinesOf(nodes: readonly Node[], kinds: ReadonlyMap<Node, number>): Iterable<Group[]> {
  const bySyncId = new Map<number, Group[]>();
  for (const { instruction, index } of nodes) {
    if (instruction.opcode !== "SCHED_GROUP_BARRIER") continue;
    const [mask, size, id] = [0, 1, 2].map((at) => immediate(instruction, at));
    addTo(bySyncId, id, { mask, size, end: index });
  }
  const strategy = nodes.find(({ instruction }) => instruction.opcode === "IGLP_OPT");
  if (bySyncId.size > 0 || !strategy) return bySyncId.values();
  const mask = SPREAD_KINDS.at(immediate(strategy.instruction, 0)) ?? 0;
  const products = nodes.filter(isProduct);
  const size = Math.ceil([...kinds.values()].filter((kind) => kind & mask).length / products.length);
  return [
    products.flatMap(() => [
      { mask, size, end: Infinity },
      { mask: Kind.Product, size: 1, end: Infinity },
    ]),
  ];
}

/** Yields each member to a walk that marks what it has placed, and lists it in `members` too. */
function* chooseMembers(
  candidates: readonly Node[],
  kinds: ReadonlyMap<Node, number>,
  groups: readonly Group[],
  members: Node[],
): Iterable<Node> {
  /** By mask: the candidates that match it, the first last. */
  const matching = new Map<number, Node[]>();
  for (const { mask, size, end } of groups) {
    let left = matching.get(mask);
    if (!left) {
      left = candidates.filter((node) => (kinds.get(node) ?? 0) & mask & ~UNSEEN).reverse();
      matching.set(mask, left);
    }
    while (left.at(-1)?.mark) left.pop();
    for (let at = left.length - 1, taken = 0; at >= 0 && taken < size; at--) {
      if (left[at].mark || left[at].index > end) continue;
      taken++;
      members.push(left[at]);
      yield left[at];
    }
  }
}

/** 0 for what no mask names, such as a scalar load or a fence. */
function kindsOf(target: AmdgpuTarget, node: Node): number {
  const { unit } = node.cost;
  const opcode = target.describe(node.instruction.opcode);
  if (unit === Unit.None || opcode.name === "COPY" || isHint(node.instruction)) return UNSEEN;
  if (isProduct(node)) return Kind.Alu | Kind.Product;
  if (unit === Unit.Lds) return Kind.Lds | (opcode.mayStore ? Kind.LdsWrite : Kind.LdsRead);
  if (unit === Unit.VectorMemory)
    return Kind.Memory | (opcode.mayLoad ? Kind.MemoryRead : 0) | (opcode.mayStore ? Kind.MemoryWrite : 0);
  if (unit === Unit.ScalarMemory || opcode.hasSideEffects) return 0;
  if (unit === Unit.Scalar) return Kind.Alu | Kind.Scalar;
  return Kind.Alu | (opcode.is("TRANS") ? Kind.Transcendental : Kind.Vector);
}

function immediate({ operands }: Instruction, at: number): number {
  const operand = operands.at(at);
  return operand?.kind === "immediate" ? Number(operand.value) : 0;
}
