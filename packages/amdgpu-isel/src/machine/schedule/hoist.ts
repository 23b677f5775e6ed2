/**
 * Hoists an instruction with the instructions that it depends on, its dependency group, past one other at
 * a time. What `measure` recorded on the nodes stays true, so the effect of each move on the pressure is exact.
 */
import type { Node } from "./node.ts";
import type { Pressure } from "./regions.ts";

/** Outside a hoist, every node's mark is `None`. */
export const Mark = { None: 0, IsHoisted: 1, IsNeeded: 2 } as const;

export class Hoist {
  /** The place of the group's highest node. */
  top: number;
  /** The hoisted instruction first, then those that it depends on, from the bottom up. */
  private readonly group: Node[] = [];
  private vectorGrowth = 0;
  private scalarGrowth = 0;

  constructor(
    private readonly order: Node[],
    private readonly start: number,
    private readonly limit: Pressure,
  ) {
    this.top = start;
    this.join(order[start]);
  }

  /** The node just above the group. */
  get above(): Node {
    return this.order[this.top - 1];
  }

  get size(): number {
    return this.group.length;
  }

  /** Whether the group must stay below the node above it. */
  get needsAbove(): boolean {
    return this.above.mark === Mark.IsNeeded;
  }

  /** Takes the node above into the group. */
  takeAlong(): void {
    this.join(this.above);
    this.top--;
  }

  private join(node: Node): void {
    this.group.push(node);
    this.vectorGrowth += node.vectorGrowth;
    this.scalarGrowth += node.scalarGrowth;
    node.mark = Mark.IsHoisted;
    for (const earlier of node.before) earlier.mark = Mark.IsNeeded;
  }

  /** Moves past the node above, if the limit allows. A value that died in the group dies there, if that reads it too. */
  pass(): boolean {
    const node = this.above;
    let vector = 0;
    let scalar = 0;
    let isShared = false;
    for (const value of node.reads) {
      if (value.escapes || value.lastReader?.mark !== Mark.IsHoisted) continue;
      isShared = true;
      vector += value.vector;
      scalar += value.scalar;
    }
    const vectorGrowth = this.vectorGrowth + vector;
    const scalarGrowth = this.scalarGrowth + scalar;
    if (vectorGrowth > 0 && node.vectorAfter - node.vectorGrowth + vectorGrowth > this.limit.vector)
      return false;
    if (scalarGrowth > 0 && node.scalarAfter - node.scalarGrowth + scalarGrowth > this.limit.scalar)
      return false;
    if (isShared) takeOverLastReads(node);
    node.vectorAfter += this.vectorGrowth;
    node.scalarAfter += this.scalarGrowth;
    node.vectorGrowth -= vector;
    node.scalarGrowth -= scalar;
    this.vectorGrowth = vectorGrowth;
    this.scalarGrowth = scalarGrowth;
    this.order[--this.top + this.group.length] = node;
    return true;
  }

  settle(): void {
    const { order, group, top } = this;
    const below = top + group.length <= this.start ? order[top + group.length] : undefined;
    let vector = below ? below.vectorAfter - below.vectorGrowth : group[0].vectorAfter;
    let scalar = below ? below.scalarAfter - below.scalarGrowth : group[0].scalarAfter;
    group.forEach((node, index) => {
      order[top + group.length - 1 - index] = node;
      node.vectorAfter = vector;
      node.scalarAfter = scalar;
      vector -= node.vectorGrowth;
      scalar -= node.scalarGrowth;
      node.mark = Mark.None;
      for (const earlier of node.before) earlier.mark = Mark.None;
    });
  }
}

/** Makes a node the last reader of the values that it shares with the group. */
function takeOverLastReads(node: Node): void {
  for (const value of node.reads) {
    if (value.escapes || value.lastReader?.mark !== Mark.IsHoisted) continue;
    value.lastReader.vectorGrowth += value.vector;
    value.lastReader.scalarGrowth += value.scalar;
    value.lastReader = node;
  }
}
