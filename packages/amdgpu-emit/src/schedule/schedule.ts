/**
 * `postmisched`: reorders allocated code so that the wave stalls less.
 *
 * Invariant: every dependence is kept, and a region changes only if the clock finds it faster. A first walk times the
 * code as it stands. Only the regions whose stalls matter to the whole function then get a graph and are scheduled.
 */
import {
  amdgpu,
  cachesOf,
  Scope,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  findLoops,
  InstructionFlag,
  isDebug,
  liveOut,
  stepBackward,
  type Block,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import type { RegisterSet } from "@wavesmith/register-info";
import { factTable, type FactTable, type OpcodeCache } from "../hardware/facts.ts";
import { LOOP_WEIGHT } from "../layout/placement.ts";
import { Clock } from "./clock.ts";
import { rolesOf, type Role } from "./roles.ts";
import { Search } from "./search.ts";

/** The regions that stall least are left alone, as long as their stalls are within this share of the function's time. */
const IGNORED_SHARE = 0.02;
/** Deeper loops count as this deep. */
const MOST_DEPTH = 8;
const FIXED = InstructionFlag.InsideBundle | InstructionFlag.FrameSetup | InstructionFlag.FrameDestroy;

export const scheduleAllocated: Pass<AmdgpuFunctionInfo> = {
  name: "postmisched",
  run: (fn) => new Scheduler(fn).run(),
};

/** A stretch of a block within which instructions may change places. */
interface Region {
  readonly block: number;
  readonly start: number;
  readonly end: number;
  /** Its stalls as it stands, weighted by the loops around it. */
  readonly loss: number;
}

class Scheduler {
  private readonly table: FactTable;
  private readonly roles: OpcodeCache<Role>;
  private readonly newClock: () => Clock;
  private clock: Clock;

  constructor(private readonly fn: AmdgpuFunction) {
    const target = amdgpu(fn);
    this.table = factTable(target);
    this.roles = rolesOf(target);
    this.newClock = (): Clock => new Clock(target, cachesOf(target).releaseScope <= Scope.WorkGroup);
    this.clock = this.newClock();
  }

  run(): AmdgpuFunction {
    const { fn } = this;
    const regions = this.regionsThatMatter();
    if (regions.length === 0) return fn;
    this.clock = this.newClock();
    const search = new Search(fn, this.clock, this.newClock());
    let next = 0;
    const blocks = fn.blocks.map((block, index) => {
      if (next === regions.length) return block;
      const { instructions } = block;
      if (isLoop(block)) this.pass(instructions, 0, instructions.length);
      let changed: Instruction[] | undefined;
      let done = 0;
      const first = next;
      while (regions.at(next)?.block === index) next++;
      const own = regions.slice(first, next);
      let live: RegisterSet[] | undefined;
      for (const [place, { start, end }] of own.entries()) {
        this.pass(instructions, done, start);
        const liveAfter = (): RegisterSet => (live ??= liveAfterEach(fn, block, own))[place];
        const better = search.improve(instructions.slice(start, end), liveAfter);
        better?.forEach((each, at) => ((changed ??= [...instructions])[start + at] = each));
        done = end;
      }
      this.pass(instructions, done, instructions.length);
      return changed ? { ...block, instructions: changed } : block;
    });
    return { ...fn, blocks };
  }

  /** In the function's order. */
  private regionsThatMatter(): Region[] {
    const { fn, clock } = this;
    const depths = fn.blocks.length > 1 ? findLoops(controlFlow(fn)).depth : [0];
    const regions: Region[] = [];
    let total = 0;
    fn.blocks.forEach((block, index) => {
      const weight = LOOP_WEIGHT ** Math.min(depths[index], MOST_DEPTH);
      if (isLoop(block)) this.pass(block.instructions, 0, block.instructions.length);
      const entered = clock.now;
      const known = regions.length;
      this.survey(block.instructions, (start, end, stalls) =>
        regions.push({ block: index, start, end, loss: stalls * weight }),
      );
      if (regions.length > known && block.instructions.some(asksForOrder)) regions.length = known;
      total += (clock.now - entered) * weight;
    });
    let allowance = total * IGNORED_SHARE;
    const kept = new Set(
      regions.toSorted((a, b) => a.loss - b.loss).filter(({ loss }) => (allowance -= loss) < 0),
    );
    return regions.filter((each) => kept.has(each));
  }

  /** Times a block, and reports each region that stalls. */
  private survey(
    instructions: readonly Instruction[],
    report: (start: number, end: number, stalls: number) => void,
  ): void {
    const { clock } = this;
    for (let at = 0; at < instructions.length; at++) {
      const { stalled } = clock;
      let start = at;
      let length = 0;
      for (; at < instructions.length; at++) {
        const instruction = instructions[at];
        const role = this.roles.of(this.table.of(instruction));
        if (role.issue === 0 && isDebug(instruction)) {
          if (length === 0) start++;
          continue;
        }
        if (role.isBoundary || isFixed(instruction)) break;
        clock.issue(instruction, role, clock.readyTime(instruction, role));
        length++;
      }
      if (length > 2 && clock.stalled > stalled) report(start, at, clock.stalled - stalled);
      this.pass(instructions, at, Math.min(at + 1, instructions.length));
    }
  }

  /** Moves the clock past instructions that stay as they are. */
  private pass(instructions: readonly Instruction[], start: number, end: number): void {
    const { clock } = this;
    for (let at = start; at < end; at++) {
      const instruction = instructions[at];
      const facts = this.table.of(instruction);
      const role = this.roles.of(facts);
      if (role.issue === 0 && isDebug(instruction)) continue;
      clock.issue(instruction, role, facts.opcode.isCall ? clock.loaded : clock.readyTime(instruction, role));
    }
  }
}

/** A block that is a whole loop starts with what its own end leaves under way. */
function isLoop({ id, successors }: Block): boolean {
  return successors.some(({ block }) => block === id);
}

/** The order that the program asked the first scheduler for is kept. */
function asksForOrder({ opcode }: Instruction): boolean {
  return opcode === "SCHED_GROUP_BARRIER" || opcode === "IGLP_OPT";
}

function isFixed({ flags, extras }: Instruction): boolean {
  return (flags & FIXED) !== 0 || (extras?.preSymbol ?? extras?.postSymbol) !== undefined;
}

/** What is live after each of some regions of a block. */
function liveAfterEach(fn: AmdgpuFunction, block: Block, regions: readonly Region[]): RegisterSet[] {
  const live = liveOut(fn, block);
  let at = block.instructions.length;
  const sets = regions.toReversed().map(({ end }) => {
    while (at > end) stepBackward(live, block.instructions[--at]);
    return live.clone();
  });
  return sets.reverse();
}
