/**
 * Plans how one wave gets through a graph whose lanes go different ways.
 *
 * At a divergent branch the wave goes on to the earlier successor, and the lanes for the later one are
 * parked until the wave gets there. The blocks in between are a region, and that successor is its join.
 * The wave must not pass the join, so if any edge leaves the region for a later block, all of the region's
 * edges go to a new flow block instead. That branches to the planned join or to the rest, which starts a
 * region in turn. Branches that park at the same place share a region, and a branch that leaves a loop has a
 * region round the whole loop. Uniform branches stay as they are, unless they leave a region.
 *
 * One sweep over the blocks, with a stack of the open regions, does it. The graph is not changed.
 */
import type { Graph } from "../graph/graph.ts";
import type { Block, Node } from "../graph/node.ts";
import { edgePlaces } from "../graph/variables.ts";
import { contains, type Loop, type Loops } from "./layout.ts";
import { MAX_DETOURS, pastLimit } from "./limits.ts";

/** A block of the graph, or one that is to be added. */
export interface Step {
  block: Block | undefined;
  readonly arrivals: Passage[];
  /** In the order of the successors. */
  readonly exits: Passage[];
  /** The region whose lanes resume here. */
  ends: Region | undefined;
}

/** Some of the graph's edges to one block, whose lanes travel together. */
export interface Route {
  readonly from: Step;
  readonly target: Block;
  /** The routes that met in `from`; none for an edge of the graph itself. */
  readonly parts: readonly Route[];
  /** The place of one of its edges among the target's predecessors. */
  readonly place: number;
  readonly edgeCount: number;
}

/** An edge of the plan. */
export interface Passage {
  readonly from: Step;
  to: Step | undefined;
  /** The nearest target first. */
  readonly routes: readonly Route[];
  /** Whether its lanes wait at its end for the others. */
  readonly parks: boolean;
  owner: Region;
}

export interface Plan {
  readonly steps: readonly Step[];
  /** The phis at which lanes may meet that have different inputs. */
  readonly joiningPhis: ReadonlySet<Node>;
  /** Whether the function may end while lanes are parked. */
  readonly strandsLanes: boolean;
}

const NO_JOIN = Infinity;

/** A region; or, without a join, a loop or the whole function. */
export class Region {
  /** Those that start in it, but in nothing inside it. */
  passages: Passage[] = [];
  /** How many of them are still on their way to a block before the join. */
  pending = 0;
  /** Whether any goes past the join. */
  isCrossed = false;
  /** The least depth from which a passage has come into it. */
  enteredFrom: number;

  constructor(
    /** The step after which the first lanes may be parked. */
    readonly start: Step,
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

  adopt(passage: Passage): void {
    const { routes } = passage;
    passage.owner = this;
    this.passages.push(passage);
    if (routes[0].target.index < this.join) this.pending++;
    else if (routes[routes.length - 1].target.index > this.join) this.isCrossed = true;
  }
}

function newStep(block?: Block): Step {
  return { block, arrivals: [], exits: [], ends: undefined };
}

function isOpen({ to }: Passage): boolean {
  return to === undefined;
}

/**
 * Whether a loop has one target, whose phis take values from outside it. They would be copied in every
 * round, unless the loop has a join of its own.
 */
function copiesInVain(loop: Loop, exits: readonly Passage[]): boolean {
  const [{ target, place }] = exits[0].routes;
  if (exits.some(({ routes }) => routes.length > 1 || routes[0].target !== target)) return false;
  return target.phis.some(({ inputs }) => {
    const { op, block } = inputs[place];
    const isShared = exits.every(({ routes }) => inputs[routes[0].place] === inputs[place]);
    return isShared && op !== "undefined" && !(block && contains(loop, block));
  });
}

export class Planner implements Plan {
  readonly steps: Step[] = [];
  readonly joiningPhis = new Set<Node>();
  strandsLanes = false;
  private readonly own: Step[];
  private readonly places: number[][];
  /** For each block, the passages that have it as their nearest target. */
  private readonly expected: Passage[][];
  private readonly stack: Region[];
  private top: Region;
  private detours = 0;

  constructor(
    private readonly graph: Graph,
    private readonly loops: Loops,
  ) {
    const { blocks } = graph;
    this.own = blocks.map((block) => newStep(block));
    this.places = edgePlaces(blocks);
    this.expected = blocks.map(() => []);
    this.top = new Region(this.own[0], NO_JOIN, NO_JOIN, 0);
    this.stack = [this.top];
  }

  /** Ends the regions that end before the block, and marks the phis that this makes divergent. */
  enter(block: Block): void {
    const step = this.own[block.index];
    while (!step.ends && this.isFinished(block)) this.endRegion(step, block);
    for (const passage of this.expected[block.index]) if (isOpen(passage)) this.arrive(passage, step);
    this.steps.push(step);
    const loop = this.loops.of(block);
    if (loop?.header === block) this.push(this.own[loop.preheader.index], NO_JOIN, loop.latch.index + 1);
  }

  /** To be called once it is known whether the block's exit is divergent. */
  leave(block: Block): void {
    const { index, successors, exit } = block;
    const step = this.own[index];
    if (successors.length === 0 && this.stack.length > 1) this.strandsLanes = true;
    const routes = successors.map((target, way): Route[] => [
      { from: step, target, parts: [], place: this.places[index][way], edgeCount: 1 },
    ]);
    this.depart(step, routes, exit?.op === "branch" && exit.divergent);
    const loop = this.loops.of(block);
    if (loop?.latch === block) this.endLoop(loop);
  }

  /** A region that has nothing left to do ends at once, so that it takes in no blocks that are not its own. */
  private isFinished(next: Block): boolean {
    const { join, pending, isCrossed } = this.top;
    return join === next.index || (join !== NO_JOIN && pending === 0 && !isCrossed);
  }

  private push(start: Step, join: number, limit = join): void {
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

  /** `ways` has the routes of each successor. */
  private depart(from: Step, ways: readonly Route[][], diverges: boolean): void {
    const later = diverges ? Math.max(ways[0][0].target.index, ways[1][0].target.index) : NO_JOIN;
    if (later < this.top.limit) this.push(from, later);
    for (const routes of ways) {
      const { index } = routes[0].target;
      const passage: Passage = { from, to: undefined, routes, parks: index === later, owner: this.top };
      from.exits.push(passage);
      this.top.adopt(passage);
      this.expected[index].push(passage);
    }
  }

  private arrive(passage: Passage, to: Step): void {
    passage.to = to;
    passage.owner.pending--;
    to.arrivals.push(passage);
    this.top.enteredFrom = Math.min(this.top.enteredFrom, passage.owner.depth);
  }

  /** The loop acts as one branch to all its exits. */
  private endLoop(loop: Loop): void {
    const { index } = loop.header;
    for (const passage of this.expected[index]) if (isOpen(passage)) this.arrive(passage, this.own[index]);
    const { start, passages } = this.pop();
    const exits = passages.filter(isOpen);
    const join = exits.reduce(
      (least, { parks, routes }) => (parks ? Math.min(least, routes[0].target.index) : least),
      NO_JOIN,
    );
    if (join !== NO_JOIN) loop.isDivergent = true;
    if (join < this.top.limit || (join !== NO_JOIN && copiesInVain(loop, exits))) this.push(start, join);
    for (const passage of exits) this.top.adopt(passage);
  }

  private endRegion(next: Step, block: Block): void {
    const region = this.pop();
    const passages = region.passages.filter(isOpen);
    const isOnlyWayIn =
      !region.isCrossed &&
      region.join === block.index &&
      this.expected[block.index].filter(isOpen).length === passages.length;
    const join = isOnlyWayIn ? next : newStep();
    join.ends = region;
    for (const passage of passages) {
      passage.to = join;
      join.arrivals.push(passage);
    }
    const routes = this.mergeRoutes(join, region.isCrossed);
    if (isOnlyWayIn) return;
    this.detours += Math.max(0, routes.length - 2);
    if (this.detours > MAX_DETOURS)
      throw pastLimit(this.graph, "has too many divergent branches that cross each other");
    this.steps.push(join);
    this.depart(join, region.isCrossed ? [routes.slice(0, 1), routes.slice(1)] : [routes], region.isCrossed);
  }

  /** One route for each target of the lanes that meet in a step, the nearest first. */
  private mergeRoutes(from: Step, isFlow: boolean): Route[] {
    const byTarget = new Map<Block, Route[]>();
    for (const { routes } of from.arrivals) {
      for (const route of routes) {
        const parts = byTarget.get(route.target);
        if (parts) parts.push(route);
        else byTarget.set(route.target, [route]);
      }
    }
    const merged = Array.from(byTarget, ([target, parts]): Route => {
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
