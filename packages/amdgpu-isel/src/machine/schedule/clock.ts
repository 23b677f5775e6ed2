/** The time of one wave as it issues a region's nodes, by the costs of `costOf`. */
import { cachesOf, Scope, Unit, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { Bank, type Node } from "./node.ts";

/**
 * The model's latencies of memory are those of a hit without a conflict. A schedule that only just covers them would
 * wait at every miss, so it plans for this many times as long.
 */
const MEMORY_MARGIN = 2;

/** The idle slots that some CPUs want before a result is read, beyond its latency. */
const GUARD_SLOTS = { matrix: 3, vectorToScalar: 2, other: 1 } as const;

export class Clock {
  now = 0;
  /** The cycles that went into issuing. */
  private issued = 0;
  /** By unit: when it takes another instruction. */
  private readonly freeAt = new Array<number>(Object.keys(Unit).length).fill(0);
  /** When all loads so far are back. */
  private loadedAt = 0;
  /** When those are back that a fence waits for. */
  private fencedAt = 0;
  /** The furthest memory that a fence within a work-group waits for. */
  private readonly fencedUnit: Unit;

  constructor(private readonly target: AmdgpuTarget) {
    const waitsForAll = target.processor.code && cachesOf(target).releaseScope <= Scope.WorkGroup;
    this.fencedUnit = waitsForAll ? Unit.VectorMemory : Unit.Lds;
  }

  /** The cycles in which the wave issued nothing, with those until its last load is back. */
  get stalls(): number {
    return Math.max(this.now, this.loadedAt) - this.issued;
  }

  /** When a node whose inputs are all placed could start. An access to memory queues for its unit. */
  startOf({ cost: { unit }, readyAt, instruction }: Node): number {
    const start = Math.max(this.now, readyAt, instruction.opcode === "ATOMIC_FENCE" ? this.fencedAt : 0);
    if (unit < Unit.Vector || unit > Unit.Matrix) return start;
    return Math.max(start, this.freeAt[unit], this.freeAt[Unit.Vector]);
  }

  /** Waits until this time, or until a unit for arithmetic comes free, if that is sooner. */
  waitUntil(time: number): void {
    let next = time;
    for (let unit: number = Unit.Vector; unit <= Unit.Matrix; unit++)
      if (this.freeAt[unit] > this.now) next = Math.min(next, this.freeAt[unit]);
    this.now = next;
  }

  /** Issues a node, and tells the readers of its results when those are ready. */
  issue(node: Node): void {
    const { unit, issue, busy, latency } = node.cost;
    const start = this.startOf(node);
    const taken = Math.max(start, this.freeAt[unit]);
    this.freeAt[unit] = taken + busy;
    this.now = start + issue;
    this.issued += issue;
    if (node.writes.length === 0) return;
    const readyAt = taken + (node.isLoad ? MEMORY_MARGIN * latency : latency);
    if (node.isLoad) this.loadedAt = Math.max(this.loadedAt, readyAt);
    if (node.isLoad && unit <= this.fencedUnit) this.fencedAt = Math.max(this.fencedAt, readyAt);
    const guardedAt = readyAt + this.guardSlots(node) * this.target.processor.timing.issue;
    for (const { readers } of node.writes) {
      for (const reader of readers) {
        // A sum goes from one MFMA to the next at once.
        const isChained = unit === Unit.Matrix && reader.cost.unit === unit;
        reader.readyAt = Math.max(reader.readyAt, isChained ? readyAt : guardedAt);
      }
    }
  }

  private guardSlots({ cost: { unit }, instruction, writes }: Node): number {
    if (unit === Unit.Matrix) return GUARD_SLOTS.matrix;
    if (unit !== Unit.Vector || this.target.processor.alu.vectorResults !== "guarded") return 0;
    if (writes.some((value) => value.bank === Bank.Scalar && value.isUsed)) return GUARD_SLOTS.vectorToScalar;
    const opcode = this.target.describe(instruction.opcode);
    return opcode.is("TRANS") || opcode.is("VOP3P") || opcode.is("SDWA") ? GUARD_SLOTS.other : 0;
  }
}
