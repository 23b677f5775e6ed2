/** The form of a hazard. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";

/** The units through which an instruction takes part in a hazard; none if it does not. */
export type Role = (instruction: DecodedInstruction) => readonly number[];
export type Test = (instruction: DecodedInstruction) => boolean;

/** What must come between two instructions. */
export interface Measure {
  /** In the singular. */
  readonly name: string;
  /** How many an instruction counts for. */
  readonly of: (instruction: DecodedInstruction) => number;
}

/** Two instructions clash if their roles share a unit. */
export interface Rule {
  /** Completes "this instruction…". */
  readonly what: string;
  readonly first: Role;
  readonly second: Role;
  readonly distance: number | ((first: DecodedInstruction) => number);
  readonly measure: Measure;
  /** The instructions that end the hazard at any distance. */
  readonly endedBy?: Test;
  /** The pairs that clash, if not all do. */
  readonly only?: (first: DecodedInstruction, second: DecodedInstruction) => boolean;
}
