import type { PhysicalRegister } from "./register.ts";

const NO_LANE = -1;

/** Where one spilled scalar register is kept: a VGPR, and a lane of it. */
export class SpilledReg {
  constructor(
    readonly vgpr?: PhysicalRegister,
    readonly lane: number = NO_LANE,
  ) {}

  hasReg(): boolean {
    return this.vgpr !== undefined;
  }

  hasLane(): boolean {
    return this.lane !== NO_LANE;
  }
}
