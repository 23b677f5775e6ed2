/** Times a function as it stands, and finds the regions whose stalls matter to the whole. */
import {
  amdgpu,
  vectorFileOf,
  vectorFootprint,
  wavesAllowedByGroups,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  findLoops,
  InstructionFlag,
  isDebug,
  type Block,
  type Instruction,
} from "@wavesmith/mir-core";
import { blockWeights } from "@wavesmith/mir-core/internal";
import { factTable, type FactTable, type OpcodeCache } from "../hardware/facts.ts";
import { Clock } from "./clock.ts";
import { rolesOf, UNIT_COUNT, type Role } from "./roles.ts";

/** The regions that stall least are left alone, as long as their stalls are within this share of the function's time. */
const IGNORED_SHARE = 0.03;
/** Other waves are trusted to fill the stalls only if there are this many times as many as the model needs. */
const MARGIN = 2;
/** Waves that meet at barriers stall together, and LDS that is sized at launch may leave room for few. */
const WAVES_AT_BARRIERS = 4;

const FIXED = InstructionFlag.InsideBundle | InstructionFlag.FrameSetup | InstructionFlag.FrameDestroy;

/** A stretch of a block within which instructions may change places. */
export interface Region {
  readonly block: number;
  readonly start: number;
  readonly end: number;
  /** Its stalls as it stands, weighted by the loops around it. */
  readonly loss: number;
}

export class Survey {
  private readonly table: FactTable;
  private readonly roles: OpcodeCache<Role>;
  private readonly clock: Clock;
  private readonly regions: Region[] = [];
  /** Weighted cycles: those of one wave, and those for which it keeps each unit. */
  private cycles = 0;
  private readonly busy = new Float64Array(UNIT_COUNT);
  private hasBarriers = false;

  constructor(private readonly fn: AmdgpuFunction) {
    const target = amdgpu(fn);
    this.table = factTable(target);
    this.roles = rolesOf(target);
    this.clock = new Clock(target);
    const weights = blockWeights(findLoops(controlFlow(fn)));
    fn.blocks.forEach((block, index) => {
      this.add(block, index, weights[index]);
    });
  }

  /** In the function's order. */
  regionsThatMatter(): Region[] {
    const { regions, cycles } = this;
    if (regions.length === 0 || MARGIN * cycles <= this.waves() * Math.max(...this.busy)) return [];
    let allowance = cycles * IGNORED_SHARE;
    const byLoss = regions.toSorted((a, b) => a.loss - b.loss);
    const kept = new Set(byLoss.filter(({ loss }) => (allowance -= loss) < 0));
    return regions.filter((each) => kept.has(each));
  }

  private waves(): number {
    const { fn, clock } = this;
    const { vgpr, agpr } = amdgpu(fn).banks;
    return Math.min(
      vectorFileOf(fn).wavesWith(vectorFootprint(fn, clock.written(vgpr), clock.written(agpr))),
      wavesAllowedByGroups(fn, fn.info.ldsSize),
      this.hasBarriers ? WAVES_AT_BARRIERS : Infinity,
    );
  }

  private add(block: Block, index: number, weight: number): void {
    const { clock, regions } = this;
    const { instructions } = block;
    clock.enter(block);
    const entered = clock.now;
    const known = regions.length;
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
        clock.step(instruction, role, false);
        this.busy[role.unit] += role.busy * weight;
        this.hasBarriers ||= role.isBarrier;
        length++;
      }
      const loss = (clock.stalled - stalled) * weight;
      if (length > 2 && loss > 0) regions.push({ block: index, start, end: at, loss });
      clock.pass(instructions, at, Math.min(at + 1, instructions.length));
    }
    if (regions.length > known && instructions.some(asksForOrder)) regions.length = known;
    this.cycles += (clock.now - entered) * weight;
  }
}

/** The order that the program asked the first scheduler for is kept. */
function asksForOrder({ opcode }: Instruction): boolean {
  return opcode === "SCHED_GROUP_BARRIER" || opcode === "IGLP_OPT";
}

function isFixed({ flags, extras }: Instruction): boolean {
  return (flags & FIXED) !== 0 || (extras?.preSymbol ?? extras?.postSymbol) !== undefined;
}
