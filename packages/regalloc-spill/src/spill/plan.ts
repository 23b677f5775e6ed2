import type { PressureCurve } from "@wavesmith/mir-core/internal";
import type { View } from "../analysis/view.ts";
import type { Clock } from "./clock.ts";
import type { NextUses } from "./next-use.ts";
import type { Rematerializations } from "./remat.ts";
import type { Snapshot } from "./residency.ts";

/** What the spiller's decisions rest on. */
export interface SpillFacts {
  readonly view: View;
  readonly curve: PressureCurve;
  readonly nextUses: NextUses;
  /** Only if reloads are slow, and may come early. */
  readonly clock: Clock | undefined;
  /** For each subrange, whether it is live into any block. */
  readonly crossesBlocks: Readonly<Uint8Array>;
  readonly remats: Rematerializations;
  /** The widths that one store or reload may merge subranges to, the widest first. */
  readonly mergedWidths: readonly number[];
  /** Subranges that a terminator writes. No store can follow one, so they stay in registers. */
  readonly unspillable: ReadonlySet<number>;
}

/** The `access` of a transfer that serves no one operand. */
export const NO_ACCESS = -1;

/** One subrange's move between a register and memory, just before a slot index. */
export interface Transfer {
  readonly slotIndex: number;
  readonly subrange: number;
  /** Transfers for the same access may share an instruction. */
  readonly access: number;
}

/** The state in which control reaches a block along one edge. */
export interface Arrival {
  readonly from: number;
  readonly snapshot: Snapshot;
}

export interface SpillPlan {
  readonly reloads: Transfer[];
  /** The stores that are needed unless a subrange is stored wherever it is written. */
  readonly evictions: Transfer[];
  /** Subranges that lose their register where no store may go. */
  readonly storedAtWrites: Set<number>;
  /** Accesses that define a rematerializable subrange where there is no room for it. */
  readonly deferredWrites: Set<number>;
  /** In an irregular function, whatever is in registers just after the mask has changed. */
  readonly stale: Transfer[];
}
