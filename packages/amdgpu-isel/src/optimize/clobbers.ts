/**
 * Finds the loads of global memory that no store of the kernel can precede.
 *
 * Each block gets a set of the objects that may have been written on some way to it. The set is 31
 * bits, which objects share; a store to an unknown place sets them all.
 */
import { AddressSpace } from "@wavesmith/amdgpu-target/internal";
import type { Graph } from "../graph/graph.ts";
import type { Access, Node } from "../graph/node.ts";

const OBJECT_BITS = 31;
const ANYTHING = -1;

/** They order memory, but write none. */
const ORDERING_ONLY = /^(ATOMIC_FENCE|S_BARRIER|WAVE_BARRIER|SCHED_|ADJCALLSTACK)/;

export function markUnclobberedLoads({ blocks, fn }: Graph): void {
  if (!fn.info.isEntryFunction) return;
  const own = blocks.map(({ nodes }) => nodes.reduce((objects, node) => objects | writtenBy(node), 0));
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
  for (const { index, nodes } of blocks) {
    let written = atStart[index];
    for (const node of nodes) {
      if (written === ANYTHING) break;
      const { access } = node;
      if (
        node.op === "load" &&
        access?.addressSpace === AddressSpace.Global &&
        (written & objectsOf(access)) === 0
      )
        node.access = { ...access, isUnclobbered: true };
      written |= writtenBy(node);
    }
  }
}

function objectsOf({ object }: Access): number {
  return object === undefined ? ANYTHING : 1 << (object % OBJECT_BITS);
}

function writtenBy({ op, effect, access, machine, uses }: Node): number {
  if (effect !== "clobbers") return 0;
  if (!access) return machine && ORDERING_ONLY.test(machine.opcode) ? 0 : ANYTHING;
  // What an atomic access reads may be another wave's news about other memory.
  const isRead = op === "load" || (op === "atomic" && uses > 0 && access.addressSpace !== AddressSpace.Local);
  if (isRead && access.atomicity) return ANYTHING;
  if (
    op === "load" ||
    access.addressSpace === AddressSpace.Local ||
    access.addressSpace === AddressSpace.Private
  )
    return 0;
  return objectsOf(access);
}
