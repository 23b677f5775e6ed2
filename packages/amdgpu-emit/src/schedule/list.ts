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

  issue(node: Node, ready = this.clock.readyTime(node.instruction, node.role)): void {
    const missing = this.missingStates(node);
    this.clock.idle(missing * node.role.issue);
    this.clock.issue(node.instruction, node.role, ready);
    node.statesAfter = this.states += missing + (node.role.unit === Unit.None ? 0 : 1);
  }

  /** When the wave could issue a node whose inputs are ready. */
  startTime(node: Node): number {
    return Math.max(
      this.clock.startTime(node.role),
      this.clock.now + this.missingStates(node) * node.role.issue,
    );
  }

  missingStates({ hazards }: Node): number {
    if (!hazards) return 0;
    let missing = 0;
    for (const { earlier, states } of hazards)
      missing = Math.max(missing, earlier.statesAfter + states - this.states);
    return missing;
  }
}

/** The most urgent node is the one with the longest path to the region's end. */
export function prioritizeByHeight(nodes: readonly Node[]): void {
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const { after, delays } = node;
    let height = node.facts.opcode.defCount > 0 ? node.role.latency : 0;
    for (let at = 0; at < after.length; at++) height = Math.max(height, delays[at] + after[at].priority);
    node.priority = height;
  }
}

/** The most urgent node is the one that the given order needs first, if each result is to be there in time. */
export function prioritizeByNeed(nodes: readonly Node[]): void {
  let rest = 0;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const { after, delays, role } = node;
    let need = (rest += role.isAccess ? role.issue : role.busy);
    if (node.facts.opcode.defCount > 0) need = Math.max(need, role.latency);
    for (let at = 0; at < after.length; at++) need = Math.max(need, delays[at] + after[at].priority);
    node.priority = need;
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

export function listSchedule(nodes: readonly Node[], clock: Clock): Node[] {
  const issuer = new Issuer(clock);
  const pending = new Heap<Node>((a, b) => a.readyAt < b.readyAt);
  const ready = Array.from({ length: UNIT_COUNT }, () => new Heap<Node>(isMoreUrgent));
  const release = (node: Node): void => {
    const afterStates = clock.now + issuer.missingStates(node) * node.role.issue;
    node.readyAt = Math.max(clock.readyTime(node.instruction, node.role), afterStates);
    (node.readyAt <= clock.now ? ready[node.role.unit] : pending).push(node);
  };
  for (const node of nodes) if ((node.waiting = node.predecessors) === 0) release(node);

  const order: Node[] = [];
  let last: Node | undefined;
  while (order.length < nodes.length) {
    let best: Node | undefined;
    let bestStart = Infinity;
    for (let unit = 0; unit < UNIT_COUNT; unit++) {
      const node = ready[unit].peek();
      if (!node) continue;
      const start = Math.max(node.readyAt, issuer.startTime(node));
      if (start > bestStart) continue;
      const lead = best && start === bestStart ? rank(node, last) - rank(best, last) : 1;
      if (lead < 0 || (lead === 0 && best && isMoreUrgent(best, node))) continue;
      best = node;
      bestStart = start;
    }
    const next = pending.peek();
    if (next && next.readyAt <= bestStart) {
      pending.pop();
      ready[next.role.unit].push(next);
    } else if (best) {
      ready[best.role.unit].pop();
      issuer.issue(best, best.role.isFence ? undefined : best.readyAt);
      order.push((last = best));
      for (const successor of best.after) if (--successor.waiting === 0) release(successor);
    }
  }
  return order;
}
