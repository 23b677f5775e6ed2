/**
 * Issues loads early, as far as the registers allow.
 *
 * Each load in turn climbs past the instructions above it, and takes the arithmetic for its address
 * along. It stops under the last load of its kind, which makes clusters, or where the pressure would
 * pass the limit, or once it is far enough ahead. The notes that `measure` made are kept true throughout.
 */
import { Unit, type Node } from "./node.ts";
import type { Pressure } from "./regions.ts";

/** How many instructions a load may climb past, by its unit. */
const REACH: Readonly<Record<Unit, number>> = {
  [Unit.Alu]: 0,
  [Unit.ScalarMemory]: 100,
  [Unit.Lds]: 64,
  [Unit.VectorMemory]: 250,
};
/** The most instructions that climb together. */
const LARGEST_PARTY = 24;

const Mark = { None: 0, Climbs: 1, IsNeeded: 2 } as const;

export function hoistLoads(order: Node[], limit: Pressure): void {
  for (const node of order) node.mark = Mark.None;
  /** Loads whose address waits for another load. Those that need not wait pass them. */
  const dependent = new Set<Node>();
  for (let at = 1; at < order.length; at++)
    if (order[at].unit !== Unit.Alu) new Climb(order, at, limit, dependent).run();
}

class Climb {
  /** The load first, then what it needs, from the bottom up. */
  private readonly party: Node[] = [];
  private vectorGrowth = 0;
  private scalarGrowth = 0;

  constructor(
    private readonly order: Node[],
    private readonly start: number,
    private readonly limit: Pressure,
    private readonly dependent: Set<Node>,
  ) {}

  run(): void {
    const { order, party } = this;
    const load = order[this.start];
    this.join(load);
    let top = this.start;
    for (const highest = Math.max(this.start - REACH[load.unit], 0); top > highest; top--) {
      const above = order[top - 1];
      if (above.mark === Mark.IsNeeded) {
        if (above.unit >= load.unit || this.dependent.has(above)) this.dependent.add(load);
        if (above.unit !== Unit.Alu || above.touchesMemory || party.length === LARGEST_PARTY) break;
        this.join(above);
      } else if ((above.unit === load.unit && !this.dependent.has(above)) || !this.pass(above)) break;
      else order[top - 1 + party.length] = above;
    }
    this.settle(top);
  }

  private join(node: Node): void {
    this.party.push(node);
    this.vectorGrowth += node.vectorGrowth;
    this.scalarGrowth += node.scalarGrowth;
    node.mark = Mark.Climbs;
    for (const earlier of node.before) earlier.mark = Mark.IsNeeded;
  }

  /** A value that died in the party now dies at the instruction that is passed, if that reads it too. */
  private pass(node: Node): boolean {
    let vector = 0;
    let scalar = 0;
    for (const value of node.reads) {
      if (value.escapes || value.lastReader?.mark !== Mark.Climbs) continue;
      vector += value.vector;
      scalar += value.scalar;
    }
    const vectorGrowth = this.vectorGrowth + vector;
    const scalarGrowth = this.scalarGrowth + scalar;
    if (vectorGrowth > 0 && node.vectorAfter - node.vectorGrowth + vectorGrowth > this.limit.vector)
      return false;
    if (scalarGrowth > 0 && node.scalarAfter - node.scalarGrowth + scalarGrowth > this.limit.scalar)
      return false;
    for (const value of node.reads) {
      if (value.escapes || value.lastReader?.mark !== Mark.Climbs) continue;
      value.lastReader.vectorGrowth += value.vector;
      value.lastReader.scalarGrowth += value.scalar;
      value.lastReader = node;
    }
    node.vectorAfter += this.vectorGrowth;
    node.scalarAfter += this.scalarGrowth;
    node.vectorGrowth -= vector;
    node.scalarGrowth -= scalar;
    this.vectorGrowth = vectorGrowth;
    this.scalarGrowth = scalarGrowth;
    return true;
  }

  private settle(top: number): void {
    const { order, party } = this;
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
