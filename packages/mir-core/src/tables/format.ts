/**
 * The layout of a target's packed tables, which `tools/tables` writes and this folder reads.
 *
 * Nearly everything is a string, because a JavaScript engine loads strings many times faster than
 * arrays or objects, and a string costs nothing more until it is decoded.
 */

/** Whole numbers in base 36, separated by commas. */
export type Row = string;

export const RADIX = 36;

export function readRow(row: Row): number[] {
  const items: (string | number)[] = row === "" ? [] : row.split(",");
  // In a new array, one large number would make V8 hold them all as floats, and then every width and count made from them.
  for (let at = 0; at < items.length; at++) items[at] = parseInt(String(items[at]), RADIX);
  return items as number[];
}

/**
 * Names in sorted order, each with a row, in pages of `PAGE_SIZE` entries separated by `;`.
 * An entry is `name row`. After a page's first entry, `N:` stands for the first N (in base 36)
 * characters of the name before.
 */
export type PackedDictionary = readonly string[];

export const PAGE_SIZE = 24;

/** A row of triples (first, count, step), each standing for that arithmetic progression. */
export type Runs = Row;

export function forEachInRuns(runs: readonly number[], visit: (value: number) => void): void {
  for (let at = 0; at < runs.length; at += 3) {
    for (let index = 0; index < runs[at + 1]; index++) visit(runs[at] + index * runs[at + 2]);
  }
}

/** The first two values of each run, and its last. */
export function runBoundaries(runs: readonly number[]): number[] {
  const values = new Set<number>();
  for (let at = 0; at < runs.length; at += 3) {
    const last = runs[at + 1] - 1;
    for (const index of [0, Math.min(1, last), last]) values.add(runs[at] + index * runs[at + 2]);
  }
  return [...values];
}

/**
 * Registers with regular names, numbers and units. Member `k` has LLVM's number `firstNumber + k`, is
 * made of `length` plain registers from index `k * step`, and is called `v2_v3_suffix` or the like.
 */
export type RegisterSeries = readonly [
  prefix: string,
  suffix: string,
  length: number,
  step: number,
  count: number,
  firstNumber: number,
  firstUnit: number,
  unitStep: number,
  width: number,
];

/** A register that belongs to no series. */
export type LoneRegister = readonly [name: string, number: number, unit: number, width: number];

export interface PackedBank {
  readonly name: string;
  readonly firstUnit: number;
  readonly unitCount: number;
  readonly registerWidth: number;
}

export interface PackedRegisters {
  readonly banks: readonly PackedBank[];
  /** One more than the highest of LLVM's register numbers. */
  readonly numberCount: number;
  readonly series: readonly RegisterSeries[];
  readonly lone: readonly LoneRegister[];
  readonly parts: PackedDictionary;
  /** An offset and a width for each entry of `parts`. */
  readonly partPlaces: Row;
  /** Rows of: width, whether allocatable, a bit for each bank, then the members' numbers as `Runs`. */
  readonly classes: PackedDictionary;
  /** The units that each named mask preserves. */
  readonly masks: Readonly<Record<string, Runs | undefined>>;
}

/** The flags of an opcode, in the order of their bits. */
export const OPCODE_FLAGS = [
  "isVariadic",
  "isTerminator",
  "isBranch",
  "isIndirectBranch",
  "isBarrier",
  "isCall",
  "isReturn",
  "isMeta",
  "isGeneric",
  "isMoveImmediate",
  "isRematerializable",
  "isConvergent",
  "mayLoad",
  "mayStore",
  "hasSideEffects",
] as const;

export const OPERAND_TYPES = ["any", "register", "immediate", "source", "block"] as const;

/** In place of an index that is absent. */
export const NONE = -1;

export interface PackedOpcodes {
  /** Rows of: an index into `shapes`, then numbers of the target's own. */
  readonly names: PackedDictionary;
  /**
   * What many opcodes share. Rows of: definition count, flags, an index into `operandLists`, two into
   * `registerLists` (implicit definitions and uses), then numbers of the target's own.
   */
  readonly shapes: readonly Row[];
  /** Indices into `operands`. */
  readonly operandLists: readonly Row[];
  /** Rows of: name, type, generic type index, tie, whether early-clobber, then the class: one, or one for each hardware mode. */
  readonly operands: readonly Row[];
  readonly operandNames: readonly string[];
  /** Register numbers. */
  readonly registerLists: readonly Row[];
}

export interface PackedProcessors {
  readonly features: readonly string[];
  /** For each feature, the indices of those that it implies directly. */
  readonly implications: readonly Row[];
  readonly cpus: readonly string[];
  /** For each CPU, the indices of the features that it names. */
  readonly cpuFeatures: readonly Row[];
}

/** The target's words in MIR text, besides registers and opcodes. */
export interface MirNames {
  readonly indices: readonly string[];
  readonly genericBanks: readonly string[];
  /** In the order of LLVM's ids and in LLVM's case, separated by spaces. */
  readonly registerClasses: string;
  readonly operandFlags: readonly string[];
  readonly memoryFlags: readonly string[];
}
