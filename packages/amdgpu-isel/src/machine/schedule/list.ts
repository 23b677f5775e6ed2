/**
 * A list scheduler that hides latency, and needs no more registers than its limit or its base order does.
 *
 * A clock runs from the top down. Each step takes the first of these that can start at once and that `Headroom` allows:
 *
 * 1. an MFMA, so that the matrix unit never idles and the rest falls into its shadow;
 * 2. a load from vector memory, or what it needs; then likewise for LDS and scalar memory;
 * 3. the next node of the base order;
 * 4. a later one.
 */
import { Unit, UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { Heap } from "@wavesmith/mir-core/internal";
import { Clock } from "./clock.ts";
import { Headroom } from "./headroom.ts";
import type { Limit } from "./limits.ts";
import { LoadQueue } from "./load-queue.ts";
import { Bank, type Node } from "./node.ts";
import type { Region } from "./regions.ts";

/** How many places a node may run ahead of its own. This also bounds the time that a step takes. */
const REACH = { vectorMemory: 600, otherMemory: 80, arithmetic: 300 } as const;
/** How many ready nodes are tried, to fill one stall. */
const FILLERS_TRIED = 6;
/** An address needs a few SGPRs for carries and conditions. Even a spill of those costs less than a wait for vector memory. */
const SGPRS_FOR_ADDRESSES = 4 * UNITS_PER_DWORD;

export interface Schedule {
  readonly order: readonly Node[];
  /** In cycles. */
  readonly stalls: number;
  /** Whether the limit on VGPRs held a load back. */
  readonly isLimited: boolean;
}

export function listSchedule(
  target: AmdgpuTarget,
  base: readonly Node[],
  region: Region,
  limit: Limit,
): Schedule {
  base.forEach((node, place) => {
    node.startOver(place);
  });
  return new ListScheduler(target, base, region, limit).run();
}

class ListScheduler {
  private readonly clock: Clock;
  private readonly headroom: Headroom;
  private readonly farLoads: LoadQueue;
  private readonly nearLoads: LoadQueue;
  /** The nodes whose predecessors are placed, by the time when their inputs are ready. From then on, they are below. */
  private readonly pending = new Heap(isReadySooner);
  private readonly products = new Heap(isEarlier);
  private readonly fillers = new Heap(isEarlier);
  private readonly scalarsForAddresses: number;
  private isLimited = false;

  constructor(
    target: AmdgpuTarget,
    private readonly base: readonly Node[],
    region: Region,
    private readonly limit: Limit,
  ) {
    this.clock = new Clock(target);
    this.headroom = new Headroom(base, region);
    this.farLoads = new LoadQueue(base, isFarLoad, REACH.vectorMemory);
    this.nearLoads = new LoadQueue(base, isNearLoad, REACH.otherMemory);
    this.scalarsForAddresses = Math.max(limit.scalar, region.peak.scalar) + SGPRS_FOR_ADDRESSES;
  }

  run(): Schedule {
    const { base, clock, headroom, pending } = this;
    const order: Node[] = [];
    for (const node of base) if (node.waiting === 0) this.offer(node);
    while (order.length < base.length) {
      let next = pending.peek();
      for (; next && next.readyAt <= clock.now; next = pending.peek()) {
        pending.pop();
        this.offer(next);
      }
      const node = this.choose();
      if (!node) {
        clock.waitUntil(Math.min(clock.startOf(base[headroom.front]), next?.readyAt ?? Infinity));
        continue;
      }
      order.push(node);
      headroom.place(node);
      clock.issue(node);
      for (const later of node.after) {
        if (--later.waiting > 0) continue;
        if (later.readyAt <= clock.now) this.offer(later);
        else pending.push(later);
      }
    }
    return { order, stalls: clock.stalls, isLimited: this.isLimited };
  }

  private offer(node: Node): void {
    this.farLoads.offer(node);
    this.nearLoads.offer(node);
    if (node.cost.unit === Unit.Matrix) this.products.push(node);
    else if (!node.isLoad) this.fillers.push(node);
  }

  private choose(): Node | undefined {
    const next = this.base[this.headroom.front];
    return (
      this.firstOf(this.products, 1) ??
      this.towardsAnyLoad() ??
      (this.canStart(next) ? next : this.firstOf(this.fillers, FILLERS_TRIED))
    );
  }

  /** A wait for one scalar load is a wait for all, so they go before the arithmetic that could hide them. */
  private towardsAnyLoad(): Node | undefined {
    const far = this.towardsLoad(this.farLoads);
    if (!far) return this.towardsLoad(this.nearLoads);
    const isScalarNext =
      !far.isLoad && this.nearLoads.next(this.headroom.front)?.cost.unit === Unit.ScalarMemory;
    return (isScalarNext ? this.towardsLoad(this.nearLoads) : undefined) ?? far;
  }

  private towardsLoad(queue: LoadQueue): Node | undefined {
    const node = queue.next(this.headroom.front);
    if (!node || !this.canStart(node)) return undefined;
    const isFarAddress = queue === this.farLoads && node.cost.unit === Unit.Vector;
    const scalar = isFarAddress ? this.scalarsForAddresses : this.limit.scalar;
    if (this.fitsVectors(node, this.limit.vector - queue.reservedBefore(node)))
      return this.fitsScalars(node, scalar) ? node : undefined;
    this.isLimited = true;
    return undefined;
  }

  /** The earliest of a heap's first few nodes that can run now. */
  private firstOf(heap: Heap<Node>, tries: number): Node | undefined {
    if (!heap.peek()) return undefined;
    const { limit } = this;
    const passed: Node[] = [];
    let found: Node | undefined;
    const last = this.headroom.front + REACH.arithmetic;
    for (let node = heap.peek(); node && node.place <= last; node = heap.peek()) {
      if (!node.isPlaced) {
        if (
          this.canStart(node) &&
          this.fitsVectors(node, limit.vectorForArithmetic) &&
          this.fitsScalars(node, limit.scalar)
        )
          found = node;
        if (found || passed.length + 1 === tries) break;
        passed.push(node);
      }
      heap.pop();
    }
    for (const node of passed) heap.push(node);
    return found;
  }

  private canStart(node: Node): boolean {
    return this.clock.startOf(node) === this.clock.now;
  }

  private fitsVectors(node: Node, vector: number): boolean {
    const { headroom, limit } = this;
    return (
      node.place === headroom.front ||
      (headroom.allows(node, Bank.Vector, vector) &&
        headroom.allows(node, Bank.Accumulator, limit.accumulator))
    );
  }

  private fitsScalars(node: Node, scalar: number): boolean {
    return node.place === this.headroom.front || this.headroom.allows(node, Bank.Scalar, scalar);
  }
}

function isEarlier(a: Node, b: Node): boolean {
  return a.place < b.place;
}

function isReadySooner(a: Node, b: Node): boolean {
  return a.readyAt < b.readyAt;
}

function isFarLoad({ isLoad, cost }: Node): boolean {
  return isLoad && cost.unit === Unit.VectorMemory;
}

function isNearLoad({ isLoad, cost }: Node): boolean {
  return isLoad && cost.unit !== Unit.VectorMemory;
}
