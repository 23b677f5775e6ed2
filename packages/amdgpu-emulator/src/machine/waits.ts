/**
 * Which registers still await a load.
 *
 * The emulator does each load at once, and then pretends that it has not arrived. Every memory
 * instruction joins a queue. Where a queue completes in order, a wait for a count of N proves all but
 * its last N members done, whatever else shares the counter. Where it does not, only a wait for zero
 * proves anything. A register may be touched once the load that writes it is proved done. So may
 * a dword of LDS that the wave has loaded straight from memory.
 */
import { hex } from "@wavesmith/amdgpu-machine";
import { Violation } from "../fault.ts";
import type { Space } from "./memory.ts";

export const Queue = { Vector: 0, Sample: 1, Lds: 2, Scalar: 3 } as const;
export type Queue = (typeof Queue)[keyof typeof Queue];

const QUEUES = 4;
const QUEUE_NAMES = ["vector memory", "image", "LDS", "scalar memory"];

/** A unit is an SGPR, or half of a VGPR or AGPR. */
export const FIRST_VECTOR_UNIT = 128;
export const FIRST_AGPR_ROW = 256;
const UNITS = FIRST_VECTOR_UNIT + 2 * 2 * FIRST_AGPR_ROW;

function unitName(unit: number): string {
  if (unit < FIRST_VECTOR_UNIT) return `s${unit}`;
  const row = (unit - FIRST_VECTOR_UNIT) >> 1;
  return row < FIRST_AGPR_ROW ? `v${row}` : `a${row - FIRST_AGPR_ROW}`;
}

export class Waits {
  /** A bit for each queue that has a load outstanding. */
  busy = 0;
  /** For each queue and unit, the number in the queue of the last load to it. */
  readonly #tickets = new Int32Array(QUEUES * UNITS);
  readonly #issued = new Int32Array(QUEUES);
  readonly #lastLoad = new Int32Array(QUEUES);
  readonly #done = new Int32Array(QUEUES);
  /** By dword of LDS, the number in the vector queue of the copy that is on its way there. */
  readonly #copies = new Map<number, number>();

  reset(): void {
    this.#copies.clear();
    for (const counts of [this.#tickets, this.#issued, this.#lastLoad, this.#done]) counts.fill(0);
    this.busy = 0;
  }

  issue(queue: Queue, results: readonly number[]): void {
    const ticket = ++this.#issued[queue];
    if (results.length === 0) return;
    for (const unit of results) this.#tickets[queue * UNITS + unit] = ticket;
    this.#lastLoad[queue] = ticket;
    this.busy |= 1 << queue;
  }

  wait(queue: Queue, count: number): void {
    if (queue === Queue.Scalar && count > 0) return;
    this.#done[queue] = Math.max(this.#done[queue], this.#issued[queue] - count);
    if (this.#done[queue] >= this.#lastLoad[queue]) this.busy &= ~(1 << queue);
    if (queue !== Queue.Vector || this.#copies.size === 0) return;
    for (const [dword, ticket] of this.#copies) if (ticket <= this.#done[queue]) this.#copies.delete(dword);
  }

  /** Notes that the instruction that is about to join the vector queue writes a dword of LDS. */
  copyTo(address: number): void {
    this.#copies.set(address >> 2, this.#issued[Queue.Vector] + 1);
  }

  /** LDS, which throws where it awaits a copy. */
  guarded(lds: Space): Space {
    if (this.#copies.size === 0) return lds;
    const checked = (address: number): number => {
      if (!this.#copies.has(address >> 2)) return address;
      throw new Violation(
        "missing-wait",
        `LDS at ${hex(address)} is used before the wait for the load to it`,
      );
    };
    return {
      load: (address, bytes) => lds.load(checked(address), bytes),
      store(address, bytes, value) {
        lds.store(checked(address), bytes, value);
      },
    };
  }

  /** Throws if one of the units awaits a load. `excused` has a bit for each queue that does not matter. */
  check(units: readonly number[], excused: number): void {
    for (let queue = 0, rest = this.busy & ~excused; rest !== 0; queue++, rest >>= 1) {
      if ((rest & 1) === 0) continue;
      for (const unit of units) {
        if (this.#tickets[queue * UNITS + unit] <= this.#done[queue]) continue;
        throw new Violation(
          "missing-wait",
          `${unitName(unit)} is used before the wait for its ${QUEUE_NAMES[queue]} load`,
        );
      }
    }
  }
}
