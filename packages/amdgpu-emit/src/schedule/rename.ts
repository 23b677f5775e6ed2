/**
 * Breaks false dependences, by moving values that live within one region to registers that are idle.
 *
 * Invariant: a web moves only to registers that hold nothing from its first instruction to its last, and that cost
 * the function nothing. Webs are taken in order, and each goes where the uses before and after are furthest.
 */
import {
  amdgpu,
  endDword,
  firstDword,
  isEntryPoint,
  reservedRegisters,
  UNITS_PER_DWORD,
  writes,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { physical, withOperands, type Instruction } from "@wavesmith/mir-core";
import type {
  PhysicalRegister,
  ReadonlyRegisterSet,
  RegisterBank,
  RegisterSet,
} from "@wavesmith/register-info";
import { freedomOf, invitesGuests } from "../compact/pairing/freedom.ts";
import { BANKS } from "../compact/pairing/placement.ts";
import { factTable, Kind, resultOf, type Facts } from "../hardware/facts.ts";
import { countersOf } from "../hardware/waits/counters.ts";
import { isLive, Webs, type Mention, type Span, type Web } from "./webs.ts";

/** In instructions: a register that has been idle for so long is as good as any, to an ALU result and to a load. */
const ALU_DISTANCE = 16;
const LOAD_DISTANCE = 256;

export class Renamer {
  private readonly target: AmdgpuTarget;
  /** The registers that may neither take a web nor lose one. */
  private readonly kept: RegisterSet;
  /** For each bank that may be used, the dword after the last that may. */
  private readonly limits = new Map<RegisterBank, number>();

  constructor(fn: AmdgpuFunction) {
    const target = (this.target = amdgpu(fn));
    const { vgpr, sgpr } = target.banks;
    this.kept = reservedRegisters(fn).clone();
    if (!fn.properties.tracksRegLiveness) return;
    const table = factTable(target);
    let scalars = 0;
    for (const { instructions } of fn.blocks) {
      for (const instruction of instructions) {
        if (mayHideValues(target, instruction, table.of(instruction))) return;
        const { operands } = instruction;
        for (let at = 0; at < operands.length; at++) {
          const register = resultOf(operands[at]);
          if (register?.bank === sgpr && register.unit < target.vcc.unit && !this.kept.hasAny(register))
            scalars = Math.max(scalars, endDword(register));
        }
      }
    }
    const { isUsable } = freedomOf(fn);
    isUsable.forEach(
      (is, index) => is || this.kept.addRange(vgpr.firstUnit + index * UNITS_PER_DWORD, UNITS_PER_DWORD),
    );
    this.limits.set(vgpr, vgpr.firstUnit / UNITS_PER_DWORD + isUsable.length);
    if (isEntryPoint(fn)) this.limits.set(sgpr, scalars);
  }

  /** `undefined` if nothing moves. */
  rename(region: readonly Instruction[], liveAfter: RegisterSet): Instruction[] | undefined {
    if (this.limits.size === 0) return undefined;
    const webs = new Webs(this.target, region, liveAfter);
    const file = new Occupancy(webs, liveAfter, this.kept);
    for (const web of webs.movable) this.place(web, webs.times, file);
    let renamed: Instruction[] | undefined;
    for (const { at, index, register, web } of webs.mentions) {
      const { shift } = web.root;
      if (shift === 0) continue;
      const moved = this.shifted(register, shift);
      const instruction = (renamed ?? region)[at];
      const operand = instruction.operands[index];
      if (!moved || operand.kind !== "physical") continue;
      renamed ??= [...region];
      renamed[at] = withOperands(
        instruction,
        instruction.operands.with(index, physical(moved, operand.flags, operand.tiedTo)),
      );
    }
    return renamed;
  }

  private place(web: Web, times: readonly number[], file: Occupancy): void {
    const { mentions } = web;
    const { facts, register, at } = mentions[0];
    const start = times[at];
    const end = times[mentions[mentions.length - 1].at];
    const enough = facts.opcode.mayLoad ? LOAD_DISTANCE : ALU_DISTANCE;
    let furthest = start - file.lastUse(firstDword(register), endDword(register), start);
    if (furthest >= enough) return;
    let low = firstDword(register);
    let high = 0;
    let step = 1;
    for (const each of mentions) {
      if (this.kept.hasAny(each.register)) return;
      low = Math.min(low, firstDword(each.register));
      high = Math.max(high, endDword(each.register));
      step = Math.max(step, this.stepOf(each));
    }
    let shift = 0;
    const first = register.bank.firstUnit / UNITS_PER_DWORD;
    const limit = this.limits.get(register.bank) ?? 0;
    for (let to = first + ((low - first) % step); to + high - low <= limit && furthest < enough; to += step) {
      const distance = file.idleAround(to, to + high - low, start, end);
      if (distance <= furthest || !this.allFit(mentions, to - low)) continue;
      shift = to - low;
      furthest = distance;
    }
    web.shift = shift;
    if (shift !== 0) file.lend(low + shift, high + shift, end);
  }

  /** A move by a multiple of `BANKS` keeps a register's bank, and a tuple's alignment. */
  private stepOf({ register, facts }: Mention): number {
    const dwords = register.width / UNITS_PER_DWORD;
    if (register.bank === this.target.banks.sgpr) return dwords > 2 ? BANKS : dwords;
    return facts.opcode.name.startsWith("V_DUAL_") ? BANKS : Math.min(dwords, 2);
  }

  private allFit(mentions: readonly Mention[], shift: number): boolean {
    for (const { register, facts, index } of mentions) {
      const moved = this.shifted(register, shift);
      if (!moved || !facts.opcode.operands.at(index)?.class?.has(moved)) return false;
    }
    return true;
  }

  private shifted({ unit, width }: PhysicalRegister, shift: number): PhysicalRegister | undefined {
    return this.target.registers.registerAt(unit + shift * UNITS_PER_DWORD, width);
  }
}

/**
 * Whether a register that looks idle may matter: to code that switches on lanes which have left, or to code that
 * waits for its own loads.
 */
function mayHideValues(target: AmdgpuTarget, instruction: Instruction, { kind, opcode }: Facts): boolean {
  if (kind & Kind.Asm || (opcode.hasSideEffects && countersOf(target).isWait(opcode.name))) return true;
  return (kind & Kind.Salu) !== 0 && writes(instruction, target.exec) && invitesGuests(instruction);
}

/** One dword's spans, and how far the walk has come through them. */
interface Track {
  readonly spans: readonly Span[];
  next: number;
  lastUse: number;
}

/** When each dword is in use. The starts that it is asked about must not fall. */
class Occupancy {
  private readonly tracks: (Track | undefined)[];

  constructor(
    private readonly webs: Webs,
    private readonly liveAfter: RegisterSet,
    private readonly reserved: ReadonlyRegisterSet,
  ) {
    this.tracks = new Array<Track | undefined>(webs.spans.length).fill(undefined);
  }

  /** The last use of some dwords by what starts before a time. */
  lastUse(low: number, high: number, start: number): number {
    let last = -Infinity;
    for (let dword = low; dword < high; dword++) last = Math.max(last, this.trackAt(dword, start).lastUse);
    return last;
  }

  /** How near the nearest use of some dwords is to a stretch of time. It is positive only if they are free. */
  idleAround(low: number, high: number, start: number, end: number): number {
    let distance = Infinity;
    for (let dword = low; dword < high && distance > 0; dword++) {
      const { spans, next, lastUse } = this.trackAt(dword, start);
      distance = Math.min(distance, start - lastUse);
      if (next === spans.length) continue;
      // A web that comes next may itself move out of the way.
      const room = spans[next].start - end;
      if (room <= 0 || spans[next].web.root.isPinned) distance = Math.min(distance, room);
    }
    return distance;
  }

  lend(low: number, high: number, end: number): void {
    for (let dword = low; dword < high; dword++) this.trackAt(dword, -Infinity).lastUse = end;
  }

  private trackAt(dword: number, start: number): Track {
    const track = (this.tracks[dword] ??= this.newTrack(dword));
    for (const { spans } = track; track.next < spans.length; track.next++) {
      const span = spans[track.next];
      if (span.web.root.shift !== 0) continue;
      if (span.start >= start) break;
      track.lastUse = Math.max(track.lastUse, span.end);
    }
    return track;
  }

  private newTrack(dword: number): Track {
    const spans = this.webs.spans[dword];
    const isTaken =
      this.reserved.hasUnit(dword * UNITS_PER_DWORD) || (!spans && isLive(this.liveAfter, dword));
    return { spans: spans ?? [], next: 0, lastUse: isTaken ? Infinity : -LOAD_DISTANCE };
  }
}
