import type { Pressure } from "../analysis/pressure.ts";
import type { View } from "../analysis/view.ts";
import type { NextUses } from "./next-use.ts";
import type { Recipes } from "./recipes.ts";
import type { Snapshot } from "./residency.ts";

/** What the spiller's decisions rest on. */
export interface SpillFacts {
  readonly view: View;
  readonly pressure: Pressure;
  readonly nextUses: NextUses;
  /** For each atom, whether it is live into any block. */
  readonly crossesBlocks: Readonly<Uint8Array>;
  readonly recipes: Recipes;
  /** The widths that one store or reload may merge atoms to, the widest first. */
  readonly mergedWidths: readonly number[];
  /** Atoms that a terminator writes. No store can follow one, so they stay in registers. */
  readonly unspillable: ReadonlySet<number>;
}

/** The `access` of a transfer that serves no one operand. */
export const NO_ACCESS = -1;

/** One atom's move between a register and memory, in the gap before a step. */
export interface Transfer {
  readonly step: number;
  readonly atom: number;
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
  /** The stores that are needed unless an atom is stored wherever it is written. */
  readonly evictions: Transfer[];
  /** Atoms that lose their register where no store may go. */
  readonly storedAtWrites: Set<number>;
  /** Accesses that define an atom with a recipe when there is no room for it. */
  readonly deferredWrites: Set<number>;
  /** In an irregular function, whatever is in registers just after the mask has changed. */
  readonly stale: Transfer[];
}
