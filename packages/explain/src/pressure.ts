/** The pressure on each bank before allocation, by the allocator's own measure, in terms of named values. */
import { agprValues, laneModel, poolOf, wholeWaveValues } from "@wavesmith/amdgpu-target/internal";
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { mapInstructions, registerMaskOf, withOperands, type Instruction } from "@wavesmith/mir-core";
import { calleeOf, type PressureCurve } from "@wavesmith/mir-core/internal";
import { measurePressure, type PartLife, type PressureProfile } from "@wavesmith/regalloc-spill";
import { Listing } from "./listing.ts";
import type { Bank, LiveValue, Peak, Place, SpillReason, Value } from "./model.ts";
import type { ValueNames } from "./names/values.ts";
import type { Matches } from "./spills/match.ts";

export const BANKS: readonly Bank[] = ["vgpr", "agpr", "sgpr"];
/** How far back to look for a source line, from an instruction that has none. */
const NEARBY_INSTRUCTIONS = 200;

export function inRegisters(units: number): number {
  return Math.ceil(units / UNITS_PER_DWORD);
}

/** The banks that hold values. `allocated` says which registers were reserved, and what each call overwrites. */
export function measureBanks(
  original: AmdgpuFunction,
  allocated: AmdgpuFunction,
  matches: Matches,
  names: ValueNames,
): BankPressure[] {
  const target = amdgpu(original);
  const fn = withRealClobbers(original, matches);
  const inAgprs = agprValues(fn);
  // These have registers of their own, which count as reserved.
  const wholeWave = wholeWaveValues(fn);
  const banks = fn.virtualRegisters.map((each, register) => {
    if (wholeWave.has(register)) return undefined;
    if (inAgprs.has(register)) return "agpr";
    return (["vgpr", "sgpr"] as const).find((bank) => each?.class?.banks.includes(target.banks[bank]));
  });
  let listing: Listing | undefined;
  return BANKS.filter((bank) => banks.includes(bank)).flatMap((bank) => {
    const profile = measurePressure(fn, {
      pool: poolOf(allocated, target.banks[bank]),
      selects: (register) => banks[register] === bank,
      lanes: bank === "sgpr" ? undefined : laneModel(target),
    });
    listing ??= new Listing(original, profile.blockOrder);
    return profile.lives.length === 0 ? [] : new BankPressure(bank, profile, listing, names);
  });
}

function withRealClobbers(fn: AmdgpuFunction, matches: Matches): AmdgpuFunction {
  const calls = new Map<Instruction, Instruction>();
  for (const [allocated, original] of matches) {
    const mask = registerMaskOf(allocated);
    if (!mask) continue;
    const operands = original.operands.map((each) =>
      each.kind === "register-mask" ? { ...each, mask } : each,
    );
    calls.set(original, withOperands(original, operands));
  }
  return calls.size === 0 ? fn : mapInstructions(fn, (each) => calls.get(each) ?? each);
}

export class BankPressure {
  readonly curve: PressureCurve;
  readonly peakPosition: number;
  private readonly livesByRegister = new Map<number, PartLife[]>();
  /** For each position, the first from there on at which more is live than fits. */
  private readonly nextShortage: Int32Array;

  constructor(
    readonly bank: Bank,
    readonly profile: PressureProfile,
    readonly listing: Listing,
    private readonly names: ValueNames,
  ) {
    const { demand: pressure, supply: limit, lives } = profile;
    this.curve = { pressure, limit };
    this.nextShortage = new Int32Array(pressure.length + 1).fill(pressure.length);
    let shortest = 0;
    let fullest = 0;
    for (let at = pressure.length - 1; at >= 0; at--) {
      this.nextShortage[at] = pressure[at] > limit[at] ? at : this.nextShortage[at + 1];
      const worse = pressure[at] - limit[at] - (pressure[shortest] - limit[shortest]);
      if ((worse || pressure[at] - pressure[shortest]) >= 0) shortest = at;
      if (pressure[at] >= pressure[fullest]) fullest = at;
    }
    this.peakPosition = pressure[shortest] > limit[shortest] ? shortest : fullest;
    for (const life of lives) {
      const own = this.livesByRegister.get(life.register);
      if (own) own.push(life);
      else this.livesByRegister.set(life.register, [life]);
    }
  }

  rowAt(position: number): number {
    return this.listing.rowOf(this.profile.locate(position));
  }

  /** Calls back for each piece of a life that is one value's. */
  forEachPiece({ register, offset, width }: PartLife, visit: (value: Value, units: number) => void): void {
    for (let at = 0; at < width; at += UNITS_PER_DWORD)
      visit(this.names.of(register, offset + at), Math.min(UNITS_PER_DWORD, width - at));
  }

  peak(): Peak {
    const at = this.peakPosition;
    const held = new Map<Value, number>();
    for (const life of this.profile.lives) {
      if (life.start <= at && at < life.end)
        this.forEachPiece(life, (value, units) => held.set(value, (held.get(value) ?? 0) + units));
    }
    const values = Array.from(held, ([value, units]): LiveValue => ({
      ...value,
      registers: inRegisters(units),
    }));
    const located = this.locatedNear(at);
    const place = located && this.names.debug.placeOf(located);
    const inlinedAt = located ? this.names.debug.inliningOf(located) : [];
    const callee = this.calleeAt(at);
    return {
      bank: this.bank,
      live: inRegisters(this.curve.pressure[at]),
      available: inRegisters(this.curve.limit[at]),
      ...(place && { place }),
      ...(inlinedAt.length > 0 && { inlinedAt }),
      loopDepth: this.listing.loopDepths[this.rowAt(at)],
      ...(callee !== undefined && { callee }),
      values: values.sort((a, b) => b.registers - a.registers),
    };
  }

  holds(register: number): boolean {
    return this.livesByRegister.has(register);
  }

  /**
   * The allocator evicts a value only where the pressure passes the limit. Any other spill is of one
   * that fitted nowhere.
   */
  whySpilled(registers: Iterable<number>): { reason: SpillReason; reasonPlace?: Place } {
    const shortages = Array.from(registers)
      .flatMap((register) => this.livesByRegister.get(register) ?? [])
      .flatMap(({ start, end }) => {
        if (this.nextShortage[start] >= end) return [];
        return start <= this.peakPosition && this.peakPosition < end
          ? this.peakPosition
          : this.nextShortage[start];
      });
    if (shortages.length === 0) return { reason: "alignment" };
    const at = shortages.includes(this.peakPosition) ? this.peakPosition : shortages[0];
    const located = this.locatedNear(at);
    const reasonPlace = located && this.names.debug.placeOf(located);
    return { reason: this.calleeAt(at) === undefined ? "peak" : "call", ...(reasonPlace && { reasonPlace }) };
  }

  private locatedNear(position: number): Instruction | undefined {
    const row = this.rowAt(position);
    const nearby = this.listing.instructions.slice(Math.max(0, row - NEARBY_INSTRUCTIONS), row + 1);
    return nearby.findLast((each) => this.names.debug.placeOf(each));
  }

  private calleeAt(position: number): string | undefined {
    const instruction = this.listing.instructions[this.rowAt(position)];
    return registerMaskOf(instruction) && (calleeOf(instruction) ?? "");
  }
}
