/**
 * Runs the work-groups of a launch, one after another. Within a group, each wave runs until it ends, sleeps
 * or reaches a barrier. So the order of memory accesses does not depend on how many instructions a compiler
 * spent, unless a wave runs for a whole time slice, as one does that spins on another's store.
 */
import { alignUp } from "@wavesmith/mir-core/internal";
import { invalid } from "@wavesmith/diagnostics";
import { Fault, type FaultSite, Violation } from "../fault.ts";
import type { Code } from "../instructions/code.ts";
import type { Descriptor } from "../loader/descriptor.ts";
import type { Program } from "../loader/program.ts";
import type { Garbage } from "../machine/garbage.ts";
import { GlobalWaveSync } from "../machine/global-wave-sync.ts";
import { lazyRegion, Memory, type Space } from "../machine/memory.ts";
import { type Host, type Images, NO_LANE, type Surroundings, Wave } from "../machine/wave.ts";
import { coordinates, type Geometry, volume } from "./geometry.ts";
import { startWave } from "./initial-state.ts";

const MAX_SCRATCH_BYTES = 2 ** 18;
/** What is added to the scratch of a kernel that cannot know how much it needs. */
const DYNAMIC_STACK_BYTES = 16384;
const GDS_BYTES = 2 ** 16;
const TIME_SLICE = 1 << 18;

export interface DispatchOptions {
  readonly program: Program;
  readonly descriptor: Descriptor;
  readonly geometry: Geometry;
  readonly global: Surroundings["global"];
  readonly lds: Space;
  readonly host: Host;
  readonly garbage: Garbage;
  readonly stepLimit: number;
  readonly images?: Images;
  /** Called before each work-group starts, once its waves have their first registers. */
  readonly prepare: (waves: readonly Wave[]) => void;
}

export function scratchBytesOf({ hasScratch, scratchBytes, hasDynamicStack }: Descriptor): number {
  if (scratchBytes > MAX_SCRATCH_BYTES) {
    throw invalid({
      message: `the kernel needs ${scratchBytes} bytes of scratch for each lane, and the limit is ${MAX_SCRATCH_BYTES}`,
    });
  }
  return hasScratch ? alignUp(scratchBytes, 4) + (hasDynamicStack ? DYNAMIC_STACK_BYTES : 0) : 0;
}

export class Dispatch {
  steps = 0;
  readonly waves: readonly Wave[];
  readonly #code: Code;
  #group: readonly number[] = [];
  #wave: Wave;

  constructor(private readonly options: DispatchOptions) {
    const { program, descriptor, geometry, global, lds, host, garbage, images } = options;
    const { waveSize, allocation } = descriptor;
    const waves: Wave[] = [];
    const surroundings = {
      waves,
      gws: new GlobalWaveSync(),
      global,
      lds,
      gds: new Memory([
        lazyRegion("GDS", 0, GDS_BYTES, (view) => {
          garbage.fill(view);
        }),
      ]),
      host,
      clock: { ticks: 0 },
      images,
      garbage,
      waveSize,
      allocation,
      scratchBytes: scratchBytesOf(descriptor),
    };
    while (waves.length * waveSize < volume(geometry.block)) waves.push(new Wave(waves.length, surroundings));
    this.waves = waves;
    this.#wave = this.waves[0];
    this.#code = program.code(descriptor);
  }

  run(): void {
    const { program, descriptor, geometry, global, host, prepare } = this.options;
    try {
      for (let index = 0; index < volume(geometry.grid); index++) {
        this.#group = coordinates(index, geometry.grid);
        for (const wave of this.waves)
          startWave(wave, descriptor, program.target, geometry.block, this.#group, global);
        prepare(this.waves);
        try {
          this.#runGroup(index + 1 === volume(geometry.grid));
        } finally {
          host.flush();
        }
      }
    } catch (error) {
      if (!(error instanceof Violation)) throw error;
      throw new Fault(error.kind, error.message, this.site(), program.backtrace(this.#wave));
    }
  }

  /** The wave that is running. */
  get wave(): Wave {
    return this.#wave;
  }

  /** The instruction that is running. */
  site(): FaultSite {
    const { current, index, lane } = this.#wave;
    return {
      address: current,
      symbol: this.options.program.symbolAt(current),
      instruction: this.#code.textAt(current),
      workGroup: this.#group,
      wave: index,
      lane: lane === NO_LANE ? undefined : lane,
    };
  }

  #runGroup(isLast: boolean): void {
    for (let live = this.waves; live.length > 0; live = live.filter((wave) => wave.status !== "ended")) {
      const before = this.steps;
      for (const wave of live) {
        this.#wave = wave;
        if (wave.status === "at-gws") continue;
        if (wave.status === "at-barrier") {
          const isLate = (other: Wave): boolean =>
            other.status !== "ended" && other.barriersSignalled <= wave.barriersPassed;
          if (live.some(isLate)) continue;
          wave.barriersPassed++;
        }
        this.#runSlice(wave);
      }
      if (this.steps === before) throw this.#standstill(isLast);
    }
  }

  /** Why no wave of the group can go on. */
  #standstill(isLastGroup: boolean): Violation {
    const queued = this.waves.find(({ status }) => status === "at-gws");
    if (!queued) return new Violation("deadlock", "every wave waits at a barrier that one has not signalled");
    this.#wave = queued;
    return isLastGroup
      ? new Violation("deadlock", "the wave waits on a GWS resource that no wave is left to release")
      : new Violation(
          "unknown-instruction",
          "the wave waits on a GWS resource that only a later work-group could release, but the emulator runs work-groups one after another",
        );
  }

  #runSlice(wave: Wave): void {
    const { stepLimit } = this.options;
    wave.status = "running";
    if (this.steps >= stepLimit) {
      wave.current = wave.pc;
      throw new Violation("step-limit", `the kernel has not ended after ${stepLimit} instructions`);
    }
    this.steps += this.#code.run(wave, Math.min(TIME_SLICE, stepLimit - this.steps));
  }
}
