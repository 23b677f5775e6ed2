/**
 * Moves a node, and a party of those that it needs, up an order one step at a time. The notes that
 * `measure` made stay true, so each step knows exactly what it does to the pressure.
 */
import type { Node } from "./node.ts";
import type { Pressure } from "./regions.ts";

/** Outside a climb, every node's mark is `None`. */
export const Mark = { None: 0, Climbs: 1, IsNeeded: 2 } as const;

export class Climb {
  /** The place of the party's highest node. */
  top: number;
  /** The climber first, then what it needs, from the bottom up. */
  private readonly party: Node[] = [];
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

  /** The node just above the party. */
  get above(): Node {
    return this.order[this.top - 1];
  }

  get size(): number {
    return this.party.length;
  }

  /** Whether the party must stay below the node above it. */
  get needsAbove(): boolean {
    return this.above.mark === Mark.IsNeeded;
  }

  /** Takes the node above into the party. */
  takeAlong(): void {
    this.join(this.above);
    this.top--;
  }

  private join(node: Node): void {
    this.party.push(node);
    this.vectorGrowth += node.vectorGrowth;
    this.scalarGrowth += node.scalarGrowth;
    node.mark = Mark.Climbs;
    for (const earlier of node.before) earlier.mark = Mark.IsNeeded;
  }

  /** Moves past the node above, if the limit allows. A value that died in the party dies there, if that reads it too. */
  pass(): boolean {
    const node = this.above;
    let vector = 0;
    let scalar = 0;
    let isShared = false;
    for (const value of node.reads) {
      if (value.escapes || value.lastReader?.mark !== Mark.Climbs) continue;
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
    this.order[--this.top + this.party.length] = node;
    return true;
  }

  settle(): void {
    const { order, party, top } = this;
    const below = top + party.length <= this.start ? order[top + party.length] : undefined;
    let vector = below ? below.vectorAfter - below.vectorGrowth : party[0].vectorAfter;
    let scalar = below ? below.scalarAfter - below.scalarGrowth : party[0].scalarAfter;
    party.forEach((node, index) => {
      order[top + party.length - 1 - index] = node;
      node.vectorAfter = vector;
      node.scalarAfter = scalar;
      vector -= node.vectorGrowth;
      scalar -= node.scalarGrowth;
      node.mark = Mark.None;
      for (const earlier of node.before) earlier.mark = Mark.None;
    });
  }
}

/** Makes a node the last reader of the values that it shares with the party. */
function takeOverLastReads(node: Node): void {
  for (const value of node.reads) {
    if (value.escapes || value.lastReader?.mark !== Mark.Climbs) continue;
    value.lastReader.vectorGrowth += value.vector;
    value.lastReader.scalarGrowth += value.scalar;
    value.lastReader = node;
  }
}
