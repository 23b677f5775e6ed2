/**
 * Fills the time in which a result is awaited with work that does not need it.
 *
 * A clock runs down the order, one cycle for each instruction. Where the next one would have to wait, the
 * first of the few below it that could run at once is hoisted into its place, if the registers allow.
 */
import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { Hoist } from "./hoist.ts";
import { Unit, type Node } from "./node.ts";
import type { Pressure } from "./regions.ts";

/** How far down to look for other work. */
const WINDOW = 16;

/** In instructions issued. Those of memory are far less than the truth, since other waves fill most of it. */
const LATENCY = {
  [Unit.ScalarMemory]: 16,
  [Unit.Lds]: 16,
  [Unit.VectorMemory]: 64,
  matrix: 16,
  /** Where a wave issues every cycle. */
  pipelinedVector: 4,
  pipelinedTranscendental: 8,
  /** Elsewhere a result is ready in time, except where the hardware wants a few idle cycles. */
  guardedVector: 2,
  vectorToScalar: 3,
} as const;

export function fillStalls(target: AmdgpuTarget, order: Node[], limit: Pressure): void {
  for (const node of order) {
    node.waiting = node.before.length;
    node.readyAt = 0;
  }
  for (let at = 0, clock = 0; at < order.length; at++, clock++) {
    if (order[at].readyAt > clock) replaceStalled(order, at, clock, limit);
    const node = order[at];
    if (node.readyAt > clock) clock = node.readyAt;
    for (const later of node.after) later.waiting--;
    if (node.writes.length === 0) continue;
    const readyAt = clock + latencyOf(target, node);
    for (const { readers } of node.writes) {
      // A load or a store leaves its cluster only to wait for another load.
      for (const reader of readers)
        if (readyAt > reader.readyAt && (node.unit !== Unit.Alu || !reader.touchesMemory))
          reader.readyAt = readyAt;
    }
  }
}

function replaceStalled(order: Node[], at: number, clock: number, limit: Pressure): void {
  let best = at;
  for (
    let next = at + 1, end = Math.min(order.length, at + WINDOW);
    next < end && order[best].readyAt > clock;
    next++
  ) {
    const node = order[next];
    if (node.waiting === 0 && node.readyAt < order[best].readyAt && fits(node, order[at], limit)) best = next;
  }
  if (best === at) return;
  const hoist = new Hoist(order, best, limit);
  while (hoist.top > at && hoist.pass());
  hoist.settle();
}

/** A quick first look at whether a node could run just before another. */
function fits({ vectorGrowth, scalarGrowth }: Node, other: Node, limit: Pressure): boolean {
  return (
    (vectorGrowth <= 0 || other.vectorAfter + vectorGrowth <= limit.vector) &&
    (scalarGrowth <= 0 || other.scalarAfter + scalarGrowth <= limit.scalar)
  );
}

function latencyOf(target: AmdgpuTarget, { unit, instruction, writes }: Node): number {
  if (unit !== Unit.Alu) return LATENCY[unit];
  const opcode = target.describe(instruction.opcode);
  if (!opcode.is("VALU")) return 1;
  if (opcode.is("MAI") || opcode.is("WMMA")) return LATENCY.matrix;
  const { vectorResults } = target.processor.alu;
  if (vectorResults === "pipelined")
    return opcode.is("TRANS") ? LATENCY.pipelinedTranscendental : LATENCY.pipelinedVector;
  if (vectorResults === "in-time") return 1;
  if (writes.some((value) => value.scalar > 0 && value.isUsed)) return LATENCY.vectorToScalar;
  return isGuarded(opcode) ? LATENCY.guardedVector : 1;
}

function isGuarded(opcode: AmdgpuOpcode): boolean {
  return opcode.is("TRANS") || opcode.is("VOP3P") || opcode.is("SDWA");
}
