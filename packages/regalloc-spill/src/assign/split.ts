/**
 * The fallback for a web that fits in no one register. It always succeeds if each instruction's
 * own operands fit in the pool.
 *
 * The web is cut into sites, one for each step that touches it, and its atoms are routed from site
 * to site: through free registers inside a block, through memory between blocks or where no
 * register is free. A site may turn out whole webs, which are split in turn, and routes, which then
 * go through memory. Sites yield only to sites of their own step, so the process ends.
 */
import { EventKind } from "../analysis/events.ts";
import { AccessFlag } from "../analysis/scan.ts";
import { readPosition, writePosition } from "../analysis/steps.ts";
import { keepsStoppedLanes } from "../analysis/view.ts";
import type { Web } from "../analysis/webs.ts";
import { MEMORY_COST, shapeOf, UNPLACED, type Board, type Route, type Site } from "./board.ts";
import { FIXED, type Stretch } from "./register-file.ts";
import { crossesMaskChange, departure, findLegs } from "./routes.ts";

export function split(board: Board, web: Web): void {
  const sites = cutIntoSites(board, web);
  board.sitesOfWeb.set(web, sites);
  for (const site of sites) {
    const arriving = site.routes.filter(({ to }) => to === site);
    const base = cheapestFreeBase(board, site, arriving) ?? evictFor(board, site);
    const neighbours = board.sitesOfStep.get(site.step) ?? [];
    board.sitesOfStep.set(site.step, [...neighbours, site]);
    if (base === undefined) repack(board, [...neighbours, site]);
    else occupy(board, site, base);
    if (board.stuckAt !== undefined) return;

    for (const route of arriving) {
      route.legs = route.from && findLegs(board, route.atom, route.from, site);
      board.file.take(route.legs?.filter(({ start, end }) => start < end) ?? [], 0, route);
    }
  }
}

function cutIntoSites(board: Board, web: Web): Site[] {
  const { view } = board.problem;
  const { steps, events } = view;
  const sites: Site[] = [];
  const visited = new Map<number, Site>();

  for (let first = 0; first < web.accesses.length;) {
    const step = events.accessSteps[web.accesses[first]];
    const accesses: number[] = [];
    while (events.accessSteps[web.accesses[first]] === step) accesses.push(web.accesses[first++]);
    const previous = sites.at(-1);
    if (previous && steps.blockOf(previous.step) !== steps.blockOf(step)) visited.clear();

    const { reads, writes, claim } = effectsAt(board, web, step);
    const shape = shapeOf(view, board.pool, accesses);
    const site: Site = { kind: "site", web, step, accesses, shape, claim, routes: [], base: UNPLACED };
    for (const atom of reads) {
      const from = visited.get(atom);
      const route: Route = { kind: "route", atom, from, to: site, legs: undefined };
      site.routes.push(route);
      from?.routes.push(route);
    }
    for (const atom of [...reads, ...writes]) visited.set(atom, site);
    sites.push(site);
  }
  return sites;
}

interface Effects {
  readonly reads: Set<number>;
  readonly writes: Set<number>;
  readonly claim: Stretch[];
}

/** The atoms of a web whose values a step takes in or passes on, and the places that it needs. */
export function effectsAt({ problem: { view, webs } }: Board, web: Web, step: number): Effects {
  const { events, atoms } = view;
  const effects: Effects = { reads: new Set(), writes: new Set(), claim: [] };
  for (let event = events.first[step]; event < events.first[step + 1]; event++) {
    if (webs.ofAccess[events.accesses[event]] !== web) continue;
    const atom = events.atoms[event];
    const kind = events.kinds[event];
    const place = { offset: atoms.offset(atom), width: atoms.width(atom) };
    if (kind === EventKind.Read && !keepsStoppedLanes(view, event)) {
      if (webs.carriesValue[event]) effects.reads.add(atom);
      else if (!events.hasEarlyWrite(step)) continue;
      effects.claim.push({ ...place, start: readPosition(step), end: writePosition(step) });
    } else if (kind === EventKind.Write) {
      const start = events.has(event, AccessFlag.Early) ? readPosition(step) : writePosition(step);
      if (webs.carriesValue[event]) effects.writes.add(atom);
      effects.claim.push({ ...place, start, end: readPosition(step + 1) });
    }
  }
  return effects;
}

/** The free base that is cheapest to reach, and of those the one that stays free longest. */
function cheapestFreeBase(board: Board, site: Site, arriving: readonly Route[]): number | undefined {
  const candidates = board.table.of(site.shape);
  const routes = arriving.filter(({ from }) => from && !crossesMaskChange(board, from, site));
  const current = routes.at(0)?.from?.base;
  const fits = (base: number): boolean => board.file.fits(site.claim, base);
  if (
    current !== undefined &&
    candidates.allows(current) &&
    fits(current) &&
    arrivalCost(board, routes, current) === 0
  ) {
    return current;
  }

  const horizon = readPosition(board.sitesOfWeb.get(site.web)?.at(-1)?.step ?? site.step);
  const { offset, end } = site.shape;
  let best: number | undefined;
  let bestCost = Infinity;
  let bestUntil = 0;
  for (const base of candidates.bases) {
    if (!fits(base) || !candidates.allows(base)) continue;
    const cost = arrivalCost(board, routes, base);
    const until = Math.min(
      board.file.freeUntil(base + offset, end - offset, readPosition(site.step + 1)),
      horizon,
    );
    if (cost < bestCost || (cost === bestCost && until > bestUntil)) {
      best = base;
      bestCost = cost;
      bestUntil = until;
    }
  }
  return best;
}

function arrivalCost({ file, problem }: Board, routes: readonly Route[], base: number): number {
  const { atoms } = problem.view;
  let cost = 0;
  for (const { atom, from, to } of routes) {
    const offset = atoms.offset(atom);
    const width = atoms.width(atom);
    const goal = readPosition(to.step);
    const isFreeFrom = (start: number): boolean => file.freeUntil(base + offset, width, start) >= goal;
    if (from?.base === base && isFreeFrom(departure(from, offset))) continue;
    cost += isFreeFrom(goal - 1) ? 1 : MEMORY_COST;
  }
  return cost;
}

/** Clears the base whose holders are cheapest to turn out. */
function evictFor(board: Board, site: Site): number | undefined {
  let best: number | undefined;
  let bestCost = Infinity;
  for (const base of board.table.of(site.shape).all()) {
    const cost = evictionCost(board, site.claim, base);
    if (cost < bestCost) {
      best = base;
      bestCost = cost;
    }
  }
  if (best !== undefined) clear(board, site.claim, best);
  return best;
}

/** The price of turning out whatever stands in a claim's way; infinite if something cannot go. */
export function evictionCost(board: Board, claim: readonly Stretch[], base: number): number {
  const { view } = board.problem;
  let cost = 0;
  for (const rival of board.file.rivals(claim, base)) {
    if (rival === FIXED || rival.kind === "site") return Infinity;
    cost += rival.kind === "web" ? board.splitCost(rival) : MEMORY_COST * view.steps.weightOf(rival.to.step);
  }
  return cost;
}

export function clear(board: Board, claim: readonly Stretch[], base: number): void {
  for (const rival of board.file.rivals(claim, base))
    if (rival !== FIXED && rival.kind !== "site") board.evict(rival);
}

/** The last resort: the step's sites are packed afresh, the widest first, whatever it costs others. */
function repack(board: Board, sites: Site[]): void {
  for (const site of sites) {
    if (site.base === UNPLACED) continue;
    board.file.release(site.claim, site.base, site);
    for (const route of site.routes) board.evict(route);
  }
  const widthOf = ({ shape }: Site): number => shape.end - shape.offset;
  for (const site of sites.toSorted((a, b) => widthOf(b) - widthOf(a))) {
    const base = board.table
      .of(site.shape)
      .all()
      .find((each) => evictionCost(board, site.claim, each) < Infinity);
    if (base === undefined) {
      board.stuckAt = site.step;
      return;
    }
    clear(board, site.claim, base);
    occupy(board, site, base);
  }
}

function occupy(board: Board, site: Site, base: number): void {
  board.file.take(site.claim, base, site);
  site.base = base;
}
