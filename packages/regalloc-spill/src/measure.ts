/** The pressure that `allocate` would start from, for tools that explain it. */
import type { MachineFunction } from "@wavesmith/mir-core";
import { fixedIntervals } from "./analysis/fixed.ts";
import { pressureOf, limitOf } from "./analysis/pressure.ts";
import { findSegments } from "./analysis/segments.ts";
import { slotIndexAt } from "./analysis/slot-indexes.ts";
import { viewOf } from "./analysis/view.ts";
import { findWebs } from "./analysis/webs.ts";
import type { AllocationRequest } from "./contract.ts";

/** A time during which a part of a virtual register needs a place: from `start` to just before `end`. */
export interface PartLife {
  readonly register: number;
  readonly offset: number;
  readonly width: number;
  readonly start: number;
  readonly end: number;
}

/** Pressure along a line of positions, in register units. An instruction that matters has two: it reads, then writes. */
export interface PressureProfile {
  /** The places of the blocks in `fn.blocks`, in the order of their positions. */
  readonly blockOrder: readonly number[];
  /** The pressure at each position, and its limit: what the pool has left for the values. */
  readonly demand: Readonly<Int32Array>;
  readonly supply: Readonly<Int32Array>;
  readonly lives: readonly PartLife[];
  /** A block's place, and the index in it of the first instruction at or after a position. */
  locate(position: number): { readonly block: number; readonly index: number };
}

/** Measures the virtual registers that the request selects against its pool. */
export function measurePressure(
  fn: MachineFunction,
  request: Pick<AllocationRequest, "pool" | "selects" | "lanes">,
): PressureProfile {
  const selected = fn.virtualRegisters.map((_, register) => request.selects(register));
  const view = viewOf(fn, { ...request, selected });
  const { indexes, blockOrder } = view;
  const segments = findSegments(view);
  // The last entry only closes the last position.
  return {
    blockOrder: Array.from(blockOrder),
    demand: pressureOf(view, segments).subarray(0, -1),
    supply: limitOf(view, request.pool, fixedIntervals(view, request.pool)).subarray(0, -1),
    lives: findWebs(view, segments).all.flatMap(({ value: { register }, segments: own }) =>
      own.map(({ offset, width, start, end }) => ({ register, offset, width, start, end })),
    ),
    locate: (position) => ({
      block: indexes.blockOf(slotIndexAt(position)),
      index: indexes.start(slotIndexAt(position)),
    }),
  };
}
