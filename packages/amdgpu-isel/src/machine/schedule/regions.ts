/**
 * Cuts blocks into regions, the stretches within which instructions may change places, and measures
 * the registers that each needs as it stands. One backward walk over each block does both.
 */
import { amdgpu, MEMORY_BARRIERS, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDebug, isDef, isInlineAsm, isInsideBundle, type Instruction } from "@wavesmith/mir-core";
import { LiveSet, type Liveness } from "@wavesmith/mir-core/internal";
import { overlaps } from "@wavesmith/register-info";
import { isScalarClass } from "../../mir.ts";
import { isHint } from "./hints.ts";
import { Bank, type Pressure } from "./node.ts";

export interface Region {
  readonly block: number;
  /** Places in the block. */
  readonly start: number;
  readonly end: number;
  readonly atEnd: Pressure;
  /** The units of AGPRs that are live after it. */
  readonly accumulatorsAtEnd: number;
  readonly peak: Pressure;
  /** The subranges that it names and that are live after it. */
  readonly escaping: readonly number[];
  /** Whether it has hints, which may change its order and so its peak. */
  readonly hasHints: boolean;
}

export interface Survey {
  readonly regions: readonly Region[];
  /** By subrange. */
  readonly banks: Readonly<Uint8Array>;
  /** The most units of AGPRs that are live at once. */
  readonly accumulators: number;
}

/** Longer stretches are cut, which bounds the memory that scheduling takes. */
const LONGEST_REGION = 60_000;
const NOWHERE = -1;

export function surveyRegions(fn: AmdgpuFunction, liveness: Liveness): Survey {
  const walk = new Walk(fn, liveness);
  for (let block = 0; block < fn.blocks.length; block++) walk.block(block);
  return walk;
}

/**
 * Whether nothing may move past the instruction. Of the physical registers, only scc, vcc and m0 are
 * written within a region, and those that carry arguments are read as early as they were.
 */
function isBoundary(target: AmdgpuTarget, instruction: Instruction): boolean {
  const opcode = target.describe(instruction.opcode);
  if (opcode.hasSideEffects) return !MEMORY_BARRIERS.has(opcode.name) && !isHint(instruction);
  if (opcode.isTerminator || opcode.isCall || isInlineAsm(instruction) || isInsideBundle(instruction))
    return true;
  const { operands } = instruction;
  if (opcode.defCount === 0 && opcode.isMeta) return true;
  const isCopy = opcode.name === "COPY";
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind !== "physical" || !(isCopy || isDef(operand))) continue;
    const { register } = operand;
    if (register === target.exec && !isDef(operand)) continue;
    if (register !== target.scc && register !== target.m0 && !overlaps(register, target.vcc)) return true;
  }
  return opcode.name === "BUNDLE";
}

class Walk implements Survey {
  readonly regions: Region[] = [];
  readonly banks: Uint8Array;
  accumulators = 0;
  private readonly target: AmdgpuTarget;
  /** By subrange: the last region that named it. */
  private readonly namedIn: Int32Array;
  private readonly live: LiveSet;
  private current = NOWHERE;
  private escaping: number[] = [];

  constructor(
    private readonly fn: AmdgpuFunction,
    private readonly liveness: Liveness,
  ) {
    const { subranges } = liveness;
    const target = (this.target = amdgpu(fn));
    this.namedIn = new Int32Array(subranges.count).fill(NOWHERE);
    this.banks = new Uint8Array(subranges.count);
    fn.virtualRegisters.forEach((each, register) => {
      if (!each?.class || each.class.banks.includes(target.banks.vgpr)) return;
      const bank = isScalarClass(target, each.class) ? Bank.Scalar : Bank.Accumulator;
      this.banks.fill(bank, subranges.firstOf(register), subranges.endOf(register));
    });
    this.live = new LiveSet(subranges, this.banks, Object.keys(Bank).length);
  }

  block(block: number): void {
    const { cfg, liveIn } = this.liveness;
    const { instructions } = this.fn.blocks[block];
    this.current = block;
    this.live.clear();
    for (const successor of cfg.successors[block])
      for (const subrange of liveIn[successor]) this.live.add(subrange);
    for (let end = instructions.length; end > 0;) {
      const last = instructions[end - 1];
      if (isDebug(last) || !isBoundary(this.target, last)) end = this.region(instructions, end);
      else this.stepBackward(--end, NOWHERE);
    }
  }

  /** Gives the start of the region that has this end. */
  private region(instructions: readonly Instruction[], end: number): number {
    const { live } = this;
    const atEnd = { vector: live.pressure(Bank.Vector), scalar: live.pressure(Bank.Scalar) };
    const accumulatorsAtEnd = live.pressure(Bank.Accumulator);
    const peak = { ...atEnd };
    this.escaping = [];
    let start = end;
    let length = 0;
    let hasHints = false;
    for (; start > 0 && length < LONGEST_REGION; start--) {
      const each = instructions[start - 1];
      if (isDebug(each)) continue;
      if (isBoundary(this.target, each)) break;
      length++;
      hasHints ||= isHint(each);
      this.stepBackward(start - 1, this.regions.length);
      peak.vector = Math.max(peak.vector, live.pressure(Bank.Vector));
      peak.scalar = Math.max(peak.scalar, live.pressure(Bank.Scalar));
      this.accumulators = Math.max(this.accumulators, live.pressure(Bank.Accumulator));
    }
    if (length > 1)
      this.regions.push({
        block: this.current,
        start,
        end,
        atEnd,
        accumulatorsAtEnd,
        peak,
        hasHints,
        escaping: this.escaping,
      });
    return start;
  }

  /** Steps back over the instruction at this place in the block. */
  private stepBackward(index: number, region: number): void {
    const { namedIn, live, current } = this;
    const { accesses } = this.liveness;
    const number = accesses.numberOf(current, index);
    const firstWrite = accesses.firstWrite(number);
    for (let at = accesses.end(number) - 1, first = accesses.firstRead(number); at >= first; at--) {
      const subrange = accesses.subranges[at];
      if (region !== NOWHERE && namedIn[subrange] !== region) {
        namedIn[subrange] = region;
        if (live.has(subrange)) this.escaping.push(subrange);
      }
      if (at < firstWrite) live.add(subrange);
      else live.delete(subrange);
    }
  }
}
