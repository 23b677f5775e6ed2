/**
 * Orders a region from the top, by a clock.
 *
 * Of the nodes whose predecessors are placed, the one that can start first goes next, and of several the most urgent.
 * Those whose inputs are ready wait in a heap for each unit, and the others in one by time, so a step takes log n.
 */
import { Unit } from "@wavesmith/amdgpu-machine";
import { Heap } from "@wavesmith/mir-core/internal";
import type { Clock } from "./clock.ts";
import type { Node } from "./graph.ts";
import { UNIT_COUNT } from "./roles.ts";

/** Issues nodes on a clock, with the wait states that their hazards ask for. */
export class Issuer {
  private states = 0;

  constructor(readonly clock: Clock) {}

  issue(node: Node, ready = this.clock.readyTime(node.footprint, node.role)): void {
    const missing = this.missingStates(node);
    if (missing > 0) this.clock.idle(missing * node.role.issue);
    this.clock.issue(node.footprint, node.role, ready);
    node.statesAfter = this.states += missing + (node.role.unit === Unit.None ? 0 : 1);
  }

  /** When the wave could issue a node whose inputs are ready. */
  startTime(node: Node): number {
    const start = this.clock.startTime(node.role);
    return node.hazards ? Math.max(start, this.afterStates(node)) : start;
  }

  /** When the wait states that a node needs would have passed. */
  afterStates(node: Node): number {
    return this.clock.now + this.missingStates(node) * node.role.issue;
  }

  private missingStates({ hazards }: Node): number {
    let missing = 0;
    for (let edge = hazards; edge; edge = edge.next)
      missing = Math.max(missing, edge.node.statesAfter + edge.delay - this.states);
    return missing;
  }
}

/** Makes a node at least so urgent, and urgent enough for its result and its successors. */
function prioritize(node: Node, least: number): void {
  let priority = node.facts.opcode.defCount > 0 ? Math.max(least, node.role.latency) : least;
  for (let edge = node.after; edge; edge = edge.next)
    priority = Math.max(priority, edge.delay + edge.node.priority);
  node.priority = priority;
}

/** The most urgent node is the one with the longest path to the region's end. */
export function prioritizeByHeight(nodes: readonly Node[]): void {
  for (let index = nodes.length - 1; index >= 0; index--) prioritize(nodes[index], 0);
}

/** The most urgent node is the one that the given order needs first, if each result is to be there in time. */
export function prioritizeByNeed(nodes: readonly Node[]): void {
  let rest = 0;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { role } = nodes[index];
    prioritize(nodes[index], (rest += role.isAccess ? role.issue : role.busy));
  }
}

function isMoreUrgent(a: Node, b: Node): boolean {
  return a.priority > b.priority || (a.priority === b.priority && a.index < b.index);
}

/** Among nodes that can start together: a clause goes on, and work for a unit of its own comes before the rest. */
function rank({ role }: Node, last: Node | undefined): number {
  if (role.unit === Unit.None) return 4;
  if (role.isAccess && role.unit !== Unit.Lds && role.unit === last?.role.unit) return 3;
  return role.unit === Unit.Matrix ? 2 : role.isAccess ? 1 : 0;
}

function isReadySooner(a: Node, b: Node): boolean {
  return a.readyAt < b.readyAt;
}

/** Its heaps are empty between regions. */
export class ListScheduler {
  private readonly pending = new Heap<Node>(isReadySooner);
  private readonly ready = Array.from({ length: UNIT_COUNT }, () => new Heap<Node>(isMoreUrgent));
  /** A bit for each unit that has a node ready. */
  private readyUnits = 0;
  private readonly issuer: Issuer;

  constructor(clock: Clock) {
    this.issuer = new Issuer(clock);
  }

  schedule(nodes: readonly Node[]): Node[] {
    const { issuer, ready } = this;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      if ((node.waiting = node.predecessors) === 0) this.release(node);
    }
    const order: Node[] = [];
    for (let node = this.choose(undefined); node; node = this.choose(node)) {
      const { unit, isFence } = node.role;
      ready[unit].pop();
      if (!ready[unit].peek()) this.readyUnits &= ~(1 << unit);
      issuer.issue(node, isFence ? undefined : node.readyAt);
      order.push(node);
      for (let edge = node.after; edge; edge = edge.next)
        if (--edge.node.waiting === 0) this.release(edge.node);
    }
    return order;
  }

  private release(node: Node): void {
    const { clock } = this.issuer;
    node.readyAt = Math.max(clock.readyTime(node.footprint, node.role), this.issuer.afterStates(node));
    if (node.readyAt <= clock.now) this.makeReady(node);
    else this.pending.push(node);
  }

  private makeReady(node: Node): void {
    this.ready[node.role.unit].push(node);
    this.readyUnits |= 1 << node.role.unit;
  }

  /** `undefined` once all are placed. */
  private choose(last: Node | undefined): Node | undefined {
    const { issuer, pending } = this;
    // Nothing starts before this, so all that is ready by then has a chance.
    let earliest = issuer.clock.now;
    for (;;) {
      let next = pending.peek();
      for (; next && next.readyAt <= earliest; next = pending.peek()) {
        pending.pop();
        this.makeReady(next);
      }
      let best: Node | undefined;
      let bestStart = Infinity;
      for (let units = this.readyUnits, unit = 0; units !== 0; units >>= 1, unit++) {
        const node = units & 1 ? this.ready[unit].peek() : undefined;
        if (!node) continue;
        const start = Math.max(node.readyAt, issuer.startTime(node));
        if (start > bestStart) continue;
        const lead = best && start === bestStart ? rank(node, last) - rank(best, last) : 1;
        if (lead < 0 || (lead === 0 && best && isMoreUrgent(best, node))) continue;
        best = node;
        bestStart = start;
      }
      if (!next || next.readyAt > bestStart) return best;
      earliest = next.readyAt;
    }
  }
}
