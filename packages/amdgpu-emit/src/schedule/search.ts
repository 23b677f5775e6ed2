/** Tries a few orders of a region, with its own registers and with others, and keeps the fastest. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, type Instruction } from "@wavesmith/mir-core";
import { withoutKills } from "@wavesmith/mir-core/internal";
import type { RegisterSet } from "@wavesmith/register-info";
import type { Clock } from "./clock.ts";
import { GraphBuilder, type Node } from "./graph.ts";
import { Issuer, ListScheduler, prioritizeByHeight, prioritizeByNeed } from "./list.ts";
import { Renamer } from "./rename.ts";

/** The share of a load's remaining time that the code after a region is taken to wait. */
const LATER_WAIT = 0.5;
/** The search ends once stalls are less than this share of a region's time. */
const GOOD_ENOUGH = 0.05;
/** The order by height seldom beats that by need, but in a region this long which that has improved. */
const LONG_REGION = 64;

interface Candidate {
  /** What the nodes were made from, with the debug instructions. */
  readonly region: readonly Instruction[];
  readonly order: readonly Node[];
  readonly cycles: number;
  readonly stalls: number;
}

export class Search {
  private readonly graphs: GraphBuilder;
  private readonly list: ListScheduler;
  private renamer: Renamer | undefined;

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly clock: Clock,
    private readonly trial: Clock,
  ) {
    this.graphs = new GraphBuilder(fn, clock);
    this.list = new ListScheduler(trial);
  }

  /** Faster code for a region, if any is found. The clock moves past the region either way. */
  improve(region: readonly Instruction[], liveAfter: () => RegisterSet): Instruction[] | undefined {
    this.clock.footprints.clear();
    const nodes = this.graphs.build(region);
    const given = this.time(region, (clock) => issueAll(nodes, clock));
    let best = this.reorder(region, nodes, given);
    if (!isGoodEnough(best)) {
      const renamed = (this.renamer ??= new Renamer(this.fn)).rename(region, liveAfter());
      if (renamed) best = this.reorder(renamed, this.graphs.build(renamed), best);
    }
    issueAll(best.order, this.clock);
    return best === given ? undefined : codeOf(best);
  }

  private reorder(region: readonly Instruction[], nodes: readonly Node[], known: Candidate): Candidate {
    const fasterOf = (rival: Candidate): Candidate => {
      const found = this.time(region, () => this.list.schedule(nodes));
      return found.cycles < rival.cycles ? found : rival;
    };
    prioritizeByNeed(nodes);
    const best = fasterOf(known);
    if (best === known || nodes.length < LONG_REGION || isGoodEnough(best)) return best;
    prioritizeByHeight(nodes);
    return fasterOf(best);
  }

  private time(region: readonly Instruction[], issue: (clock: Clock) => readonly Node[]): Candidate {
    const { clock, trial } = this;
    trial.copy(clock);
    const order = issue(trial);
    const later = LATER_WAIT * Math.max(0, trial.loaded - trial.now);
    return {
      region,
      order,
      cycles: trial.now - clock.now + later,
      stalls: trial.stalled - clock.stalled + later,
    };
  }
}

function isGoodEnough({ cycles, stalls }: Candidate): boolean {
  return stalls < GOOD_ENOUGH * cycles;
}

function issueAll(order: readonly Node[], clock: Clock): readonly Node[] {
  const issuer = new Issuer(clock);
  for (let at = 0; at < order.length; at++) issuer.issue(order[at]);
  return order;
}

/** Debug instructions stay behind the instruction that they followed. */
function codeOf({ region, order }: Candidate): Instruction[] {
  const code: Instruction[] = [];
  const hasDebug = region.length > order.length;
  for (const { index, instruction } of order) {
    code.push(withoutKills(instruction));
    for (let at = index + 1; hasDebug && at < region.length && isDebug(region[at]); at++)
      code.push(region[at]);
  }
  return code;
}
