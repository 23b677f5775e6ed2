/**
 * Issues loads early, as far as the registers allow.
 *
 * Each load in turn is hoisted with the arithmetic for its address. It stops under the last load of its
 * kind, which makes clusters, or where the pressure would pass the limit, or once it is far enough ahead.
 */
import { Hoist, Mark } from "./hoist.ts";
import { Unit, type Node } from "./node.ts";
import type { Pressure } from "./regions.ts";

/** How many instructions a load may be hoisted past, by its unit. */
const REACH: Readonly<Record<Unit, number>> = {
  [Unit.Alu]: 0,
  [Unit.ScalarMemory]: 100,
  [Unit.Lds]: 64,
  [Unit.VectorMemory]: 250,
};
/** The most instructions that are hoisted together. */
const LARGEST_GROUP = 24;

export function hoistLoads(order: Node[], limit: Pressure): void {
  for (const node of order) node.mark = Mark.None;
  /** Loads whose address waits for another load. Those that need not wait pass them. */
  const dependent = new Set<Node>();
  for (let at = 1; at < order.length; at++) {
    const load = order[at];
    if (load.unit === Unit.Alu) continue;
    const hoist = new Hoist(order, at, limit);
    for (const highest = Math.max(at - REACH[load.unit], 0); hoist.top > highest;) {
      const { above } = hoist;
      if (hoist.needsAbove) {
        if (above.unit >= load.unit || dependent.has(above)) dependent.add(load);
        if (above.unit !== Unit.Alu || above.touchesMemory || hoist.size === LARGEST_GROUP) break;
        hoist.takeAlong();
      } else if ((above.unit === load.unit && !dependent.has(above)) || !hoist.pass()) break;
    }
    hoist.settle();
  }
}
