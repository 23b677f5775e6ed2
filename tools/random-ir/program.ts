/**
 * A generated program, as plain data.
 *
 * Invariant: a statement is defined whatever values its operands have, as it holds its own guards. So the reducer may
 * drop any statement, or put any value that is as uniform in its place, and the program is still free of undefined behaviour.
 */
import type { Type } from "./types.ts";

/** How far a value may differ among the work-items of a group. */
export const Spread = {
  /** Not at all, so it may be passed `inreg`. */
  uniform: 0,
  /** Only through control flow. */
  likelyUniform: 1,
  divergent: 2,
} as const;

export interface Value {
  readonly name: string;
  readonly type: Type;
  readonly spread: number;
}

/** Becomes phis when the program is written. */
export interface Variable {
  readonly id: number;
  readonly type: Type;
  readonly spread: number;
  /** A constant. */
  readonly initial: string;
}

export interface Statement {
  readonly lines: readonly string[];
  readonly operands: readonly Value[];
  readonly result?: Value;
  /** Whether it matters even if its result is unused. */
  readonly hasEffect: boolean;
  /** Before the lines, this name is given the variable's value. */
  readonly reads?: readonly [Variable, string];
  /** After the lines, the variable takes the value of this name. */
  readonly writes?: readonly [Variable, string];
}

export type ExitKind = "return" | "jump" | "branch" | "counted" | "switch";

/** A counted branch takes its first target only a few times, and every cycle goes through such an edge. */
export interface Edges {
  readonly kind: ExitKind;
  readonly targets: readonly number[];
}

export interface Block extends Edges {
  readonly statements: readonly Statement[];
  /** Its lines end with the terminator, in which `%target0` and so on stand for the targets. */
  readonly exit: Statement;
}

export interface Routine {
  readonly name: string;
  /** The `define` line, up to its brace. */
  readonly heading: string;
  readonly blocks: readonly Block[];
}

export interface Program {
  readonly seed: number;
  /** The kernel comes last. */
  readonly routines: readonly Routine[];
  /** Of the intrinsics. */
  readonly declarations: readonly string[];
  /** What stands for each value that the reducer has taken out. */
  readonly replacements: Readonly<Record<string, string | undefined>>;
}

/** The blocks that can be reached, in the order of a walk from the entry, perhaps without passing through one. */
export function reachable(blocks: readonly Edges[], avoiding?: number): Set<number> {
  const found = new Set(avoiding === 0 ? [] : [0]);
  for (const block of found) {
    for (const target of blocks.at(block)?.targets ?? []) if (target !== avoiding) found.add(target);
  }
  return found;
}

export function kernelName(seed: number): string {
  return `p${seed}`;
}
