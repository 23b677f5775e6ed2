/**
 * Gives each web a register.
 *
 * Invariant: no two claims in an assignment overlap. Webs that want a particular register get first
 * pick. The rest go widest first, since narrow ones can fill the gaps that wide ones leave, and
 * then in order of their starts, which packs intervals of one width perfectly. Each takes the first
 * register that is free throughout, and draws along the webs that it is copied to or from.
 */
import type { Web } from "../analysis/webs.ts";
import type { RegisterPool } from "../contract.ts";
import { Assignment, isGlobal, isPinned, UNPLACED, type Problem } from "./assignment.ts";
import type { Candidates } from "./candidates.ts";
import type { Hint } from "./hints.ts";
import { clear, evictionCost, split } from "./split.ts";
import { tightestBase } from "./tight-fit.ts";

const NO_HINTS: readonly Hint[] = [];
const ABOVE_ALL_WIDTHS = 1 << 16;

/** Gives up, leaving the assignment unfinished, once `mostSplits` webs have been split or an instruction cannot fit. */
export function colour(problem: Problem, pool: RegisterPool, mostSplits = Infinity): Assignment {
  const assignment = new Assignment(problem, pool);
  const colouring = new Colouring(assignment);
  for (const web of byFixedHint(problem)) if (assignment.isWaiting(web)) colouring.tryHints(web);
  for (const group of byPriority(problem))
    for (const web of group) {
      if (!assignment.isWaiting(web) || colouring.tryAnywhere(web)) continue;
      if (assignment.usesOfWeb.size < mostSplits) colouring.force(web);
      else assignment.stuckAt = problem.view.events.accessIndexes[web.accesses[0]];
      if (assignment.stuckAt !== undefined) return assignment;
    }
  return assignment;
}

/** The webs that name a register: the heaviest wish first, then the briefest web. */
function byFixedHint({ webs, hints }: Problem): Web[] {
  const wishes: { web: Web; weight: number; length: number }[] = [];
  for (let index = 0; index < hints.length; index++) {
    const hint = hints[index]?.find(({ partner }) => !partner);
    if (!hint) continue;
    const web = webs.all[index];
    const length = (web.segments.at(-1)?.end ?? 0) - (web.segments.at(0)?.start ?? 0);
    wishes.push({ web, weight: hint.weight, length });
  }
  return wishes.sort((a, b) => b.weight - a.weight || a.length - b.length).map(({ web }) => web);
}

/** Groups of equal priority, the highest first. */
function byPriority({ view, webs, packing }: Problem): Web[][] {
  const precedence = packing.globalsFirst ? ABOVE_ALL_WIDTHS : 1;
  const groups = new Map<number, Web[]>();
  for (const web of webs.all) {
    const rank = 2 * (web.end - web.offset) + (isGlobal(view, web) ? precedence : 0);
    const group = groups.get(rank);
    if (group) group.push(web);
    else groups.set(rank, [web]);
  }
  return [...groups].sort(([a], [b]) => b - a).map(([, group]) => group);
}

class Colouring {
  /** The latest rank that any web has taken, by its candidates. */
  private readonly deepest = new Map<Candidates, number>();

  constructor(private readonly assignment: Assignment) {}

  tryHints(web: Web): boolean {
    const base = this.hintedBase(web);
    if (base !== undefined) this.placeWithPartners(web, base);
    return base !== undefined;
  }

  tryAnywhere(web: Web): boolean {
    if (this.tryHints(web)) return true;
    const { assignment } = this;
    const tight = assignment.problem.packing.isTight
      ? tightestBase(assignment, web, assignment.candidates(web))
      : undefined;
    const base = tight ?? this.firstFreeBase(web);
    if (base !== undefined) this.placeWithPartners(web, base);
    return base !== undefined;
  }

  /** Makes room for a web that fits nowhere, and then for whatever that turns out. */
  force(web: Web): void {
    const { assignment } = this;
    if (!this.tryEvicting(web)) this.split(web);
    for (let next = assignment.evicted.shift(); next; next = assignment.evicted.shift()) {
      if (assignment.isWaiting(next) && !this.tryAnywhere(next)) this.split(next);
    }
  }

  private split(web: Web): void {
    const { view } = this.assignment.problem;
    if (isPinned(view, web)) this.assignment.stuckAt ??= view.events.accessIndexes[web.accesses[0]];
    if (this.assignment.stuckAt === undefined) split(this.assignment, web);
  }

  private tryEvicting(web: Web): boolean {
    const { assignment } = this;
    if (!isGlobal(assignment.problem.view, web)) return false;
    let best: number | undefined;
    let bestCost = assignment.splitCost(web);
    for (const base of assignment.candidates(web).all()) {
      const cost = evictionCost(assignment, web.segments, base);
      if (cost < bestCost) {
        best = base;
        bestCost = cost;
      }
    }
    if (best === undefined) return false;
    clear(assignment, web.segments, best);
    assignment.place(web, best);
    return true;
  }

  private placeWithPartners(first: Web, base: number): void {
    const { assignment } = this;
    assignment.place(first, base);
    if (this.hints(first) === NO_HINTS) return;
    const placed = [first];
    for (const web of placed) {
      for (const { partner } of this.hints(web)) {
        const partnerBase = partner && assignment.isWaiting(partner) ? this.hintedBase(partner) : undefined;
        if (!partner || partnerBase === undefined) continue;
        assignment.place(partner, partnerBase);
        placed.push(partner);
      }
    }
  }

  private hintedBase(web: Web): number | undefined {
    const hints = this.hints(web);
    for (let at = 0; at < hints.length; at++) {
      const { partner, shift } = hints[at];
      const origin = partner ? this.assignment.bases[partner.index] : 0;
      if (origin !== UNPLACED && this.accepts(web, origin + shift)) return origin + shift;
    }
    return undefined;
  }

  /** Prefers a base where the web's main partner fits too, if that takes no register not yet in use. */
  private firstFreeBase(web: Web): number | undefined {
    const candidates = this.assignment.candidates(web);
    const { bases } = candidates;
    const { file } = this.assignment;
    let rank = file.firstFit(web.segments, bases, 0);
    while (rank < bases.length && !candidates.allows(bases[rank]))
      rank = file.firstFit(web.segments, bases, rank + 1);
    if (rank === bases.length) return undefined;

    const deepest = Math.max(this.deepest.get(candidates) ?? 0, rank);
    this.deepest.set(candidates, deepest);
    const hint = this.hints(web).find(({ partner }) => partner && this.assignment.isWaiting(partner));
    for (let other = rank; hint?.partner && other <= deepest; other++) {
      if (this.accepts(hint.partner, bases[other] - hint.shift) && this.accepts(web, bases[other]))
        return bases[other];
    }
    return bases[rank];
  }

  private accepts(web: Web, base: number): boolean {
    return this.assignment.candidates(web).allows(base) && this.assignment.file.fits(web.segments, base);
  }

  private hints(web: Web): readonly Hint[] {
    return this.assignment.problem.hints[web.index] ?? NO_HINTS;
  }
}
