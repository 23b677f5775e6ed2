/** The state of one attempt at assignment: what has been placed where. */
import type { FixedIntervals } from "../analysis/fixed.ts";
import { readPosition, stepAt } from "../analysis/steps.ts";
import type { View } from "../analysis/view.ts";
import type { Web, Webs } from "../analysis/webs.ts";
import type { RegisterPool } from "../contract.ts";
import { candidateTable, type CandidateTable, type Shape } from "./candidates.ts";
import type { Hint } from "./hints.ts";
import { RegisterFile, type Stretch } from "./register-file.ts";

/** What every attempt starts from. */
export interface Problem {
  readonly view: View;
  readonly webs: Webs;
  readonly fixed: FixedIntervals;
  readonly hints: readonly (readonly Hint[] | undefined)[];
  readonly canCopy: boolean;
}

/** The accesses of a split web in one step. They get a register for that step alone. */
export interface Site {
  readonly kind: "site";
  readonly web: Web;
  readonly step: number;
  readonly accesses: readonly number[];
  readonly shape: Shape;
  readonly claim: readonly Stretch[];
  /** Those that end here, and those that start here. */
  readonly routes: Route[];
  base: number;
}

/** A stay of one atom in one register. Its `offset` is the unit itself. */
export type Leg = Stretch;

/** How one atom of a split web gets to a site that reads it. */
export interface Route {
  readonly kind: "route";
  readonly atom: number;
  /** The last site in the block to touch the atom. */
  readonly from: Site | undefined;
  readonly to: Site;
  /** From register to register, with a copy between each two; `undefined` for a way through memory. */
  legs: readonly Leg[] | undefined;
}

export type Owner = Web | Site | Route;

export const UNPLACED = -(2 ** 30);

export class Board {
  readonly file: RegisterFile<Owner>;
  readonly table: CandidateTable;
  /** For each web that is in one piece, its base. */
  readonly bases: Int32Array;
  readonly sitesOfWeb = new Map<Web, Site[]>();
  readonly sitesOfStep = new Map<number, Site[]>();
  /** Webs that were turned out, and are waiting for another place. */
  readonly evicted: Web[] = [];
  /** The step at which the attempt failed, if it did. */
  stuckAt: number | undefined;
  private readonly splitCosts = new Map<Web, number>();

  constructor(
    readonly problem: Problem,
    readonly pool: RegisterPool,
  ) {
    const { view, webs, fixed } = problem;
    this.file = new RegisterFile(pool.bank, view.atoms.cellWidth, fixed);
    this.table = candidateTable(view.fn.target.registers, pool);
    this.bases = new Int32Array(webs.all.length).fill(UNPLACED);
  }

  isWaiting(web: Web): boolean {
    return this.bases[web.index] === UNPLACED && !this.sitesOfWeb.has(web);
  }

  splitCost(web: Web): number {
    let cost = this.splitCosts.get(web);
    if (cost === undefined) this.splitCosts.set(web, (cost = splitCost(this.problem.view, web)));
    return cost;
  }

  place(web: Web, base: number): void {
    this.file.take(web.segments, base, web);
    this.bases[web.index] = base;
  }

  /** A web goes back to waiting, and a route goes through memory instead. */
  evict(owner: Web | Route): void {
    if (owner.kind === "route") {
      this.file.release(owner.legs ?? [], 0, owner);
      owner.legs = undefined;
    } else {
      this.file.release(owner.segments, this.bases[owner.index], owner);
      this.bases[owner.index] = UNPLACED;
      this.evicted.push(owner);
    }
  }
}

/** The stretch that some accesses of one value cover. */
export function shapeOf({ events, atoms }: View, pool: RegisterPool, accesses: readonly number[]): Shape {
  const value = events.value(accesses[0]);
  let offset = value.width;
  let end = 0;
  let alignment = pool.bank.registerWidth;
  for (const access of accesses) {
    const first = atoms.offset(events.firstAtom[access]);
    const last = atoms.offset(events.endAtom[access] - 1) + value.atomWidth;
    offset = Math.min(offset, first);
    end = Math.max(end, last);
    alignment = Math.max(alignment, pool.alignment(last - first));
  }
  return { value, offset, end, alignment };
}

/** Whether a web lives in more than one block, or around a loop. */
export function isGlobal({ steps }: View, { segments }: Web): boolean {
  if (segments.length === 0) return false;
  const block = steps.blockOf(stepAt(segments[0].start));
  const start = readPosition(steps.entry[block]);
  const end = readPosition(steps.exit[block] + 1);
  for (let at = 0; at < segments.length; at++)
    if (segments[at].start <= start || segments[at].end >= end) return true;
  return false;
}

/** Whether a terminator writes it. Nothing can be put after one, so it cannot be split. */
export function isPinned({ steps, events }: View, web: Web): boolean {
  return web.accesses.some((access) => steps.isExit(events.accessSteps[access]) && events.isWrite(access));
}

/** A store and a reload, beside one copy. */
export const MEMORY_COST = 5;

/** A rough price for splitting a web, in instructions run. */
function splitCost(view: View, web: Web): number {
  if (isPinned(view, web)) return Infinity;
  const atomCount = (web.end - web.offset) / web.value.atomWidth;
  if (isGlobal(view, web)) return MEMORY_COST * web.weight * atomCount;
  return view.steps.weightOf(view.events.accessSteps[web.accesses[0]]) * (1 + atomCount);
}
