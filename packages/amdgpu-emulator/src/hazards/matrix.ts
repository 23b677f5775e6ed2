/** The wait states around MFMA and dot products, after the CDNA 3 manual's table of their dependencies. */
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
  writes,
} from "./roles.ts";
import type { Rule, Test } from "./rule.ts";

/** The wait states between an MFMA and each use of its registers. */
interface Latencies {
  /** Its result is exactly the next one's accumulator. */
  readonly chained: number;
  /** Its result overlaps that accumulator in another way. */
  readonly overlapped: number;
  /** Its result is a factor, is read by the VALU, or is overwritten. */
  readonly used: number;
  readonly stored: number;
  /** Its own accumulator is overwritten. */
  readonly released: number;
}

/** By the shape in an operation's name. An `X` after it is that of `XF32`. */
const PASSES: Table<number> = {
  "4X4X1": 2,
  "4X4X4": 2,
  "16X16X1": 8,
  "16X16X4": 8,
  "16X16X8X": 4,
  "16X16X16": 4,
  "16X16X32": 4,
  "32X32X1": 16,
  "32X32X2": 16,
  "32X32X4": 16,
  "32X32X4X": 8,
  "32X32X8": 8,
  "32X32X16": 8,
};
const MOST_PASSES = 16;

const isMfma = named(/^V_MFMA/);
const isDouble = named(/^V_MFMA_F64/);
const isSingle = named(/^V_MFMA_F32_\d+X\d+X\dF32/);
const isXdl: Test = (instruction) => !isDouble(instruction) && !isSingle(instruction);
const isDot = named(/^V_DOT/);

function cdna3Latencies(mfma: DecodedInstruction): Latencies {
  const shape = /\d+X\d+X\d+X?/.exec(mfma.operation)?.[0] ?? "";
  if (isDouble(mfma)) {
    return shape === "4X4X4"
      ? { chained: 4, overlapped: 4, used: 6, stored: 9, released: 0 }
      : { chained: 0, overlapped: 9, used: 11, stored: 18, released: 0 };
  }
  const passes = PASSES[shape] ?? MOST_PASSES;
  const chained = passes === 2 ? 2 : 0;
  return isSingle(mfma)
    ? { chained, overlapped: passes, used: passes + 2, stored: passes + 2, released: 0 }
    : { chained, overlapped: passes + 1, used: passes + 3, stored: passes + 3, released: passes - 1 };
}

const result = when(isMfma, writes);
const accumulator = when(isMfma, operands("src2"));
const factors = operands("src0", "src1");
const isPlainValu: Test = (instruction) => isValu(instruction) && !isMfma(instruction);
const plainWrites = vectors(either(when(isPlainValu, writes), when(isMemory, writes)));

function isChained(first: DecodedInstruction, second: DecodedInstruction): boolean {
  return result(first).join() === accumulator(second).join();
}

function isSameOperation(first: DecodedInstruction, second: DecodedInstruction): boolean {
  return first.operation === second.operation;
}

function matrixRules(latenciesOf: (mfma: DecodedInstruction) => Latencies): Rule[] {
  const latency =
    (use: keyof Latencies): Rule["distance"] =>
    (mfma) =>
      latenciesOf(mfma)[use];
  const dotResult = when(isDot, writes);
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
    waitStates(latency("used"), result, plainWrites, "overwrites a result of MFMA"),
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
    {
      ...waitStates(latency("overlapped"), result, accumulator, "accumulates onto part of a result of MFMA"),
      only: (first, second) => !isChained(first, second) && (isXdl(first) || !isXdl(second)),
    },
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

export const CDNA3_MATRIX: readonly Rule[] = matrixRules(cdna3Latencies);
