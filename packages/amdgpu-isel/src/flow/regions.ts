/**
 * Plans how one wave gets through a graph whose lanes go different ways.
 *
 * At a divergent branch the wave goes on to the earlier successor, and the lanes for the later one are
 * masked off until the wave gets there. The blocks in between are a region, and that successor is its join.
 * The wave must not pass the join, so if any edge leaves the region for a later block, all of the region's
 * edges go to a new flow block instead. That branches to the planned join or to the rest, which starts a
 * region in turn. Branches with the same join share a region, and a branch that leaves a loop has a
 * region round the whole loop. Uniform branches stay as they are, unless they leave a region. A failing edge belongs to
 * no region, as the wave does not come back from it.
 *
 * One sweep over the blocks, with a stack of the open regions, does it. The graph is not changed.
 */
import { edgePlaces } from "../graph/edges.ts";
import type { Graph } from "../graph/graph.ts";
import type { Block, Node } from "../graph/node.ts";
import { addTo } from "../lists.ts";
import { doomedBlocks } from "./failures.ts";
import { contains, type Loop, type Loops } from "./layout.ts";
import { MAX_DETOURS, pastLimit } from "./limits.ts";

/** A block of the graph, or one that is to be added. */
export interface PlannedBlock {
  block: Block | undefined;
  readonly arrivals: PlannedEdge[];
  /** In the order of the successors. */
  readonly exits: PlannedEdge[];
  /** The region whose lanes resume here. */
  ends: Region | undefined;
}

/** Some of the graph's edges to one block, whose lanes travel together. */
export interface EdgeBundle {
  readonly from: PlannedBlock;
  readonly target: Block;
  /** The bundles that met in `from`; none for an edge of the graph itself. */
  readonly parts: readonly EdgeBundle[];
  /** The place of one of its edges among the target's predecessors. */
  readonly place: number;
  readonly edgeCount: number;
}

/** An edge of the plan. */
export interface PlannedEdge {
  readonly from: PlannedBlock;
  to: PlannedBlock | undefined;
  /** The nearest target first. */
  readonly bundles: readonly EdgeBundle[];
  /** Whether its lanes wait at its end for the others. */
  readonly masksOff: boolean;
  owner: Region;
}

export interface Plan {
  readonly plannedBlocks: readonly PlannedBlock[];
  /** The phis at which lanes may meet that have different inputs. */
  readonly joiningPhis: ReadonlySet<Node>;
  /** Whether the function may end while lanes are masked off. */
  readonly mayEndMasked: boolean;
}

const NO_JOIN = Infinity;

/** A region; or, without a join, a loop or the whole function. */
export class Region {
  /** Those that start in it, but in nothing inside it. */
  edges: PlannedEdge[] = [];
  /** How many of them are still on their way to a block before the join. */
  pending = 0;
  /** Whether any goes past the join. */
  isCrossed = false;
  /** The least depth from which an edge has come into it. */
  enteredFrom: number;

  constructor(
    /** The block after which the first lanes may be masked off. */
    readonly start: PlannedBlock,
    readonly join: number,
    /** Regions must end before this block. */
    readonly limit: number,
    readonly depth: number,
  ) {
    this.enteredFrom = depth;
  }

  /** If not, the lanes that meet at its join are just those that were on at its start. */
  get hasSideEntrance(): boolean {
    return this.enteredFrom < this.depth;
  }

  adopt(edge: PlannedEdge): void {
    const { bundles } = edge;
    edge.owner = this;
    this.edges.push(edge);
    if (bundles[0].target.index < this.join) this.pending++;
    else if (bundles[bundles.length - 1].target.index > this.join) this.isCrossed = true;
  }
}

function planBlock(block?: Block): PlannedBlock {
  return { block, arrivals: [], exits: [], ends: undefined };
}

function isOpen({ to }: PlannedEdge): boolean {
  return to === undefined;
}

/**
 * Whether a loop has one target, whose phis take values from outside it. They would be copied in every
 * round, unless the loop has a join of its own.
 */
function copiesInVain(loop: Loop, exits: readonly PlannedEdge[]): boolean {
  const [{ target, place }] = exits[0].bundles;
  if (exits.some(({ bundles }) => bundles.length > 1 || bundles[0].target !== target)) return false;
  return target.phis.some(({ inputs }) => {
    const { op, block } = inputs[place];
    const isShared = exits.every(({ bundles }) => inputs[bundles[0].place] === inputs[place]);
    return isShared && op !== "undefined" && !(block && contains(loop, block));
  });
}

export class RegionPlanner implements Plan {
  readonly plannedBlocks: PlannedBlock[] = [];
  readonly joiningPhis = new Set<Node>();
  mayEndMasked = false;
  private readonly own: PlannedBlock[];
  private readonly places: number[][];
  /** For each block, the edges that have it as their nearest target. */
  private readonly expected: PlannedEdge[][];
  private readonly stack: Region[];
  private readonly doomed: ReadonlySet<Block>;
  private top: Region;
  private detours = 0;

  constructor(
    private readonly graph: Graph,
    private readonly loops: Loops,
  ) {
    const { blocks } = graph;
    this.own = blocks.map((block) => planBlock(block));
    this.doomed = doomedBlocks(graph);
    this.places = edgePlaces(blocks);
    this.expected = blocks.map(() => []);
    this.top = new Region(this.own[0], NO_JOIN, NO_JOIN, 0);
    this.stack = [this.top];
  }

  /** Ends the regions that end before the block, and marks the phis that this makes divergent. */
  enter(block: Block): void {
    const planned = this.own[block.index];
    while (!planned.ends && this.isFinished(block)) this.endRegion(planned, block);
    for (const edge of this.expected[block.index]) if (isOpen(edge)) this.arrive(edge, planned);
    this.plannedBlocks.push(planned);
    const loop = this.loops.of(block);
    if (loop?.header === block) this.push(this.own[loop.preheader.index], NO_JOIN, loop.latch.index + 1);
  }

  /** To be called once it is known whether the block's exit is divergent. */
  leave(block: Block): void {
    const { index, successors, exit } = block;
    const planned = this.own[index];
    if (successors.length === 0 && this.stack.length > 1 && !this.doomed.has(block)) this.mayEndMasked = true;
    const bundles = successors.map((target, way): EdgeBundle[] => [
      { from: planned, target, parts: [], place: this.places[index][way], edgeCount: 1 },
    ]);
    this.depart(planned, bundles, exit?.op === "branch" && exit.divergent);
    const loop = this.loops.of(block);
    if (loop?.latch === block) this.endLoop(loop);
  }

  /** A region that has nothing left to do ends at once, so that it takes in no blocks that are not its own. */
  private isFinished(next: Block): boolean {
    const { join, pending, isCrossed } = this.top;
    return join === next.index || (join !== NO_JOIN && pending === 0 && !isCrossed);
  }

  private push(start: PlannedBlock, join: number, limit = join): void {
    this.top = new Region(start, join, limit, this.stack.length);
    this.stack.push(this.top);
  }

  private pop(): Region {
    const popped = this.top;
    this.stack.pop();
    this.top = this.stack[this.stack.length - 1];
    this.top.enteredFrom = Math.min(this.top.enteredFrom, popped.enteredFrom);
    return popped;
  }

  /** `ways` has the bundles of each successor. */
  private depart(from: PlannedBlock, ways: readonly EdgeBundle[][], diverges: boolean): void {
    const later = diverges ? Math.max(ways[0][0].target.index, ways[1][0].target.index) : NO_JOIN;
    if (later < this.top.limit) this.push(from, later);
    for (const bundles of ways) {
      const { index } = bundles[0].target;
      const fails = from.block?.exit?.op === "branchIfAny" && bundles === ways[0];
      const owner = fails ? this.stack[0] : this.top;
      const edge: PlannedEdge = { from, to: undefined, bundles, masksOff: index === later, owner };
      from.exits.push(edge);
      owner.adopt(edge);
      this.expected[index].push(edge);
    }
  }

  private arrive(edge: PlannedEdge, to: PlannedBlock): void {
    edge.to = to;
    edge.owner.pending--;
    to.arrivals.push(edge);
    this.top.enteredFrom = Math.min(this.top.enteredFrom, edge.owner.depth);
  }

  /** The loop acts as one branch to all its exits. */
  private endLoop(loop: Loop): void {
    const { index } = loop.header;
    for (const edge of this.expected[index]) if (isOpen(edge)) this.arrive(edge, this.own[index]);
    const { start, edges } = this.pop();
    const exits = edges.filter(isOpen);
    const join = exits.reduce(
      (least, { masksOff, bundles }) => (masksOff ? Math.min(least, bundles[0].target.index) : least),
      NO_JOIN,
    );
    if (join !== NO_JOIN) loop.isDivergent = true;
    if (join < this.top.limit || (join !== NO_JOIN && copiesInVain(loop, exits))) this.push(start, join);
    for (const edge of exits) this.top.adopt(edge);
  }

  private endRegion(next: PlannedBlock, block: Block): void {
    const region = this.pop();
    const edges = region.edges.filter(isOpen);
    const isOnlyWayIn =
      !region.isCrossed &&
      region.join === block.index &&
      this.expected[block.index].filter(isOpen).length === edges.length;
    const join = isOnlyWayIn ? next : planBlock();
    join.ends = region;
    for (const edge of edges) {
      edge.to = join;
      join.arrivals.push(edge);
    }
    const bundles = this.mergeBundles(join, region.isCrossed);
    if (isOnlyWayIn) return;
    this.detours += Math.max(0, bundles.length - 2);
    if (this.detours > MAX_DETOURS)
      throw pastLimit(this.graph, "has too many divergent branches that cross each other");
    this.plannedBlocks.push(join);
    this.depart(
      join,
      region.isCrossed ? [bundles.slice(0, 1), bundles.slice(1)] : [bundles],
      region.isCrossed,
    );
  }

  /** One bundle for each target of the lanes that meet in a block, the nearest first. */
  private mergeBundles(from: PlannedBlock, isFlow: boolean): EdgeBundle[] {
    const byTarget = new Map<Block, EdgeBundle[]>();
    for (const { bundles } of from.arrivals) {
      for (const bundle of bundles) addTo(byTarget, bundle.target, bundle);
    }
    const merged = Array.from(byTarget, ([target, parts]): EdgeBundle => {
      const { place } = parts[0];
      for (const phi of target.phis) {
        if (!isFlow && parts.every((part) => phi.inputs[part.place] === phi.inputs[place])) continue;
        phi.divergent = true;
        this.joiningPhis.add(phi);
      }
      return { from, target, parts, place, edgeCount: parts.reduce((sum, part) => sum + part.edgeCount, 0) };
    });
    return merged.sort((a, b) => a.target.index - b.target.index);
  }
}
