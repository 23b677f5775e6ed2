/**
 * The loads of one kind that are yet to be issued, and the ready nodes that they need.
 *
 * A node's goal is the earliest of these loads that depends on it, or the node itself. Taking nodes by their goals
 * issues the loads in the base order, each just after the arithmetic for its address.
 */
import { Heap } from "@wavesmith/mir-core/internal";
import type { Node } from "./node.ts";

const NO_GOAL = 1 << 30;

export class LoadQueue {
  private readonly loads: Node[];
  /** The first of the loads that may not be placed yet. */
  private oldest = 0;
  /** By place. */
  private readonly goals: Int32Array;
  /** By place: the most of these loads on one path to it. */
  private readonly depths: Int32Array;
  private readonly ready = new Heap<Node>(
    (a, b) => (this.goals[a.place] - this.goals[b.place] || a.place - b.place) < 0,
  );

  constructor(
    base: readonly Node[],
    isMember: (node: Node) => boolean,
    /** How many places a load may be ahead of its own. */
    private readonly reach: number,
  ) {
    this.loads = base.filter(isMember);
    const length = (this.loads.at(-1)?.place ?? -1) + 1;
    const goals = (this.goals = new Int32Array(length).fill(NO_GOAL));
    const depths = (this.depths = new Int32Array(length));
    for (const { place } of this.loads) goals[place] = place;
    for (let at = length - 1; at >= 0; at--) {
      if (goals[at] === NO_GOAL) continue;
      for (const { place } of base[at].before) goals[place] = Math.min(goals[place], goals[at]);
    }
    for (let at = 0; at < length; at++) {
      if (goals[at] === NO_GOAL) continue;
      for (const { writer } of base[at].reads)
        if (writer) depths[at] = Math.max(depths[at], depths[writer.place]);
      if (goals[at] === at) depths[at]++;
    }
  }

  /** Takes note of a node whose inputs are ready. */
  offer(node: Node): void {
    const { place } = node;
    if (place < this.goals.length && this.goals[place] !== NO_GOAL) this.ready.push(node);
  }

  /** The ready node with the earliest goal, if that is within reach of this place. */
  next(front: number): Node | undefined {
    const { ready } = this;
    while (ready.peek()?.isPlaced) ready.pop();
    const node = ready.peek();
    return node && this.goals[node.place] - front <= this.reach ? node : undefined;
  }

  /** The units of VGPRs that a node must leave for the loads that its goal would pass, and that are needed sooner. */
  reservedBefore(node: Node): number {
    const { loads, depths } = this;
    const goal = this.goals[node.place];
    while (loads[this.oldest].isPlaced) this.oldest++;
    let units = 0;
    for (let at = this.oldest; loads[at].place < goal; at++) {
      const { isPlaced, place, writes } = loads[at];
      if (!isPlaced && depths[place] <= depths[goal]) for (const value of writes) units += value.vector;
    }
    return units;
  }
}
