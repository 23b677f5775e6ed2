/**
 * How fast a CPU runs each class of instruction, in clock cycles. The figures are those of LLVM's scheduling tables
 * and of the ISA manuals. None was measured here.
 */
import { CDNA1_MATRIX, CDNA2_MATRIX, CDNA3_MATRIX, CDNA4_MATRIX, type MatrixUnit } from "./matrix-unit.ts";

/** `wide` is for 64-bit integers, and the names that end in 64 for doubles. */
export type VectorClass =
  | "plain"
  | "convert"
  | "wide"
  | "multiply"
  | "transcendental"
  | "add64"
  | "convert64"
  | "multiply64"
  | "transcendental64";

export interface Timing {
  /** From one instruction of a wave to its next, at best. */
  readonly issue: number;
  /** The lanes that the rates are for. A wider wave goes through twice. */
  readonly lanes: 32 | 64;
  /** For how long each class keeps the vector unit from the next instruction. */
  readonly vector: Readonly<Record<VectorClass, number>>;
  /** How much later than that its result is ready; `undefined` where the wave stays until it is. */
  readonly pipeline: Readonly<Record<VectorClass, number>> | undefined;
  /** Until the result of a scalar instruction on integers is ready, and of one on floats. */
  readonly scalar: { readonly integer: number; readonly float: number };
  /** For how long a product of matrices keeps its unit. */
  readonly matrix: (opcode: string) => number;
}

/** From the last dword's start until a result is back. A vector access that misses the caches takes far longer. */
export const MEMORY_LATENCY = { scalarMemory: 30, lds: 20, vectorMemory: 320 } as const;
/** Until a wave issues again, after a branch that is taken. */
export const TAKEN_BRANCH_CYCLES = 32;

const PASS_CYCLES = 4;

function byPasses(unit: MatrixUnit): Timing["matrix"] {
  return (opcode) => PASS_CYCLES * unit.timing(opcode).passes;
}

export const GCN_TIMING: Timing = {
  issue: 4,
  lanes: 64,
  vector: {
    plain: 4,
    convert: 16,
    wide: 8,
    multiply: 16,
    transcendental: 16,
    add64: 32,
    convert64: 16,
    multiply64: 64,
    transcendental64: 64,
  },
  pipeline: undefined,
  scalar: { integer: 4, float: 4 },
  matrix: byPasses(CDNA1_MATRIX),
};

/** Vega 20 and MI100 have doubles at half the rate of floats. */
export const CDNA1_TIMING: Timing = {
  ...GCN_TIMING,
  vector: { ...GCN_TIMING.vector, add64: 8, multiply64: 8, transcendental64: 32 },
};

export const CDNA2_TIMING: Timing = {
  ...GCN_TIMING,
  vector: {
    ...GCN_TIMING.vector,
    wide: 4,
    multiply: 4,
    add64: 4,
    convert64: 4,
    multiply64: 4,
    transcendental64: 16,
  },
  matrix: byPasses(CDNA2_MATRIX),
};
export const CDNA3_TIMING: Timing = { ...CDNA2_TIMING, matrix: byPasses(CDNA3_MATRIX) };
export const CDNA4_TIMING: Timing = { ...CDNA2_TIMING, matrix: byPasses(CDNA4_MATRIX) };

export const RDNA1_TIMING: Timing = {
  issue: 1,
  lanes: 32,
  vector: {
    plain: 1,
    convert: 1,
    wide: 2,
    multiply: 4,
    transcendental: 4,
    add64: 16,
    convert64: 16,
    multiply64: 16,
    transcendental64: 16,
  },
  pipeline: {
    plain: 4,
    convert: 4,
    wide: 4,
    multiply: 4,
    transcendental: 6,
    add64: 6,
    convert64: 6,
    multiply64: 6,
    transcendental64: 8,
  },
  scalar: { integer: 2, float: 4 },
  matrix: (opcode) => (opcode.includes("IU4") ? 16 : 32),
};

export const RDNA3_TIMING: Timing = {
  ...RDNA1_TIMING,
  vector: { ...RDNA1_TIMING.vector, add64: 32, convert64: 32, multiply64: 32, transcendental64: 32 },
};

export const RDNA4_TIMING: Timing = {
  ...RDNA3_TIMING,
  matrix: (opcode) => (/X\d+_B?F16/.test(opcode) ? 16 : 8),
};
