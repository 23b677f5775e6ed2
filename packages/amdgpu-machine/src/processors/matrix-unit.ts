/** How long each MFMA instruction takes, as the wait states that it asks of the instructions after it. */

/** Narrow inputs go to the `xdl` pipe. Where there are `single` and `double`, they share the VALU's multipliers. */
export type MatrixPipe = "xdl" | "single" | "double";

export interface MatrixTiming {
  readonly pipe: MatrixPipe;
  /** For how many passes of four cycles it keeps that pipe. */
  readonly passes: number;
  /** Before an MFMA accumulates onto exactly its result. */
  readonly sameAccumulator: number;
  /** Before one accumulates onto registers that overlap its result, by the pipe of that later one. */
  readonly otherAccumulator: Readonly<Record<MatrixPipe, number>>;
  /** Before its result is a factor. */
  readonly factor: number;
  /** Before its result is read by the VALU. */
  readonly read: number;
  /** Before its result is read by an access or an export. */
  readonly stored: number;
  /** Before its result is overwritten, other than by an MFMA. */
  readonly overwritten: number;
  /** Before the accumulator that it reads is overwritten. */
  readonly accumulatorRead: number;
}

export interface MatrixUnit {
  /** A name without a shape gets the slowest. */
  timing(opcode: string): MatrixTiming;
  /** Whether copies to and from AGPRs go through the unit, and so have hazards of their own. */
  readonly copiesAgprs: boolean;
  /** Whether dot products go through it. */
  readonly runsDotProducts: boolean;
  /** Whether a `double` MFMA makes the access after it miss its stall for a VALU result. */
  readonly doubleHidesResults: boolean;
}

/** How many passes of four cycles a shape takes. The first row that matches decides. */
type Passes = readonly (readonly [RegExp, number])[];

const FEWEST_PASSES = 2;
const MOST_PASSES = 16;
const CDNA1_PASSES: Passes = [
  [/_4X4X/, 2],
  [/_16X16X/, 8],
];
const CDNA3_PASSES: Passes = [
  [/_4X4X/, 2],
  [/_16X16X[14][FBI]/, 8],
  [/_16X16X/, 4],
  [/_32X32X[124][FBI]/, 16],
  [/_32X32X/, 8],
];
/** A product of mixed formats takes twice as long if either has 8 bits. */
const CDNA4_PASSES: Passes = [[/_16X16X128_F8F6F4.*_f8/, 8], [/_32X32X64_F8F6F4.*_f8/, 16], ...CDNA3_PASSES];

function passesOf(table: Passes, opcode: string): number {
  return table.find(([shape]) => shape.test(opcode))?.[1] ?? MOST_PASSES;
}

function pipeOf(opcode: string): MatrixPipe {
  if (opcode.includes("F64_")) return "double";
  return /X\dF32/.test(opcode) ? "single" : "xdl";
}

function beforeAnyPipe(states: number): MatrixTiming["otherAccumulator"] {
  return { xdl: states, single: states, double: states };
}

function beforeAnyUse(states: number): Pick<MatrixTiming, "factor" | "read" | "stored" | "overwritten"> {
  return { factor: states, read: states, stored: states, overwritten: states };
}

function cdna1Timing(opcode: string): MatrixTiming {
  const passes = passesOf(CDNA1_PASSES, opcode);
  return {
    pipe: "xdl",
    passes,
    sameAccumulator: 0,
    otherAccumulator: beforeAnyPipe(2),
    ...beforeAnyUse(passes + 2),
    factor: 4,
    overwritten: passes - 1,
    accumulatorRead: Math.max(passes - 3, 0),
  };
}

function doubleTiming(opcode: string): MatrixTiming {
  const isSmall = opcode.includes("_4X4X");
  return {
    pipe: "double",
    passes: isSmall ? 4 : 8,
    sameAccumulator: isSmall ? 4 : 0,
    otherAccumulator: { ...beforeAnyPipe(isSmall ? 4 : 9), xdl: 0 },
    ...beforeAnyUse(isSmall ? 6 : 11),
    stored: isSmall ? 9 : 18,
    accumulatorRead: 0,
  };
}

function cdna2Timing(opcode: string): MatrixTiming {
  if (pipeOf(opcode) === "double") return doubleTiming(opcode);
  const passes = passesOf(CDNA1_PASSES, opcode);
  return {
    pipe: "xdl",
    passes,
    sameAccumulator: 0,
    otherAccumulator: { ...beforeAnyPipe(passes), double: passes + 1 },
    ...beforeAnyUse(passes + 3),
    accumulatorRead: passes - 1,
  };
}

function cdna3Timing(opcode: string, passes = passesOf(CDNA3_PASSES, opcode)): MatrixTiming {
  const pipe = pipeOf(opcode);
  if (pipe === "double") return doubleTiming(opcode);
  const isXdl = pipe === "xdl";
  return {
    pipe,
    passes,
    sameAccumulator: passes === FEWEST_PASSES ? 2 : 0,
    otherAccumulator: isXdl ? beforeAnyPipe(passes + 1) : { ...beforeAnyPipe(passes), xdl: 0 },
    ...beforeAnyUse(passes + (isXdl ? 3 : 2)),
    accumulatorRead: isXdl ? passes - 1 : 0,
  };
}

/** Its `xdl` pipe is one state longer, and its large `double` product takes twice the passes. */
function cdna4Timing(opcode: string): MatrixTiming {
  const passes = passesOf(CDNA4_PASSES, opcode);
  const before = cdna3Timing(opcode, passes);
  if (before.pipe === "double" && opcode.includes("_16X16X"))
    return {
      ...before,
      passes: 16,
      otherAccumulator: { ...beforeAnyPipe(17), xdl: 0 },
      factor: 19,
      read: 19,
    };
  if (before.pipe !== "xdl") return before;
  if (passes === FEWEST_PASSES)
    return { ...before, otherAccumulator: { ...before.otherAccumulator, xdl: passes + 2 } };
  return { ...before, otherAccumulator: beforeAnyPipe(passes + 2), ...beforeAnyUse(passes + 4) };
}

export const CDNA1_MATRIX: MatrixUnit = {
  timing: cdna1Timing,
  copiesAgprs: true,
  runsDotProducts: false,
  doubleHidesResults: false,
};
export const CDNA2_MATRIX: MatrixUnit = {
  timing: cdna2Timing,
  copiesAgprs: false,
  runsDotProducts: true,
  doubleHidesResults: true,
};
export const CDNA3_MATRIX: MatrixUnit = { ...CDNA2_MATRIX, timing: cdna3Timing, doubleHidesResults: false };
export const CDNA4_MATRIX: MatrixUnit = { ...CDNA3_MATRIX, timing: cdna4Timing };
