import type { Instruction } from "@wavesmith/mir-core";
import type { Value } from "../model.ts";

/** A reason to call a register after a source variable. */
export interface Claim {
  readonly value: Value;
  /** Tells the variable from others of its name. */
  readonly key: string;
  /** How many inlined calls lie between the function and the variable. */
  readonly inlineDepth: number;
  /** Whether it is an inlined helper's parameter, which says least: the value has another name at the call. */
  readonly isLastResort: boolean;
  /** Set if the variable is one number or pointer, and so fills no more than this many dwords. */
  readonly scalarDwords?: number;
}

/** How one language's variables are found. `register` is the virtual register in question, if there is one. */
export interface Evidence {
  /** What a debug instruction says of its register. */
  recordedBy(record: Instruction, register?: number): Claim | undefined;
  /** The variable that an instruction's result, of this many units, belongs to although no record says so. */
  inferredFor(writer: Instruction, width: number, register?: number): Claim | undefined;
}
