/** The time that one wave takes through allocated code, by the model of `costOf`. */
import { cachesOf, Scope, Unit, UNITS_PER_DWORD, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isDebug, type Block, type Instruction } from "@wavesmith/mir-core";
import type { RegisterBank } from "@wavesmith/register-info";
import { factTable, type FactTable, type OpcodeCache } from "../hardware/facts.ts";
import { FIRST_READ, Footprints, READS_END, WRITES_END } from "./footprints.ts";
import { dwordTotal, rolesOf, UNIT_COUNT, type Role } from "./roles.ts";

/** Where the parts of the state start. The last has two entries for each dword of the registers. */
const FREE = 0;
const BACK = UNIT_COUNT;
const DWORDS = 2 * UNIT_COUNT;

export class Clock {
  /** When the wave may issue again. */
  now = 0;
  /** The cycles so far in which it could have issued, and did not. */
  stalled = 0;
  /** When the last load so far is back. */
  loaded = 0;
  /**
   * For each unit, when it is free and when its last access is back. For each dword, when it may be read, and the
   * unit that wrote it.
   */
  private readonly state: Float64Array;
  /** Whether a fence within a work-group waits for vector memory, as well as for LDS. */
  private readonly fencesAll: boolean;
  private readonly table: FactTable;
  private readonly roles: OpcodeCache<Role>;

  constructor(
    target: AmdgpuTarget,
    readonly footprints = new Footprints(),
  ) {
    this.state = new Float64Array(DWORDS + 2 * dwordTotal(target));
    this.fencesAll = cachesOf(target).releaseScope <= Scope.WorkGroup;
    this.table = factTable(target);
    this.roles = rolesOf(target);
  }

  /** A block that is a whole loop starts with what its own end leaves under way. */
  enter({ id, successors, instructions }: Block): void {
    if (successors.some(({ block }) => block === id)) this.pass(instructions, 0, instructions.length);
  }

  /** Moves past instructions that stay as they are. */
  pass(instructions: readonly Instruction[], start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const instruction = instructions[at];
      const facts = this.table.of(instruction);
      const role = this.roles.of(facts);
      if (role.issue === 0 && isDebug(instruction)) continue;
      this.step(instruction, role, facts.opcode.isCall);
    }
  }

  /** Moves past one instruction. No earlier footprint lasts. */
  step(instruction: Instruction, role: Role, isCall: boolean): void {
    this.footprints.clear();
    const footprint = this.footprints.add(instruction);
    this.issue(footprint, role, isCall ? this.loaded : this.readyTime(footprint, role));
  }

  copy(other: Clock): void {
    this.now = other.now;
    this.stalled = other.stalled;
    this.loaded = other.loaded;
    this.state.set(other.state);
  }

  /** How many registers of a bank lie up to the last that has been written. */
  written({ firstUnit, unitCount }: RegisterBank): number {
    const first = DWORDS + 2 * (firstUnit / UNITS_PER_DWORD);
    let count = unitCount / UNITS_PER_DWORD;
    while (count > 0 && this.state[first + 2 * (count - 1)] === 0) count--;
    return count;
  }

  /** When the last result that was written to a dword is there. */
  readableAt(dword: number): number {
    return this.state[DWORDS + 2 * dword];
  }

  idle(cycles: number): void {
    this.now += cycles;
    this.stalled += cycles;
  }

  /** Whether a fence waits for the accesses of a unit. */
  isFenced(unit: Unit): boolean {
    return unit === Unit.Lds || (this.fencesAll && unit === Unit.VectorMemory);
  }

  /** When its sources are there, and no load is still to write its results. */
  readyTime(footprint: number, { unit, isFence }: Role): number {
    const { state } = this;
    if (isFence)
      return Math.max(state[BACK + Unit.Lds], this.fencesAll ? state[BACK + Unit.VectorMemory] : 0);
    const { entries } = this.footprints;
    let ready = 0;
    let at = footprint + FIRST_READ;
    for (const end = entries[footprint + READS_END]; at < end; at++) {
      const written = state[DWORDS + 2 * entries[at]];
      if (written > ready) ready = written;
    }
    for (const end = entries[footprint + WRITES_END]; at < end; at++) {
      const place = DWORDS + 2 * entries[at];
      if (state[place] > ready && waitsToOverwrite(state[place + 1], unit)) ready = state[place];
    }
    return ready;
  }

  /** When the wave can issue an instruction that is ready. */
  startTime({ unit, isAccess }: Role): number {
    if (isAccess) return this.now;
    const vector = sharesVectorIssue(unit) ? this.state[FREE + Unit.Vector] : 0;
    return Math.max(this.now, this.state[FREE + unit], vector);
  }

  issue(footprint: number, role: Role, ready: number): void {
    const { state } = this;
    const { unit } = role;
    const issued = Math.max(ready, this.startTime(role));
    const start = Math.max(issued, state[FREE + unit]);
    const done = start + role.latency;
    // A wave that waits for a busy vector unit loses nothing, as no other wave could use the unit either.
    this.stalled += issued - Math.max(this.now, Math.min(issued, state[FREE + Unit.Vector]));
    this.now = issued + role.issue;
    state[FREE + unit] = start + role.busy;
    if (sharesVectorIssue(unit)) state[FREE + Unit.Vector] = this.now;
    state[BACK + unit] = done;
    const { entries } = this.footprints;
    for (let at = entries[footprint + READS_END], end = entries[footprint + WRITES_END]; at < end; at++) {
      if (role.isAccess && done > this.loaded) this.loaded = done;
      const place = DWORDS + 2 * entries[at];
      state[place] = done;
      state[place + 1] = unit;
    }
  }
}

function sharesVectorIssue(unit: Unit): boolean {
  return unit === Unit.Matrix || unit === Unit.Transcendental;
}

/** Whether an instruction of the later unit must wait for a result of the earlier before it overwrites it. */
export function waitsToOverwrite(earlier: number, later: Unit): boolean {
  return (
    earlier === Unit.ScalarMemory ||
    earlier === Unit.Lds ||
    (earlier === Unit.VectorMemory && later !== earlier)
  );
}
