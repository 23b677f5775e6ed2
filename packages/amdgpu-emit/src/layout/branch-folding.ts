/** Simplifies control flow: decides the branches that can be decided, skips empty blocks, and joins straight runs. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, type Instruction } from "@wavesmith/mir-core";
import { decideVccBranch } from "./constant-branches.ts";
import { putTogether, successorsOf, takeApart, type FlowNode } from "./flow-graph.ts";

export function foldBranches(fn: AmdgpuFunction): AmdgpuFunction {
  if (fn.blocks.length <= 1) return fn;
  const nodes = takeApart(fn);
  for (const node of nodes) decideVccBranch(fn, node);
  skipEmptyBlocks(nodes);
  const predecessors = reachablePredecessors(nodes);
  const joined = joinRuns(predecessors);
  return putTogether(
    fn,
    nodes.filter((node) => joined.has(node)),
  );
}

function skipEmptyBlocks(nodes: readonly FlowNode[]): void {
  const destinations = new Map<FlowNode, FlowNode>();
  const destination = (start: FlowNode): FlowNode => {
    const passed: FlowNode[] = [];
    let node = start;
    while (!destinations.has(node) && node.next && isEmpty(node)) {
      // An empty loop ends where it is met again.
      destinations.set(node, node);
      passed.push(node);
      node = node.next;
    }
    const end = destinations.get(node) ?? node;
    for (const each of passed) destinations.set(each, end);
    return end;
  };
  // Backwards, since a fork whose ways meet at once may leave its own block empty.
  for (const node of nodes.toReversed()) {
    if (!node.next || node.isOpaque) continue;
    node.next = destination(node.next);
    if (node.fork) node.fork.to = destination(node.fork.to);
    if (node.fork?.to === node.next) node.fork = undefined;
  }
}

function isEmpty({ fork, isOpaque, isPinned, body }: FlowNode): boolean {
  return !fork && !isOpaque && !isPinned && body.every(isDebug);
}

/** Has an entry for each block that can run. */
function reachablePredecessors(nodes: readonly FlowNode[]): Map<FlowNode, FlowNode[]> {
  const predecessors = new Map<FlowNode, FlowNode[]>();
  for (const node of nodes) if (node.isPinned) predecessors.set(node, []);
  // A Map's iterator also visits what is added on the way.
  for (const node of predecessors.keys()) {
    for (const successor of successorsOf(node)) {
      const known = predecessors.get(successor);
      if (known) known.push(node);
      else predecessors.set(successor, [node]);
    }
  }
  return predecessors;
}

/** Appends each block to its only predecessor, if that goes nowhere else. Gives the blocks that remain. */
function joinRuns(predecessors: ReadonlyMap<FlowNode, readonly FlowNode[]>): Set<FlowNode> {
  const continuesRun = (node: FlowNode): boolean => {
    const from = predecessors.get(node) ?? [];
    return from.length === 1 && !node.isPinned && !from[0].fork && !from[0].isOpaque;
  };
  const heads = [...predecessors.keys()].filter((node) => !continuesRun(node));
  const tails = heads.map((head) => {
    const bodies: (readonly Instruction[])[] = [head.body];
    let last = head;
    while (last.next && continuesRun(last.next)) bodies.push((last = last.next).body);
    const { fork, next, isOpaque, others } = last;
    return { body: last === head ? head.body : bodies.flat(), fork, next, isOpaque, others };
  });
  return new Set(heads.map((head, index) => Object.assign(head, tails[index])));
}
