import type { Arguments, Dashes, Flag } from "./flags.ts";

/** One of the words that may follow `wavesmith`. */
export interface Command {
  readonly name: string;
  readonly usage: string;
  readonly summary: string;
  readonly examples: readonly string[];
  readonly flags: readonly Flag[];
  /** How its help spells long flags. Both ways are read. */
  readonly dashes: Dashes;
  /** Gives the exit status. */
  run(given: Arguments): number;
}
