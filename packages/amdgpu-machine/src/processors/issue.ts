/** The hints with which code tells a CPU when to issue a wave's instructions. */

export interface Issue {
  /** What `s_clause` can keep together; `undefined` without that instruction. */
  readonly clauses: Clauses | undefined;
  /** The cycles until an ALU opcode's result is ready, for `s_delay_alu`; `undefined` without that instruction. */
  readonly latency: ((opcode: string) => number) | undefined;
}

export interface Clauses {
  /** The most instructions in one. */
  readonly longest: number;
  /** Whether stores and atomic updates gain from one, as loads do. */
  readonly takesStores: boolean;
}

/** The first row that matches decides. */
const LATENCIES: readonly (readonly [RegExp, number])[] = [
  [/^S_.*_F(16|32)/, 4],
  [/^S_/, 2],
  [/^V_S_/, 7],
  [/^V_(?!CMP).*F64/, 38],
  [/^V_(EXP|LOG|RCP|RSQ|SQRT|SIN|COS)_/, 10],
  [/^V_(MUL_(LO|HI)_[UI]32(?!_)|MUL_(LO|HI)_[UI]32_e64|MAD_[UI]64)/, 8],
  [/_[BUI]64/, 6],
];
const PLAIN_LATENCY = 5;

function rdna3Latency(opcode: string): number {
  return LATENCIES.find(([names]) => names.test(opcode))?.[1] ?? PLAIN_LATENCY;
}

export const GFX9_ISSUE: Issue = { clauses: undefined, latency: undefined };
export const RDNA1_ISSUE: Issue = { clauses: { longest: 63, takesStores: false }, latency: undefined };
export const RDNA3_ISSUE: Issue = { clauses: { longest: 32, takesStores: true }, latency: rdna3Latency };
