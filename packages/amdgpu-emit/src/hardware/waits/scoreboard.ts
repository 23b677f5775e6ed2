/**
 * Which registers wait on which outstanding operations.
 *
 * Each counter numbers its operations as they are issued, and knows up to which number they are done.
 * A register remembers the number of the last operation that holds it, in one row for each of gfx12's
 * counters. Where a counter's operations finish in order, the wait for a register is the count of those
 * issued after its own: its age. Numbers only rise, so nothing is ever cleared.
 */
import {
  Counter,
  COUNTER_COUNT,
  endDword,
  firstDword,
  UNITS_PER_DWORD,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { countersOf, type Counters, type Wait } from "./counters.ts";
import { COUNTED_EVENTS, Event } from "./events.ts";

/** What is outstanding between two blocks. */
export interface Outstanding {
  /** `Event` bits. */
  readonly events: number;
  /** In rising order. Each is, from bit 0: an age, a row and a resource. */
  readonly holds: readonly number[];
}

const AGE_BITS = 6;
const AGE_LIMIT = 1 << AGE_BITS;
const ROW_BITS = 3;
const ROW_LIMIT = 1 << ROW_BITS;
export const ALL_ROWS = (1 << COUNTER_COUNT) - 1;

/** A resource is a dword of a register, or one of these. */
export const Resource = {
  /** LDS, while a copy from memory writes to it. */
  Lds: 0,
  /** Held by the last flat access that may go to either LDS or memory. */
  Flat: 1,
} as const;
const FIRST_REGISTER_RESOURCE = 2;

function firstResource(register: PhysicalRegister): number {
  return FIRST_REGISTER_RESOURCE + firstDword(register);
}

function endResource(register: PhysicalRegister): number {
  return FIRST_REGISTER_RESOURCE + endDword(register);
}

/** What is outstanding after either; `known` itself if the other adds nothing. The younger of two holds counts. */
export function joinOutstanding(known: Outstanding, other: Outstanding): Outstanding {
  const events = known.events | other.events;
  const holds: number[] = [];
  let isNew = events !== known.events;
  let next = 0;
  for (const hold of other.holds) {
    while (next < known.holds.length && known.holds[next] <= hold) holds.push(known.holds[next++]);
    if (holds.length > 0 && holds[holds.length - 1] >> AGE_BITS === hold >> AGE_BITS) continue;
    if (next < known.holds.length && known.holds[next] >> AGE_BITS === hold >> AGE_BITS) next++;
    holds.push(hold);
    isNew = true;
  }
  return isNew ? { events, holds: holds.concat(known.holds.slice(next)) } : known;
}

export class Scoreboard {
  /** The `Event` bits of all that may be outstanding. */
  events = 0;
  private readonly counters: Counters;
  /** The events that each of the CPU's counters counts. */
  private readonly counted = new Int32Array(COUNTER_COUNT);
  private readonly issued = new Int32Array(COUNTER_COUNT);
  private readonly done = new Int32Array(COUNTER_COUNT);
  /** By resource, then row. */
  private readonly numbers: Int32Array;
  /** For each resource, a bit for each row that may still hold it. */
  private readonly rows: Uint8Array;
  /** Includes every resource that has a row. */
  private touched: number[] = [];
  private readonly hasEarlyFlat: boolean;

  constructor(target: AmdgpuTarget) {
    const resources = FIRST_REGISTER_RESOURCE + Math.ceil(target.registers.unitCount / UNITS_PER_DWORD);
    this.counters = countersOf(target);
    this.numbers = new Int32Array(resources * ROW_LIMIT);
    this.rows = new Uint8Array(resources);
    this.hasEarlyFlat = target.code.counters.hasEarlyFlat;
    this.counters.counterOf.forEach((counter, row) => (this.counted[counter] |= COUNTED_EVENTS[row]));
  }

  /** Takes up a state. `save` must have emptied the scoreboard. */
  restore({ events, holds }: Outstanding): void {
    this.events = events;
    for (let counter = 0; counter < COUNTER_COUNT; counter++) {
      this.done[counter] = this.issued[counter];
      this.issued[counter] += AGE_LIMIT;
    }
    for (const hold of holds) {
      const row = (hold >> AGE_BITS) % ROW_LIMIT;
      this.holdResource(hold >> (AGE_BITS + ROW_BITS), row, hold % AGE_LIMIT);
    }
  }

  /** Gives the state, and empties the scoreboard. */
  save(): Outstanding {
    const holds: number[] = [];
    for (const resource of this.touched) {
      for (let row = 0, rows = this.rows[resource]; rows !== 0; row++, rows >>= 1)
        if (rows & 1 && this.isHeld(resource, row))
          holds.push(((resource * ROW_LIMIT + row) << AGE_BITS) | this.age(resource, row));
      this.rows[resource] = 0;
    }
    this.touched = [];
    return { events: this.events, holds: holds.sort((a, b) => a - b) };
  }

  /** Whether one of the CPU's counters may be above zero. */
  isBusy(counter: number): boolean {
    return (this.events & this.counted[counter]) !== 0;
  }

  /** Counts a new operation. */
  issue(row: number, event: number): void {
    this.issued[this.counters.counterOf[row]]++;
    this.events |= event;
  }

  /** Says that the row's newest operation holds a register. */
  hold(register: PhysicalRegister, row: number): void {
    for (let resource = firstResource(register), end = endResource(register); resource < end; resource++)
      this.holdResource(resource, row, 0);
  }

  holdResource(resource: number, row: number, age: number): void {
    if (this.rows[resource] === 0) this.touched.push(resource);
    this.rows[resource] |= 1 << row;
    this.numbers[resource * ROW_LIMIT + row] = this.issued[this.counters.counterOf[row]] - age;
  }

  /** Adds to `wait` what frees a register from these rows. */
  free(register: PhysicalRegister, rows: number, wait: Wait): void {
    for (let resource = firstResource(register), end = endResource(register); resource < end; resource++)
      if (this.rows[resource] & rows) this.freeResource(resource, rows, wait);
  }

  freeResource(resource: number, wanted: number, wait: Wait): void {
    for (let row = 0, rows = this.rows[resource] & wanted; rows !== 0; row++, rows >>= 1) {
      if (!(rows & 1)) continue;
      const counter = this.counters.counterOf[row];
      if (!this.isHeld(resource, row)) this.rows[resource] &= ~(1 << row);
      else wait.limit(counter, this.mustDrain(counter) ? 0 : this.age(resource, row));
    }
  }

  /** Takes note of a wait. */
  apply(wait: Wait): void {
    for (let counter = 0; counter < COUNTER_COUNT; counter++) {
      if (!wait.has(counter)) continue;
      const count = wait.count(counter);
      if (count > 0 && this.isUnordered(counter)) continue;
      this.done[counter] = Math.max(this.done[counter], this.issued[counter] - count);
      if (count === 0) this.events &= ~this.counted[counter];
    }
  }

  private isHeld(resource: number, row: number): boolean {
    return this.numbers[resource * ROW_LIMIT + row] > this.done[this.counters.counterOf[row]];
  }

  /** A full counter stalls the wave, so no age need be told apart from the highest that a wait can name. */
  private age(resource: number, row: number): number {
    const counter = this.counters.counterOf[row];
    const age = this.issued[counter] - this.numbers[resource * ROW_LIMIT + row];
    return Math.min(age, this.counters.most[counter] - 1);
  }

  /** Scalar loads finish in any order, as do different events of one counter, but for vector memory's. */
  private isUnordered(counter: number): boolean {
    const events = this.events & this.counted[counter];
    return counter !== Counter.Load && ((events & Event.ScalarMemory) !== 0 || (events & (events - 1)) !== 0);
  }

  private mustDrain(counter: number): boolean {
    if (this.isUnordered(counter)) return true;
    if (!this.hasEarlyFlat || counter === Counter.Export) return false;
    return this.isHeld(Resource.Flat, Counter.Load) || this.isHeld(Resource.Flat, Counter.Ds);
  }
}
