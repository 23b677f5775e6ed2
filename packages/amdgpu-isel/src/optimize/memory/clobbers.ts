/**
 * Finds the loads of global memory that may go through the scalar cache, which no store or acquire updates.
 *
 * Invariant: no write that a marked load must see has happened since the kernel began. Each block gets a
 * set of the objects that may have been written on some way to it. The `noalias` arguments share 30
 * bits, and all other memory has one. A call sets them all, unless its attributes rule that out, and so does
 * an acquire from beyond the work-group.
 * The work-group's other waves run this same code. So an acquire from them adds only what is in the set
 * at some place where waves synchronize, which a first walk finds.
 */
import { AddressSpace, Scope, syncScope } from "@wavesmith/amdgpu-machine";
import type { Atomicity } from "@wavesmith/mir-core";
import type { Graph } from "../../graph/graph.ts";
import { accessLike, type Access, type Block, type Node } from "../../graph/node.ts";
import { isPlainAccess, mayOverlap } from "./aliases.ts";

const OBJECT_BITS = 30;
const OTHER_MEMORY = 1 << OBJECT_BITS;
const ANYTHING = -1;
/** With more, no load is compared with each. */
const MAX_WRITERS = 16;

const BARRIER = /^(S|WAVE)_BARRIER/;
/** They order memory, but write none. */
const ORDERING_ONLY = /^(ATOMIC_FENCE|S_BARRIER|WAVE_BARRIER|SCHED_|ADJCALLSTACK|S_ENDPGM)/;
const ACQUIRES: readonly (string | undefined)[] = ["acquire", "acq_rel", "seq_cst"];

export function markUnclobberedLoads({ blocks, fn }: Graph): void {
  if (!fn.info.isEntryFunction) return;
  // Only accesses and machine nodes can write, order or be marked.
  const listed = blocks.map(({ nodes }) => nodes.filter(({ access, machine }) => access ?? machine));
  let published = 0;
  if (listed.some((nodes) => nodes.some(acquires))) {
    walk(blocks, listed, writtenBy, (node, written) => {
      if (maySynchronize(node)) published |= written;
    });
  }
  const seenBy = (node: Node): number => writtenBy(node) | (acquires(node) ? published : 0);
  const writers = listed.flatMap((nodes) => nodes.filter((node) => writtenBy(node) !== 0));
  walk(blocks, listed, seenBy, (node, written) => {
    const { op, access } = node;
    if (op !== "load" || access?.addressSpace !== AddressSpace.Global) return;
    if ((written & objectsOf(access)) === 0 || missesAll(node, writers))
      node.access = accessLike({ ...access, isUnclobbered: true });
  });
}

/** Offsets from a kernel's argument tell places apart for all waves, and in all rounds of a loop. */
function missesAll(load: Node, writers: readonly Node[]): boolean {
  const [base] = load.inputs;
  const isArgument = base.access?.addressSpace === AddressSpace.Constant && base.inputs[0].op === "liveIn";
  if (!isArgument || !isPlainAccess(load) || writers.length > MAX_WRITERS) return false;
  return writers.every((writer) => isPlainAccess(writer) && !mayOverlap(writer, load));
}

/** Visits the nodes that are listed for each block, each with the objects that it, or any node on a way to it, adds. */
function walk(
  blocks: readonly Block[],
  listed: readonly (readonly Node[])[],
  addedBy: (node: Node) => number,
  visit: (node: Node, objects: number) => void,
): void {
  const own = listed.map((nodes) => nodes.reduce((objects, node) => objects | addedBy(node), 0));
  const atStart = new Int32Array(blocks.length);
  const pending = blocks.filter(({ index }) => own[index] !== 0);
  for (let block = pending.pop(); block; block = pending.pop()) {
    const atEnd = atStart[block.index] | own[block.index];
    for (const successor of block.successors) {
      if ((atEnd & ~atStart[successor.index]) === 0) continue;
      atStart[successor.index] |= atEnd;
      pending.push(successor);
    }
  }
  for (const { index } of blocks) {
    let objects = atStart[index];
    for (const node of listed[index]) visit(node, (objects |= addedBy(node)));
  }
}

function objectsOf({ object }: Access): number {
  return object === undefined ? OTHER_MEMORY : 1 << (object % OBJECT_BITS);
}

function isBarrier({ effect, machine }: Node): boolean {
  return effect === "clobbers" && machine !== undefined && BARRIER.test(machine.opcode);
}

function atomicityOf({ access, machine }: Node): Atomicity | undefined {
  return access?.atomicity ?? machine?.fence;
}

/** Kernels count on a barrier without a fence too. */
function acquires(node: Node): boolean {
  const atomicity = atomicityOf(node);
  if (!atomicity) return isBarrier(node);
  return ACQUIRES.includes(atomicity.ordering) || ACQUIRES.includes(atomicity.failureOrdering);
}

/** Fences, atomics and barriers do, and calls and inline assembly may hold them. */
function maySynchronize(node: Node): boolean {
  return atomicityOf(node) !== undefined || isBarrier(node) || (!node.access && writtenBy(node) === ANYTHING);
}

function writtenBy(node: Node): number {
  const { op, effect, access, machine, uses } = node;
  if (effect !== "clobbers" || machine?.sparesGlobalMemory) return 0;
  if (access?.addressSpace === AddressSpace.Local || access?.addressSpace === AddressSpace.Private) return 0;
  const atomicity = atomicityOf(node);
  if (atomicity) {
    // What an atomic access reads may be another wave's news about other memory.
    if (op === "load" || (op === "atomic" && uses > 0)) return ANYTHING;
    const scope = syncScope(atomicity.scope ?? "")?.scope ?? Scope.System;
    if (scope > Scope.WorkGroup && acquires(node)) return ANYTHING;
  }
  if (!access) return machine && ORDERING_ONLY.test(machine.opcode) ? 0 : ANYTHING;
  return op === "load" ? 0 : objectsOf(access);
}
