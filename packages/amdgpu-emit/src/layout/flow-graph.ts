/**
 * A function's blocks with their closing branches taken off, so that they can be rewired and
 * reordered freely. Putting them back writes just the branches that the new order needs.
 */
import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, isInsideBundle, type Block, type Instruction, type Successor } from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import { branchTo, isFork, JUMP, opposite, retargeted, targetOf } from "./branches.ts";

/** A probability is a share of this. */
export const CERTAIN = 0x8000_0000;

export interface Fork {
  readonly branch: Instruction;
  to: FlowNode;
  readonly probability: number | undefined;
}

export interface FlowNode {
  readonly block: Block;
  body: readonly Instruction[];
  /** The conditional branch after the body. */
  fork: Fork | undefined;
  /** Where control goes if no branch takes it elsewhere; `undefined` if it never gets that far. */
  next: FlowNode | undefined;
  /** Whether the body ends in terminators that are not understood, and so stay as they are. */
  isOpaque: boolean;
  /** The blocks that those may go to. */
  others: readonly FlowNode[];
  /** Whether something other than a `fork` or a `next` leads here, so that the block must remain. */
  isPinned: boolean;
}

export function successorsOf({ fork, next, others }: FlowNode): FlowNode[] {
  const all = [...others];
  if (fork && !all.includes(fork.to)) all.push(fork.to);
  if (next && !all.includes(next)) all.push(next);
  return all;
}

/** In the function's order. */
export function takeApart(fn: AmdgpuFunction): FlowNode[] {
  const nodes = fn.blocks.map((block, index): FlowNode => {
    const isPinned = index === 0 || block.attributes !== undefined;
    return {
      block,
      body: block.instructions,
      fork: undefined,
      next: undefined,
      isOpaque: false,
      others: [],
      isPinned,
    };
  });
  const byId = new Map(nodes.map((node) => [node.block.id, node]));
  nodes.forEach((node, index) => {
    readExits(fn, node, byId, nodes.at(index + 1));
  });
  return nodes;
}

function readExits(
  fn: AmdgpuFunction,
  node: FlowNode,
  byId: ReadonlyMap<number, FlowNode>,
  following?: FlowNode,
): void {
  const { instructions, successors } = node.block;
  let end = instructions.length;
  const last = (): Instruction | undefined => instructions[lastCodeBefore(instructions, end)];
  const take = (branch: Instruction): FlowNode | undefined => {
    const to = isInsideBundle(branch) ? undefined : byId.get(targetOf(branch) ?? -1);
    if (to) end = lastCodeBefore(instructions, end);
    return to;
  };
  const jump = last();
  if (jump?.opcode === JUMP) node.next = take(jump);
  else if (!(jump && endsFlow(fn, jump)) && successors.some(({ block }) => block === following?.block.id)) {
    node.next = following;
  }
  const branch = last();
  const to = branch && node.next && isFork(branch) ? take(branch) : undefined;
  if (branch && to) {
    node.fork = {
      branch,
      to,
      probability: successors.find(({ block }) => block === to.block.id)?.probability,
    };
  }
  if (end < instructions.length) node.body = instructions.slice(0, end);

  const rest = last();
  const unexplained = successors.some(({ block }) => block !== to?.block.id && block !== node.next?.block.id);
  node.isOpaque = unexplained || (rest !== undefined && amdgpu(fn).describe(rest.opcode).isTerminator);
  if (!node.isOpaque) return;
  node.others = successors.flatMap(({ block }) => byId.get(block) ?? []);
  for (const other of node.others) other.isPinned = true;
}

/** The index of the last instruction before `end` that is no debug instruction, or -1. */
export function lastCodeBefore(instructions: readonly Instruction[], end: number): number {
  let at = end - 1;
  while (at >= 0 && isDebug(instructions[at])) at--;
  return at;
}

function endsFlow(fn: AmdgpuFunction, { opcode }: Instruction): boolean {
  const { isBarrier, isReturn } = amdgpu(fn).describe(opcode);
  return isBarrier || isReturn;
}

/** The function with these blocks, in this order. */
export function putTogether(fn: AmdgpuFunction, nodes: readonly FlowNode[]): AmdgpuFunction {
  const blocks = Array.from(nodes, (node, index): Block => {
    const branches = branchesOf(fn, node, nodes.at(index + 1));
    const instructions = branches.length > 0 ? node.body.concat(branches) : node.body;
    const { block } = node;
    const listed = successorList(node);
    // The analyses of control flow are kept for as long as the lists of successors are.
    const successors = areSame(listed, block.successors) ? block.successors : listed;
    return changeBlock(block, { instructions, successors });
  });
  return { ...fn, blocks };
}

function areSame(a: readonly Successor[], b: readonly Successor[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ block, probability }, at) => block === b[at].block && probability === b[at].probability)
  );
}

function branchesOf(
  { target }: AmdgpuFunction,
  { fork, next }: FlowNode,
  following: FlowNode | undefined,
): Instruction[] {
  if (!next) return [];
  if (fork && fork.to === following) return [opposite(fork.branch, next.block.id)];
  const jump = next === following ? [] : [branchTo(target, next.block.id)];
  return fork ? [retargeted(fork.branch, fork.to.block.id), ...jump] : jump;
}

function successorList(node: FlowNode): readonly Successor[] {
  const { fork, next } = node;
  if (node.isOpaque)
    return successorsOf(node).map(({ block }) => ({ block: block.id, probability: undefined }));
  if (!next) return [];
  if (!fork || fork.to === next) return [{ block: next.block.id, probability: CERTAIN }];
  const taken = fork.probability ?? CERTAIN / 2;
  return [
    { block: fork.to.block.id, probability: taken },
    { block: next.block.id, probability: CERTAIN - taken },
  ];
}
