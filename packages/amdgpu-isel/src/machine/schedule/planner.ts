/** Finds the base orders of each region once, and schedules the region from them for any limit. */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { GraphBuilder } from "./graph.ts";
import type { Limit } from "./limits.ts";
import { listSchedule } from "./list.ts";
import type { Node, Pressure } from "./node.ts";
import { LEANER_ORDERS, measure } from "./orders.ts";
import type { Region } from "./regions.ts";
import { SpillModel } from "./spills.ts";

/** A spilled VGPR costs about this many spilled SGPRs. */
const VECTOR_WEIGHT = 4;
/** Graphs take much memory, so only this many nodes are kept for later use. */
const MOST_NODES_KEPT = 20_000;

/** An order of a region's instructions, as their places in the block. */
type Places = Readonly<Int32Array>;

interface BaseOrder {
  /** `undefined` for the given order. */
  readonly places: Places | undefined;
  readonly peak: Pressure;
}

export interface Plan {
  readonly region: Region;
  readonly places: Places;
  /** In cycles, each time that it runs. */
  readonly stalls: number;
  /** Whether more VGPRs might make it faster. */
  readonly isLimited: boolean;
}

/** What is known of a region's orders so far. */
interface Bases {
  readonly all: BaseOrder[];
  /** How many of `LEANER_ORDERS` have been tried. */
  tried: number;
  leastSpilling?: BaseOrder;
}

export class Planner {
  private readonly target: AmdgpuTarget;
  private readonly kept = new Map<Region, Node[]>();
  private nodesKept = 0;
  /** The last graph that was built, which is kept whatever its size. */
  private latest: { readonly region: Region; readonly nodes: Node[] } | undefined;
  private readonly bases = new Map<Region, Bases>();

  constructor(
    fn: AmdgpuFunction,
    private readonly graphs: GraphBuilder,
  ) {
    this.target = amdgpu(fn);
  }

  /** The units of VGPRs that a region needs, if it tries to keep to a limit. */
  need(region: Region, limit: Limit): number {
    return this.nearest(region, limit, 1)[0].peak.vector;
  }

  /** The best schedule from up to so many base orders. */
  plan(region: Region, limit: Limit, tries: number): Plan {
    const nearest = this.nearest(region, limit, tries);
    const spills = limit.isBudget && nearest[0].peak.vector > limit.capacity;
    const nodes = this.nodesOf(region);
    const plans = (spills ? [this.leastSpilling(region, limit)] : nearest).map((base): Plan => {
      const { order, stalls, isLimited } = listSchedule(
        this.target,
        arranged(nodes, region, base),
        region,
        limit,
      );
      return { region, places: placesOf(order), stalls, isLimited };
    });
    const best = plans.reduce((a, b) => (b.stalls < a.stalls ? b : a));
    if (best.isLimited) this.keep(region, nodes);
    return best;
  }

  /** Up to so many orders that keep to the limit as well as the region's end does, or else that come nearest. */
  private nearest(region: Region, limit: Limit, count: number): BaseOrder[] {
    const floor = excess(region.atEnd, limit);
    if (count === 1 && !region.hasHints && excess(region.peak, limit) <= floor)
      return [{ places: undefined, peak: region.peak }];
    const { all } = this.basesOf(
      region,
      (found) => found.filter(({ peak }) => excess(peak, limit) <= floor).length >= count,
    );
    const least = Math.min(...all.map(({ peak }) => excess(peak, limit)));
    return all.filter(({ peak }) => excess(peak, limit) === least).slice(0, count);
  }

  private leastSpilling(region: Region, limit: Limit): BaseOrder {
    const bases = this.basesOf(region, () => false);
    if (bases.leastSpilling) return bases.leastSpilling;
    const nodes = this.nodesOf(region);
    const model = new SpillModel(nodes, region);
    let best = { base: bases.all[0], cost: Infinity };
    for (const base of bases.all.toSorted((a, b) => a.peak.vector - b.peak.vector)) {
      const scalars = Math.max(base.peak.scalar - limit.scalar, 0);
      const cost =
        VECTOR_WEIGHT *
          model.traffic(base.places ?? placesOf(nodes), limit.vector, best.cost / VECTOR_WEIGHT) +
        scalars;
      if (cost < best.cost) best = { base, cost };
    }
    return (bases.leastSpilling = best.base);
  }

  /** Tries more orders, until those found are enough. */
  private basesOf(region: Region, areEnough: (found: readonly BaseOrder[]) => boolean): Bases {
    let bases = this.bases.get(region);
    if (!bases) {
      const peak = region.hasHints ? measure(this.nodesOf(region), region.atEnd) : region.peak;
      this.bases.set(region, (bases = { all: [{ places: undefined, peak }], tried: 0 }));
    }
    while (bases.tried < LEANER_ORDERS.length && !areEnough(bases.all)) {
      const nodes = this.nodesOf(region);
      this.keep(region, nodes);
      const order = LEANER_ORDERS[bases.tried++](nodes);
      if (order) bases.all.push({ places: placesOf(order), peak: measure(order, region.atEnd) });
    }
    return bases;
  }

  private nodesOf(region: Region): Node[] {
    if (this.latest?.region !== region)
      this.latest = { region, nodes: this.kept.get(region) ?? this.graphs.build(region) };
    return this.latest.nodes;
  }

  private keep(region: Region, nodes: Node[]): void {
    if (this.kept.has(region) || this.nodesKept + nodes.length > MOST_NODES_KEPT) return;
    this.kept.set(region, nodes);
    this.nodesKept += nodes.length;
  }
}

function excess({ vector, scalar }: Pressure, limit: Pressure): number {
  return VECTOR_WEIGHT * Math.max(vector - limit.vector, 0) + Math.max(scalar - limit.scalar, 0);
}

function placesOf(order: readonly Node[]): Places {
  const places = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) places[at] = order[at].index;
  return places;
}

function arranged(
  nodes: readonly Node[],
  { start, end, hasHints }: Region,
  { places }: BaseOrder,
): readonly Node[] {
  if (!places) return nodes;
  let byPlace = nodes;
  if (hasHints || nodes.length < end - start) {
    const spread = new Array<Node>(end - start);
    for (const node of nodes) spread[node.index - start] = node;
    byPlace = spread;
  }
  return itemsAt(byPlace, places, start);
}

/** The items at these places, of a list whose first is at `start`. */
export function itemsAt<Item>(items: readonly Item[], places: Places, start = 0): Item[] {
  const found: Item[] = [];
  for (let at = 0; at < places.length; at++) found.push(items[places[at] - start]);
  return found;
}
