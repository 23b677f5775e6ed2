/** The hints with which code tells a CPU when to issue a wave's instructions. */

export interface Issue {
  /** What `s_clause` can keep together; `undefined` without that instruction. */
  readonly clauses: Clauses | undefined;
  /** Whether it has `s_delay_alu`. */
  readonly hasDelays: boolean;
}

export interface Clauses {
  /** The most instructions in one. */
  readonly longest: number;
  /** Whether stores and atomic updates gain from one, as loads do. */
  readonly takesStores: boolean;
}

export const GFX9_ISSUE: Issue = { clauses: undefined, hasDelays: false };
export const RDNA1_ISSUE: Issue = { clauses: { longest: 63, takesStores: false }, hasDelays: false };
export const RDNA3_ISSUE: Issue = { clauses: { longest: 32, takesStores: true }, hasDelays: true };
