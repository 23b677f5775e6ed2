/** The wait states around MFMA and dot products, after the CDNA manuals' tables of their dependencies. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import type { Table } from "../instructions/behaviour.ts";
import { waitStates } from "./gfx9.ts";
import {
  either,
  EXEC,
  isMemory,
  isValu,
  named,
  not,
  operands,
  reads,
  vectors,
  when,
  WHOLE_WAVE,
  writes,
} from "./roles.ts";
import type { Rule, Test } from "./rule.ts";

/** The wait states between an MFMA and each use of its registers. */
interface Latencies {
  /** Its result is exactly the next one's accumulator. */
  readonly chained: number;
  /** Its result overlaps that accumulator in another way. */
  readonly overlapped: number;
  /** The same, where the next one runs on the VALU. */
  readonly overlappedOnValu: number;
  /** Its result is a factor, or is read by the VALU. */
  readonly used: number;
  readonly overwritten: number;
  readonly stored: number;
  /** Its own accumulator is overwritten. */
  readonly released: number;
}

/** From CDNA 3 on, by the shape in an operation's name. An `X` after it is that of `XF32`. */
const PASSES: Table<number> = {
  "4X4X1": 2,
  "4X4X4": 2,
  "16X16X1": 8,
  "16X16X4": 8,
  "16X16X8X": 4,
  "16X16X16": 4,
  "16X16X32": 4,
  "16X16X64": 4,
  "16X16X128": 4,
  "32X32X1": 16,
  "32X32X2": 16,
  "32X32X4": 16,
  "32X32X4X": 8,
  "32X32X8": 8,
  "32X32X16": 8,
  "32X32X32": 8,
  "32X32X64": 8,
};
const MOST_PASSES = 16;

const isMfma = named(/^V_(MFMA|SMFMAC)/);
const isDouble = named(/^V_MFMA_F64/);
const isSingle = named(/^V_MFMA_F32_\d+X\d+X\dF32/);
const isSingleOrDouble: Test = (instruction) => isSingle(instruction) || isDouble(instruction);
const isDot = named(/^V_DOT/);

function shapeOf({ operation }: DecodedInstruction): string {
  return /\d+X\d+X\d+X?/.exec(operation)?.[0] ?? "";
}

/** Before CDNA 3, only the side of the result matters. */
function passesBySide(mfma: DecodedInstruction): number {
  return Number.parseInt(shapeOf(mfma)) / 2;
}

function doubleLatencies(mfma: DecodedInstruction): Latencies {
  return shapeOf(mfma) === "4X4X4"
    ? { chained: 4, overlapped: 0, overlappedOnValu: 4, used: 6, overwritten: 6, stored: 9, released: 0 }
    : { chained: 0, overlapped: 0, overlappedOnValu: 9, used: 11, overwritten: 11, stored: 18, released: 0 };
}

/** The latencies of a result that is complete after so many wait states. */
function readyAfter(states: number): Pick<Latencies, "used" | "overwritten" | "stored"> {
  return { used: states, overwritten: states, stored: states };
}

function cdna2Latencies(mfma: DecodedInstruction): Latencies {
  if (isDouble(mfma)) return doubleLatencies(mfma);
  const passes = passesBySide(mfma);
  return {
    chained: 0,
    overlapped: passes,
    overlappedOnValu: passes + 1,
    ...readyAfter(passes + 3),
    released: passes - 1,
  };
}

/** Whether a product of mixed formats has one of the first two, which have 8 bits. */
function hasByteFactor({ operation, fields: { cbsz = 0, blgp = 0 } }: DecodedInstruction): boolean {
  return operation.endsWith("F8F6F4") && Math.min(cbsz, blgp) < 2;
}

function cdna3Latencies(mfma: DecodedInstruction): Latencies {
  if (isDouble(mfma)) return doubleLatencies(mfma);
  const passes = (PASSES[shapeOf(mfma)] ?? MOST_PASSES) * (hasByteFactor(mfma) ? 2 : 1);
  const chained = passes === 2 ? 2 : 0;
  return isSingle(mfma)
    ? { chained, overlapped: 0, overlappedOnValu: passes, ...readyAfter(passes + 2), released: 0 }
    : {
        chained,
        overlapped: passes + 1,
        overlappedOnValu: passes + 1,
        ...readyAfter(passes + 3),
        released: passes - 1,
      };
}

function cdna4Latencies(mfma: DecodedInstruction): Latencies {
  const earlier = cdna3Latencies(mfma);
  const isSmall = shapeOf(mfma) === "4X4X4";
  if (isSingle(mfma)) return earlier;
  if (isDouble(mfma)) return isSmall ? earlier : { ...earlier, overlappedOnValu: 17, used: 19 };
  const overlapped = earlier.overlapped + 1;
  return isSmall
    ? { ...earlier, overlapped }
    : { ...earlier, overlapped, overlappedOnValu: overlapped, ...readyAfter(earlier.used + 1) };
}

const result = when(isMfma, writes);
const accumulator = when(isMfma, operands("src2"));
const factors = operands("src0", "src1", "idx", "scale_src0", "scale_src1");
const isPlainValu: Test = (instruction) => isValu(instruction) && !isMfma(instruction);
const plainWrites = vectors(either(when(isPlainValu, writes), when(isMemory, writes)));

function isChained(first: DecodedInstruction, second: DecodedInstruction): boolean {
  return result(first).join() === accumulator(second).join();
}

function isSameOperation(first: DecodedInstruction, second: DecodedInstruction): boolean {
  return first.operation === second.operation;
}

/** `runsOnValu` picks the MFMAs that the matrix unit leaves to the VALU. */
function matrixRules(latenciesOf: (mfma: DecodedInstruction) => Latencies, runsOnValu: Test): Rule[] {
  const latency =
    (use: keyof Latencies): Rule["distance"] =>
    (mfma) =>
      latenciesOf(mfma)[use];
  const dotResult = when(isDot, writes);
  const overlapping = (use: keyof Latencies, isSecond: Test): Rule => ({
    ...waitStates(
      latency(use),
      result,
      when(isSecond, accumulator),
      "accumulates onto part of a result of MFMA",
    ),
    only: (first, second) => !isChained(first, second),
  });
  return [
    waitStates(2, when(isPlainValu, vectors(writes)), when(isMfma, reads), "gives MFMA a result of the VALU"),
    waitStates(4, when(isPlainValu, writes), when(isMfma, EXEC), "starts MFMA after the VALU wrote exec"),
    waitStates(
      latency("used"),
      result,
      either(when(isMfma, factors), when(isPlainValu, reads)),
      "reads a result of MFMA",
    ),
    waitStates(latency("stored"), result, when(isMemory, reads), "gives memory a result of MFMA"),
    waitStates(latency("overwritten"), result, plainWrites, "overwrites a result of MFMA"),
    waitStates(
      latency("released"),
      accumulator,
      plainWrites,
      "overwrites an accumulator that MFMA still reads",
    ),
    {
      ...waitStates(latency("chained"), result, accumulator, "accumulates onto a result of MFMA"),
      only: (first, second) =>
        isChained(first, second) && (!isDouble(first) || isSameOperation(first, second)),
    },
    overlapping("overlapped", not(runsOnValu)),
    overlapping("overlappedOnValu", runsOnValu),
    waitStates(
      2,
      when(isDouble, WHOLE_WAVE),
      when(named(/^V_FMAC?_F64/), WHOLE_WAVE),
      "needs the multiplier that MFMA has",
    ),
    waitStates(3, dotResult, when(isDot, factors), "multiplies the result of a dot product"),
    {
      ...waitStates(
        3,
        dotResult,
        when(not(isMfma), vectors(either(reads, writes))),
        "uses the result of a dot product",
      ),
      only: (first, second) => !isSameOperation(first, second),
    },
  ];
}

export const CDNA2_MATRIX: readonly Rule[] = matrixRules(cdna2Latencies, isDouble);
export const CDNA3_MATRIX: readonly Rule[] = matrixRules(cdna3Latencies, isSingleOrDouble);
export const CDNA4_MATRIX: readonly Rule[] = matrixRules(cdna4Latencies, isSingleOrDouble);

const isAgprRead = named(/^V_ACCVGPR_READ/);
const isAgprWrite = named(/^V_ACCVGPR_WRITE/);
const agprReads = when(isAgprRead, reads);
const agprWrites = when(isAgprWrite, writes);
const feedsMatrixUnit: Test = (instruction) => isMfma(instruction) || isAgprWrite(instruction);
const vgprWrites = when((instruction) => isValu(instruction) && !feedsMatrixUnit(instruction), writes);

/** Here only the two moves and MFMA reach the AGPRs, and every result of MFMA is in them. */
export const CDNA1_MATRIX: readonly Rule[] = [
  waitStates(
    2,
    vectors(vgprWrites),
    when(feedsMatrixUnit, reads),
    "gives the matrix unit a result of the VALU",
  ),
  waitStates(4, vgprWrites, when(feedsMatrixUnit, EXEC), "uses the matrix unit after the VALU wrote exec"),
  waitStates(4, result, when(isMfma, factors), "multiplies a result of MFMA"),
  {
    ...waitStates(2, result, accumulator, "accumulates onto part of a result of MFMA"),
    only: (first, second) => !isChained(first, second),
  },
  waitStates((mfma) => passesBySide(mfma) + 2, result, agprReads, "reads a result of MFMA"),
  waitStates((mfma) => passesBySide(mfma) - 1, result, agprWrites, "overwrites a result of MFMA"),
  waitStates(
    (mfma) => passesBySide(mfma) - 3,
    accumulator,
    agprWrites,
    "overwrites an accumulator that MFMA still reads",
  ),
  waitStates(1, agprWrites, accumulator, "accumulates onto an AGPR that was just written"),
  waitStates(3, agprWrites, either(when(isMfma, factors), agprReads), "reads an AGPR that was just written"),
  waitStates(2, when(isAgprRead, writes), when(isMemory, reads), "gives memory a copy of an AGPR"),
];
