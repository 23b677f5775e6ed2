/** Subrange liveness in terms of registers, offsets and widths, for those who write passes. */
import type { MachineFunction } from "../model/function.ts";
import { findLiveness } from "./subrange-liveness.ts";

/** A run of live units of a virtual register. */
export interface LivePart {
  readonly register: number;
  readonly offset: number;
  readonly width: number;
}

/**
 * For each block, by its place in `fn.blocks`, what is live into it, in order of register and offset.
 * A `PHI` reads each value at the end of the block that it comes from. A register without a class is one unit wide.
 */
export function liveVirtualParts(fn: MachineFunction): LivePart[][] {
  const { subranges, liveIn } = findLiveness(fn, 1, { trustsUndefWrites: true });
  return liveIn.map((units) => {
    const runs: { register: number; offset: number; width: number }[] = [];
    for (const unit of units) {
      const register = subranges.registerOf(unit);
      const offset = subranges.offset(unit);
      const last = runs.at(-1);
      if (last?.register === register && last.offset + last.width === offset) last.width++;
      else runs.push({ register, offset, width: 1 });
    }
    return runs;
  });
}
