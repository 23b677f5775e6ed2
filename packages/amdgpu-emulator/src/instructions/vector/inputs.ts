/**
 * Reads a vector instruction's sources for all its lanes. The bits are fetched, moved between lanes, narrowed
 * and given their sign, and only then taken as numbers. Each input has a slot of spare rows to work in.
 */
import type { DecodedOperand } from "@wavesmith/amdgpu-machine";
import { type Lanes, MAX_LANES, Mode, type Row, type Wave } from "../../machine/wave.ts";
import {
  DOUBLE,
  doubleFromBits,
  FLOAT,
  type FloatFormat,
  floatFromBits,
  flushDenormal,
  HALF,
  halfFromBits,
} from "../../numbers/floats.ts";
import { lazily, rowReader, scalarReader } from "../behaviour.ts";
import type { Type } from "../operation.ts";

export type Values = Row | Float64Array;
export type Input = (wave: Wave, lanes: Lanes) => Values;
type BitsInput = (wave: Wave, lanes: Lanes) => Row;

/** Some bits of a dword. */
export interface Part {
  readonly offset: number;
  readonly bits: number;
}

export const WHOLE: Part = { offset: 0, bits: 32 };
export const LOW_HALF: Part = { offset: 0, bits: 16 };
export const HIGH_HALF: Part = { offset: 16, bits: 16 };

/** By the number that SDWA gives them. */
export const SDWA_PARTS: readonly Part[] = [
  ...[0, 8, 16, 24].map((offset) => ({ offset, bits: 8 })),
  LOW_HALF,
  HIGH_HALF,
  WHOLE,
];

export interface Source {
  readonly operand: DecodedOperand;
  readonly type: Type;
  /** What SDWA selects. */
  readonly part?: Part;
  /** For DPP: the lane that each lane reads, or -1 for a zero. It is filled before the read. */
  readonly from?: Int8Array;
}

export interface InputOptions {
  readonly clamps: boolean;
  readonly flushes: boolean;
}

export const FORMATS: Readonly<Partial<Record<Type, FloatFormat>>> = { f16: HALF, f32: FLOAT, f64: DOUBLE };

/** A format's two bits of denormal mode. */
export const Denormals = { KeepInputs: 1, KeepOutputs: 2 } as const;

export function denormalMode({ mode }: Wave, format: FloatFormat): number {
  return mode >> (format === FLOAT ? Mode.FloatDenormals : Mode.OtherDenormals);
}

export function isSixteenBits(type: Type | undefined): boolean {
  return type === "f16" || type === "i16" || type === "u16";
}

const MAX_INPUTS = 5;

interface Slot {
  readonly low: Row;
  readonly high: Row;
  readonly numbers: Float64Array;
}

const slots = lazily(() =>
  Array.from({ length: MAX_INPUTS }, (): Slot => ({
    low: new Int32Array(MAX_LANES),
    high: new Int32Array(MAX_LANES),
    numbers: new Float64Array(MAX_LANES),
  })),
);

const zeros = lazily(() => new Int32Array(MAX_LANES));
export const laneNumbers = lazily(() => new Int32Array(MAX_LANES).map((_, lane) => lane));
export const noInput: Input = zeros;

function moved(read: BitsInput, from: Int8Array, spare: Row): BitsInput {
  return (wave, lanes) => {
    const row = read(wave, lanes);
    for (let at = 0; at < lanes.count; at++) {
      const lane = lanes.list[at];
      spare[lane] = from[lane] < 0 ? 0 : row[from[lane]];
    }
    return spare;
  };
}

function extracted(read: BitsInput, { offset, bits }: Part, isSigned: boolean, spare: Row): BitsInput {
  const mask = isSigned ? -1 : (1 << bits) - 1;
  return (wave, lanes) => {
    const row = read(wave, lanes);
    for (let at = 0; at < lanes.count; at++) {
      const lane = lanes.list[at];
      spare[lane] = ((row[lane] << (32 - offset - bits)) >> (32 - bits)) & mask;
    }
    return spare;
  };
}

function signed(read: BitsInput, { neg, abs }: DecodedOperand, sign: number, spare: Row): BitsInput {
  const [kept, flipped] = [abs ? ~sign : -1, neg ? sign : 0];
  return (wave, lanes) => {
    const row = read(wave, lanes);
    for (let at = 0; at < lanes.count; at++) {
      const lane = lanes.list[at];
      spare[lane] = (row[lane] & kept) ^ flipped;
    }
    return spare;
  };
}

function bitsOf({ operand, type, part, from }: Source, dword: number, spare: Row): BitsInput {
  const isShort = isSixteenBits(type);
  let read: BitsInput = rowReader(operand, dword, spare);
  if (from) read = moved(read, from, spare);
  if (part && part !== WHOLE) read = extracted(read, part, operand.sext, spare);
  if (isShort || operand.bits === 16)
    read = extracted(read, operand.opSel ? HIGH_HALF : LOW_HALF, type === "i16", spare);
  const holdsSign = dword === 1 || (type !== "b64" && type !== "f64");
  return holdsSign && (operand.neg || operand.abs)
    ? signed(read, operand, isShort ? 1 << 15 : 1 << 31, spare)
    : read;
}

function maskInput(operand: DecodedOperand, spare: Row): Input {
  const readLow = scalarReader(operand, 0);
  const readHigh = scalarReader(operand, 1);
  return (wave, { count, list }) => {
    const low = readLow(wave);
    const high = wave.size === MAX_LANES ? readHigh(wave) : 0;
    for (let at = 0; at < count; at++) {
      const lane = list[at];
      spare[lane] = ((lane < 32 ? low : high) >> lane) & 1;
    }
    return spare;
  };
}

function unsignedInput(read: BitsInput, numbers: Float64Array): Input {
  return (wave, lanes) => {
    const row = read(wave, lanes);
    for (let at = 0; at < lanes.count; at++) numbers[lanes.list[at]] = row[lanes.list[at]] >>> 0;
    return numbers;
  };
}

function floatInput(
  source: Source,
  format: FloatFormat,
  { low, high, numbers }: Slot,
  flushes: boolean,
): Input {
  const readLow = bitsOf(source, 0, low);
  const readHigh = format === DOUBLE ? bitsOf(source, 1, high) : undefined;
  return (wave, lanes) => {
    const { count, list } = lanes;
    const row = readLow(wave, lanes);
    if (readHigh) {
      const upper = readHigh(wave, lanes);
      for (let at = 0; at < count; at++) numbers[list[at]] = doubleFromBits(row[list[at]], upper[list[at]]);
    } else if (format === FLOAT)
      for (let at = 0; at < count; at++) numbers[list[at]] = floatFromBits(row[list[at]]);
    else for (let at = 0; at < count; at++) numbers[list[at]] = halfFromBits(row[list[at]]);
    if (flushes || !(denormalMode(wave, format) & Denormals.KeepInputs)) {
      for (let at = 0; at < count; at++) numbers[list[at]] = flushDenormal(numbers[list[at]], format);
    }
    return numbers;
  };
}

/** The upper half of a packed operand, as an operand of its own. */
export function upperOperand(operand: DecodedOperand): DecodedOperand {
  return { ...operand, opSel: operand.opSelHi, neg: operand.negHi };
}

/** Appends the one or two inputs that a source makes. */
export function addInputs(inputs: Input[], source: Source, options: InputOptions): void {
  const { operand, type } = source;
  const slot = slots()[inputs.length];
  const format = FORMATS[type];
  if (format) inputs.push(floatInput(source, format, slot, options.flushes));
  else if (type === "mask") inputs.push(maskInput(operand, slot.low));
  else if (type === "b64") inputs.push(bitsOf(source, 0, slot.low), bitsOf(source, 1, slot.high));
  else if (type === "f16x2") {
    addInputs(inputs, { ...source, type: "f16" }, options);
    addInputs(inputs, { ...source, type: "f16", operand: upperOperand(operand) }, options);
  } else if (type === "b32" && options.clamps)
    inputs.push(unsignedInput(bitsOf(source, 0, slot.low), slot.numbers));
  else inputs.push(bitsOf(source, 0, slot.low));
}
