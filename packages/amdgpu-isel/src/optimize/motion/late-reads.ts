/**
 * Moves reads of LDS down to the block that uses them, where they would fill much of the VGPRs until then.
 *
 * A pipelined matrix product reads its tiles, then loads the next ones under masks, each in a branch of its own, and
 * only then multiplies. Once the reads are in the block of the products, the scheduler can interleave the two.
 */
import { AddressSpace, registerBudget } from "@wavesmith/amdgpu-machine";
import type { Graph } from "../../graph/graph.ts";
import { movesFreely, type Access, type Block, type Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import { addTo } from "../../lists.ts";
import { holdsBack, plainLoad, type Span } from "./spans.ts";

/** A block's reads move if they take this share of the VGPRs. */
const SHARE = 1 / 16;
/** Any read of LDS, for asking what holds one back. */
const READ: Access = { addressSpace: AddressSpace.Local, bytes: 1, alignment: 1, flags: [] };
/** The most spans that a read passes. */
const MOST_SPANS = 128;

export function sinkLdsReads(graph: Graph, spans: readonly Span[]): void {
  const least = registerBudget(graph.fn).vgprs * SHARE * DWORD;
  const byFirst = new Map(spans.map((span) => [span.first, span]));
  let users: Users | undefined;
  for (const { first } of spans) {
    const tail = first.nodes.slice(first.nodes.findLastIndex(stopsReads) + 1);
    if (tail.reduce((bits, node) => bits + (isRead(node) ? node.bits : 0), 0) < least) continue;
    sink(first, tail, destinations(first, byFirst), (users ??= findUsers(graph)));
  }
}

/** By node. A phi and a block's exit count as users that are in no block. */
type Users = ReadonlyMap<Node, readonly (Node | undefined)[]>;

function findUsers({ blocks }: Graph): Users {
  const users = new Map<Node, (Node | undefined)[]>();
  const note = ({ inputs }: Node, user: Node | undefined): void => {
    for (const input of inputs) addTo(users, input, user);
  };
  for (const { phis, nodes, exit } of blocks) {
    for (const node of exit ? [...phis, exit] : phis) note(node, undefined);
    for (const node of nodes) note(node, node);
  }
  return users;
}

function isRead(node: Node): boolean {
  return plainLoad(node)?.addressSpace === AddressSpace.Local;
}

function stopsReads(node: Node): boolean {
  return holdsBack(node, READ);
}

/** The blocks to whose start a read can move from the end of this one. */
function destinations(first: Block, byFirst: ReadonlyMap<Block, Span>): Set<Block> {
  const found = new Set<Block>();
  for (let span = byFirst.get(first); span && found.size < MOST_SPANS; span = byFirst.get(span.last)) {
    if (span.between.some(({ nodes }) => nodes.some(stopsReads))) break;
    found.add(span.last);
    if (span.last.nodes.some(stopsReads)) break;
  }
  return found;
}

/** Moves each read, and the arithmetic on what was read, that only one of the destinations uses. */
function sink(first: Block, tail: readonly Node[], destinations: ReadonlySet<Block>, users: Users): void {
  const candidates = new Set<Node>();
  for (const node of tail)
    if (isRead(node) || (movesFreely(node) && node.inputs.some((each) => candidates.has(each))))
      candidates.add(node);
  for (const node of [...candidates].reverse()) {
    const all = users.get(node) ?? [];
    const to = all.at(0)?.block;
    if (to && destinations.has(to) && all.every((user) => user?.block === to)) node.block = to;
  }
  for (const to of new Set(tail.map(({ block }) => block)))
    if (to && to !== first) to.nodes = tail.filter(({ block }) => block === to).concat(to.nodes);
  first.nodes = first.nodes.filter(({ block }) => block === first);
}
