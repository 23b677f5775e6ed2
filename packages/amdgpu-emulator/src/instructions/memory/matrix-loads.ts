/** Loads whose lanes do not keep what they read: those that transpose, and those that go straight to LDS. */
import { Scalar } from "@wavesmith/amdgpu-machine";
import { MAX_LANES } from "../../machine/wave.ts";
import { signExtend } from "../../numbers/integers.ts";
import { type Builder, operandOf, rowOf, type Table } from "../behaviour.ts";
import { readField, writeField } from "../fields.ts";
import { locatorOf } from "./addressing.ts";
import { copyOf } from "./transfers.ts";
import { forEachLane } from "./vector-memory.ts";

/** Lane `l` gets element `l % n` of the `n` that each of several lanes has read. */
interface Transposition {
  readonly elementBits: number;
  /** How much a lane reads. */
  readonly dwords: number;
  readonly sourceOf: (lane: number, element: number) => number;
}

/** The upper half of a wave64 reads nothing, and gets the last four elements. */
const withinEight: Transposition["sourceOf"] = (lane, element) => (lane & 24) + 4 * (lane >> 5) + element;

const TRANSPOSITIONS: Table<Transposition> = {
  DS_READ_B64_TR_B16: {
    elementBits: 16,
    dwords: 2,
    sourceOf: (lane, element) => (lane & 48) + ((lane >> 2) & 3) + 4 * element,
  },
  DS_READ_B64_TR_B8: {
    elementBits: 8,
    dwords: 2,
    sourceOf: (lane, element) => (lane & 48) + ((lane >> 3) & 1) + 2 * element,
  },
  DS_READ_B96_TR_B6: {
    elementBits: 6,
    dwords: 3,
    sourceOf: (lane, element) => (lane & 32) + ((lane & 16) >> 2) + (element & 3) + 2 * (element & 12),
  },
  DS_READ_B64_TR_B4: {
    elementBits: 4,
    dwords: 2,
    sourceOf: (lane, element) => (lane & 32) + ((lane & 16) >> 1) + (element & 7) + 2 * (element & 8),
  },
  GLOBAL_LOAD_TR_B64: { elementBits: 8, dwords: 2, sourceOf: withinEight },
  GLOBAL_LOAD_TR_B128: { elementBits: 16, dwords: 4, sourceOf: withinEight },
};

export const transposingLoad: Builder = (instruction, context) => {
  const transposition = TRANSPOSITIONS[instruction.operation];
  if (!transposition) return undefined;
  const { elementBits: bits, dwords, sourceOf } = transposition;
  const result = operandOf(instruction, "vdst");
  const resultRow = rowOf(result);
  const [read, received] = [(32 * dwords) / bits, result.bits / bits];
  const loaded = Array.from({ length: dwords }, () => new Int32Array(MAX_LANES));
  const load = forEachLane(locatorOf(instruction, context), ({ size }, lane, space, { address }) => {
    if (lane * read >= size * received) return;
    for (const [dword, row] of loaded.entries()) row[lane] = space.load(address + 4 * dword, 4);
  });
  return (wave) => {
    for (const row of loaded) wave.surroundings.garbage.fill(row);
    load(wave);
    const { count, list } = wave.activeLanes();
    for (const lane of list.subarray(0, count)) {
      for (let element = 0; element < received; element++) {
        const value = readField(loaded, 0, sourceOf(lane, element), (lane % read) * bits, bits);
        writeField(wave.rows, resultRow, lane, element * bits, bits, value);
      }
    }
  };
};

/** From m0 and the instruction's offset on, each lane has one dword of LDS, or four if it copies more than one. */
export const copyToLds: Builder = (instruction, context) => {
  const transfer = copyOf(instruction);
  if (!transfer) return undefined;
  const { bytes, isSigned } = transfer;
  const { offset = 0 } = instruction.fields;
  const [unit, stride] = bytes > 4 ? [4, 16] : [bytes, 4];
  return forEachLane(locatorOf(instruction, context), (wave, lane, space, { address, room }) => {
    const destination = wave.scalars[Scalar.M0] + offset + lane * stride;
    for (let at = 0; at < bytes; at += unit) {
      const value = at + unit <= room ? space.load(address + at, unit) : 0;
      wave.surroundings.lds.store(destination + at, 4, isSigned ? signExtend(value, 8 * unit) : value);
      wave.waits.copyTo(destination + at);
    }
  });
};
