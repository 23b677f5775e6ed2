/**
 * Estimates the cycles that a kernel takes for each wave. It has never been checked against a GPU.
 *
 * One wave goes through every block, `LOOP_WEIGHT` times for each loop around it, and stalls as `costOf` says. The
 * waves of a SIMD fill one another's stalls, until the busiest unit is never idle. A loop's first trip starts from
 * what is pending before the loop, and the others from what its last trip left pending.
 */
import { TAKEN_BRANCH_CYCLES, Unit, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { LOOP_WEIGHT, type Flow } from "./flow.ts";
import { operationOf, type Operation } from "./operations.ts";

/** For each counter. */
const MOST_IN_FLIGHT = 63;

class Wave {
  now = 0;
  /** When each register is written, and when each unit is free. */
  readonly ready = new Map<string | Unit, number>();
  /** For each counter, when its accesses are back, oldest first. */
  readonly pending = new Map<string, number[]>();

  /** Takes over what another wave has yet to wait for, which is this much later here. */
  inherit(other: Wave, delay: number): void {
    for (const [name, when] of other.ready)
      if (when + delay > (this.ready.get(name) ?? this.now)) this.ready.set(name, when + delay);
    for (const [counter, times] of other.pending) {
      const [mine, theirs] = [
        this.pending.get(counter) ?? [],
        times.map((when) => when + delay).filter((when) => when > this.now),
      ];
      const length = Math.max(mine.length, theirs.length);
      this.pending.set(
        counter,
        Array.from({ length }, (_, at) => Math.max(mine.at(at - length) ?? 0, theirs.at(at - length) ?? 0)),
      );
    }
  }

  run(operation: Operation, holds: Holds): void {
    const { ready } = this;
    for (const [counter, allowed] of operation.waits ?? [])
      this.waitUntil(this.pending.get(counter)?.at(-allowed - 1));
    for (const name of operation.reads) this.waitUntil(ready.get(name));
    const start = Math.max(this.now, ...holds.map(([unit]) => ready.get(unit) ?? 0));
    for (const [unit, cycles] of holds) ready.set(unit, start + cycles);
    let done = start + operation.latency;
    if (operation.counter === undefined) this.now = start;
    else {
      // An access queues for its unit while the wave goes on, and comes back in order.
      const queue = this.pending.get(operation.counter) ?? [];
      if (queue.length >= MOST_IN_FLIGHT) this.waitUntil(queue.shift());
      done = Math.max(done, this.now + operation.latency, queue.at(-1) ?? 0);
      this.pending.set(operation.counter, [...queue, done]);
    }
    for (const name of operation.writes) ready.set(name, done);
    this.now += operation.issue;
  }

  private waitUntil(when = 0): void {
    this.now = Math.max(this.now, when);
  }
}

type Holds = readonly (readonly [Unit, cycles: number])[];

function holdsOf({ unit, busy, issue }: Operation): Holds {
  if (unit === Unit.Matrix || unit === Unit.Transcendental)
    return [
      [unit, busy],
      [Unit.Vector, issue],
    ];
  return [[unit === Unit.ScalarMemory ? Unit.Scalar : unit, busy]];
}

export function estimateRunTime(target: AmdgpuTarget, flow: Flow, waves: number): number {
  const operations = flow.blocks.map((lines) => lines.map((line) => operationOf(target, line)));
  const busy = new Map<Unit, number>();
  for (const block of flow.order)
    for (const [unit, cycles] of operations[block].flatMap(holdsOf))
      busy.set(unit, (busy.get(unit) ?? 0) + cycles * LOOP_WEIGHT ** flow.depths[block]);
  return Math.max(cyclesAlone(flow, operations) / waves, ...busy.values());
}

function cyclesAlone(flow: Flow, operations: readonly Operation[][]): number {
  const { order, successors, depths } = flow;
  const [forward, backward] = [0, 1].map(() => successors.map((): number[] => []));
  const passed = new Set<number>();
  for (const block of order) {
    passed.add(block);
    for (const next of successors[block]) (passed.has(next) ? backward : forward)[next].push(block);
  }
  const ends: Wave[] = [];
  let cycles = 0;
  for (const isFirstTrip of [true, false]) {
    for (const block of order) {
      const wave = new Wave();
      const start = (wave.now = Math.max(0, ...forward[block].map((from) => ends[from].now)));
      if (isFirstTrip || backward[block].length === 0)
        for (const from of forward[block]) wave.inherit(ends[from], 0);
      else for (const from of backward[block]) wave.inherit(ends[from], start - ends[from].now);
      for (const operation of operations[block]) wave.run(operation, holdsOf(operation));
      wave.now += TAKEN_BRANCH_CYCLES * takenShare(flow, block);
      ends[block] = wave;
      const trips = LOOP_WEIGHT ** depths[block];
      const firstTrips = Math.floor(trips / LOOP_WEIGHT);
      cycles += (wave.now - start) * (isFirstTrip ? firstTrips : trips - firstTrips);
    }
  }
  return cycles;
}

/** How often a block's last instruction jumps. Some lane is taken to be active always. */
function takenShare({ blocks, successors, depths }: Flow, block: number): number {
  const last = blocks[block].at(-1) ?? "";
  if (successors[block].length < 2) return Number(/^s_(branch|setpc)/.test(last));
  const [taken, next] = successors[block].map((each) => depths[each]);
  if (taken !== next) return taken > next ? 1 - 1 / LOOP_WEIGHT : 1 / LOOP_WEIGHT;
  if (last.includes("exec")) return Number(last.includes("execnz"));
  return 1 / 2;
}
