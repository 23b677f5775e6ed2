import { Scalar } from "@wavesmith/amdgpu-machine";
import { Hazards } from "../hazards/tracker.ts";
import { DWORD_RANGE, highDword, joinDwords } from "../numbers/integers.ts";
import { CallStack } from "./call-stack.ts";
import type { Garbage } from "./garbage.ts";
import type { GlobalWaveSync } from "./global-wave-sync.ts";
import type { Space } from "./memory.ts";
import { Scratch } from "./scratch.ts";
import { FIRST_AGPR_ROW, Waits } from "./waits.ts";

export const MAX_LANES = 64;
/** Where writes to `null` go, past the real scalar registers. */
export const DISCARDED = 128;
/** Where a CPU keeps the address of flat scratch if it is in hardware registers, which no operand names. */
export const HIDDEN_FLAT_SCRATCH = DISCARDED + 2;
export const NO_LANE = -1;

/** The mode register's fields: where each starts. Rounding and denormals have two bits each. */
export const Mode = {
  FloatRounding: 0,
  OtherRounding: 2,
  FloatDenormals: 4,
  OtherDenormals: 6,
  Dx10Clamp: 8,
  Ieee: 9,
  /** Conversions to narrow floats give the largest value in place of an overflow. */
  Saturates: 23,
} as const;

/** A dword for each lane. */
export type Row = Int32Array;

/** Some lanes, in rising order. */
export class Lanes {
  count = 0;
  readonly list = new Uint8Array(MAX_LANES);
}

/** How many registers of each kind a wave was given. */
export interface Allocation {
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
}

/** Stands in for image instructions, which the emulator cannot do. A texel's channel is a dword. */
export interface Images {
  read(descriptor: Int32Array, coordinates: readonly number[], isSampled: boolean, channel: number): number;
  write(descriptor: Int32Array, coordinates: readonly number[], channel: number, value: number): void;
}

/** What a kernel may ask of the CPU that launched it. */
export interface Host {
  interrupt(wave: Wave): void;
  /** Prints what waits in a buffer. It is called after each work-group, and when the kernel is stopped. */
  flush(): void;
}

/** What the waves of a work-group share. */
export interface Surroundings {
  readonly global: Space & { has(address: number): boolean };
  readonly lds: Space;
  /** All the work-groups of a launch share this too, and `gws`. */
  readonly gds: Space;
  readonly gws: GlobalWaveSync;
  readonly host: Host;
  /** What any wave of the launch last read from a clock. */
  readonly clock: { ticks: number };
  readonly waves: readonly Wave[];
  readonly images: Images | undefined;
  readonly garbage: Garbage;
  readonly waveSize: number;
  readonly allocation: Allocation;
  readonly scratchBytes: number;
}

export class Wave {
  /** The offset in the code object of the next instruction. */
  pc = 0;
  /** That of the instruction that is running. */
  current = 0;
  /** The lane whose memory access is under way. */
  lane = NO_LANE;
  status: "running" | "sleeping" | "at-barrier" | "at-gws" | "ended" = "running";
  scc = 0;
  mode = 0;
  /** Holds what is written to it. Arithmetic raises no flags here. */
  trapStatus = 0;
  /** Whether `s_set_gpr_idx_on` is in force. */
  isIndexing = false;
  barriersSignalled = 0;
  barriersPassed = 0;
  /** A bit for each queue that the latest flat access really used. */
  flatQueues = 0;
  /** Where this wave's share of scratch is in global memory. */
  scratchBase = 0;
  readonly size: number;
  readonly scalars = new Int32Array(HIDDEN_FLAT_SCRATCH + 2);
  /** The VGPRs, and from `FIRST_AGPR_ROW` the AGPRs. Only those that were allocated exist. */
  readonly rows = new Array<Row>(2 * FIRST_AGPR_ROW);
  readonly scratch: Scratch;
  readonly calls = new CallStack();
  readonly waits = new Waits();
  readonly hazards = new Hazards();
  readonly #file: Int32Array;
  readonly #active = new Lanes();
  #activeLow = 0;
  #activeHigh = 0;

  constructor(
    readonly index: number,
    readonly surroundings: Surroundings,
  ) {
    const { waveSize, allocation, scratchBytes, garbage } = surroundings;
    const { vgprs, agprs } = allocation;
    this.size = waveSize;
    this.scratch = new Scratch(scratchBytes, waveSize, garbage);
    this.#file = new Int32Array((vgprs + agprs) * waveSize);
    for (let row = 0; row < vgprs + agprs; row++) {
      this.rows[row < vgprs ? row : FIRST_AGPR_ROW + row - vgprs] = this.#file.subarray(
        row * waveSize,
        (row + 1) * waveSize,
      );
    }
  }

  /** Makes the wave as new, for another work-group. */
  reset(): void {
    this.surroundings.garbage.fill(this.#file);
    this.surroundings.garbage.fill(this.scalars);
    this.scratch.reset();
    this.calls.reset();
    this.waits.reset();
    this.hazards.reset();
    this.status = "running";
    this.isIndexing = false;
    this.trapStatus = 0;
    this.scc = this.scalars[0] & 1;
    this.barriersSignalled = this.barriersPassed = 0;
  }

  /** The lanes that `exec` turns on. */
  activeLanes(): Lanes {
    const low = this.scalars[Scalar.Exec];
    const high = this.size === MAX_LANES ? this.scalars[Scalar.Exec + 1] : 0;
    const active = this.#active;
    if (low === this.#activeLow && high === this.#activeHigh) return active;
    this.#activeLow = low;
    this.#activeHigh = high;
    active.count = 0;
    for (let lane = 0; lane < this.size; lane++) {
      if (((lane < 32 ? low : high) >>> lane) & 1) active.list[active.count++] = lane;
    }
    return active;
  }

  isActive(lane: number): boolean {
    return ((this.scalars[Scalar.Exec + (lane >> 5)] >>> lane) & 1) !== 0;
  }

  /** Whether the lane mask that starts at a scalar register is empty. */
  isEmptyMask(register: number): boolean {
    return this.scalars[register] === 0 && (this.size < MAX_LANES || this.scalars[register + 1] === 0);
  }

  addressIn(register: number): number {
    return joinDwords(this.scalars[register], this.scalars[register + 1]);
  }

  setAddress(register: number, address: number): void {
    this.scalars[register] = address % DWORD_RANGE;
    this.scalars[register + 1] = highDword(address);
  }
}
