/**
 * Issues loads early, as far as the registers allow.
 *
 * Each load in turn climbs past the instructions above it, and takes the arithmetic for its address
 * along. It stops under the last load of its kind, which makes clusters, or where the pressure would
 * pass the limit, or once it is far enough ahead.
 */
import { Climb, Mark } from "./climb.ts";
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

export function hoistLoads(order: Node[], limit: Pressure): void {
  for (const node of order) node.mark = Mark.None;
  /** Loads whose address waits for another load. Those that need not wait pass them. */
  const dependent = new Set<Node>();
  for (let at = 1; at < order.length; at++) {
    const load = order[at];
    if (load.unit === Unit.Alu) continue;
    const climb = new Climb(order, at, limit);
    for (const highest = Math.max(at - REACH[load.unit], 0); climb.top > highest;) {
      const { above } = climb;
      if (climb.needsAbove) {
        if (above.unit >= load.unit || dependent.has(above)) dependent.add(load);
        if (above.unit !== Unit.Alu || above.touchesMemory || climb.size === LARGEST_PARTY) break;
        climb.takeAlong();
      } else if ((above.unit === load.unit && !dependent.has(above)) || !climb.pass()) break;
    }
    climb.settle();
  }
}
