/** Finds the base orders of each region once, and schedules the region from them for any limit. */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { GraphBuilder } from "./graph.ts";
import type { Limit } from "./limits.ts";
import { listSchedule } from "./list.ts";
import type { Node } from "./node.ts";
import { leanerOrders, measure } from "./orders.ts";
import type { Pressure, Region } from "./regions.ts";
import { spillTraffic } from "./spills.ts";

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

export class Planner {
  private readonly target: AmdgpuTarget;
  private readonly kept = new Map<Region, Node[]>();
  private nodesKept = 0;
  private readonly bases = new Map<Region, BaseOrder[]>();

  constructor(
    fn: AmdgpuFunction,
    private readonly graphs: GraphBuilder,
  ) {
    this.target = amdgpu(fn);
  }

  /** The units of VGPRs that a region needs, if it tries to keep to a limit. */
  need(region: Region, limit: Limit): number {
    if (isLeanEnough(region, limit)) return region.peak.vector;
    return this.nearest(region, limit)[0].peak.vector;
  }

  /** The best schedule from up to so many base orders. */
  plan(region: Region, limit: Limit, tries: number): Plan {
    const bases = this.basesFor(region, limit);
    const nodes = this.nodesOf(region);
    const from = (base: BaseOrder): Plan => {
      const { order, stalls, isLimited } = listSchedule(
        this.target,
        arranged(nodes, region, base),
        region,
        limit,
      );
      return { region, places: placesOf(order), stalls, isLimited };
    };
    let best = from(bases[0]);
    if (!best.isLimited) return best;
    this.keep(region, nodes);
    if (tries === 1) return best;
    for (const base of this.fitting(region, limit)
      .filter((each) => each !== bases[0])
      .slice(0, tries - 1)) {
      const other = from(base);
      if (other.stalls < best.stalls) best = other;
    }
    return best;
  }

  /** The best first. */
  private basesFor(region: Region, limit: Limit): BaseOrder[] {
    if (!isLeanEnough(region, limit)) return this.fitting(region, limit);
    return [{ places: undefined, peak: region.peak }];
  }

  private nearest(region: Region, limit: Limit): BaseOrder[] {
    const all = this.allBases(region);
    const least = Math.min(...all.map(({ peak }) => excess(peak, limit)));
    return all.filter(({ peak }) => excess(peak, limit) === least);
  }

  /** The orders that come nearest to the limit, or the one that spills least if they all spill. */
  private fitting(region: Region, limit: Limit): BaseOrder[] {
    const nearest = this.nearest(region, limit);
    if (!limit.isBudget || nearest[0].peak.vector <= limit.capacity) return nearest;
    const nodes = this.nodesOf(region);
    const all = this.allBases(region);
    const costs = all.map(
      (base) =>
        VECTOR_WEIGHT * spillTraffic(arranged(nodes, region, base), limit.vector) +
        Math.max(base.peak.scalar - limit.scalar, 0),
    );
    return [all[costs.indexOf(Math.min(...costs))]];
  }

  private allBases(region: Region): BaseOrder[] {
    let bases = this.bases.get(region);
    if (bases) return bases;
    const nodes = this.nodesOf(region);
    this.keep(region, nodes);
    bases = [{ places: undefined, peak: region.hasHints ? measure(nodes, region.atEnd) : region.peak }];
    for (const order of leanerOrders(nodes))
      bases.push({ places: placesOf(order), peak: measure(order, region.atEnd) });
    this.bases.set(region, bases);
    return bases;
  }

  private nodesOf(region: Region): Node[] {
    return this.kept.get(region) ?? this.graphs.build(region);
  }

  private keep(region: Region, nodes: Node[]): void {
    if (this.kept.has(region) || this.nodesKept + nodes.length > MOST_NODES_KEPT) return;
    this.kept.set(region, nodes);
    this.nodesKept += nodes.length;
  }
}

/** Whether the given order keeps to the limit as well as the region's end does. */
function isLeanEnough({ peak, atEnd, hasHints }: Region, limit: Limit): boolean {
  return !hasHints && excess(peak, limit) <= excess(atEnd, limit);
}

function excess({ vector, scalar }: Pressure, limit: Pressure): number {
  return VECTOR_WEIGHT * Math.max(vector - limit.vector, 0) + Math.max(scalar - limit.scalar, 0);
}

function placesOf(order: readonly Node[]): Places {
  const places = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) places[at] = order[at].index;
  return places;
}

function arranged(nodes: readonly Node[], { start, end }: Region, { places }: BaseOrder): readonly Node[] {
  if (!places) return nodes;
  const byPlace = new Array<Node>(end - start);
  for (const node of nodes) byPlace[node.index - start] = node;
  return Array.from(places, (place) => byPlace[place - start]);
}
