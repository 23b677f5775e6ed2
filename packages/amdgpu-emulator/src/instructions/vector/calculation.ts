/** Applies an operation to each lane's inputs, and turns the results into bits. */
import { notEmulated } from "../../fault.ts";
import { type Lanes, MAX_LANES, Mode, type Row, type Wave } from "../../machine/wave.ts";
import {
  DOUBLE,
  doubleHighBits,
  doubleLowBits,
  FLOAT,
  type FloatFormat,
  floatToBits,
  flushDenormal,
  halfToBits,
  Rounding,
  roundTo,
} from "../../numbers/floats.ts";
import { saturate, unsignedField } from "../../numbers/integers.ts";
import { lazily } from "../behaviour.ts";
import type { Formula, Operation, Type } from "../operation.ts";
import { denormalMode, Denormals, FORMATS, type Input, noInput, type Values } from "./inputs.ts";

/** Results on their way to registers. Nothing is written until every source has been read. */
export class Results {
  readonly low: Row = new Int32Array(MAX_LANES);
  readonly high: Row = new Int32Array(MAX_LANES);
  readonly numbers = new Float64Array(MAX_LANES);
  /** A lane mask, with zeros for the lanes that did not run. */
  readonly flags = new Int32Array(2);
}

/** Two, for instructions that are made of two calculations. */
export const resultPair = lazily(() => [new Results(), new Results()]);

export type Stage = (wave: Wave, lanes: Lanes) => void;

export interface OutputModifiers {
  readonly clamp?: number;
  readonly omod?: number;
}

const OUTPUT_FACTORS = [1, 2, 4, 0.5];

const RANGES: Readonly<Partial<Record<Type, readonly [number, number]>>> = {
  b32: [0, 2 ** 32 - 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u16: [0, 0xffff],
  i16: [-0x8000, 0x7fff],
};

function apply(
  formula: Formula,
  { count, list }: Lanes,
  out: Values,
  a: Values,
  b: Values,
  c: Values,
  d: Values,
  e: Values,
): void {
  for (let at = 0; at < count; at++) {
    const lane = list[at];
    out[lane] = formula(a[lane], b[lane], c[lane], d[lane], e[lane]);
  }
}

function test(
  formula: Formula<boolean>,
  { count, list }: Lanes,
  out: Row,
  a: Values,
  b: Values,
  c: Values,
  d: Values,
): void {
  out[0] = out[1] = 0;
  for (let at = 0; at < count; at++) {
    const lane = list[at];
    if (formula(a[lane], b[lane], c[lane], d[lane], 0)) out[lane >> 5] |= 1 << lane;
  }
}

function saturation([least, most]: readonly [number, number], { low, numbers }: Results): Stage {
  return (_, { count, list }) => {
    for (let at = 0; at < count; at++) low[list[at]] = saturate(numbers[list[at]], least, most);
  };
}

function roundingOf({ mode }: Wave, format: FloatFormat | undefined): number {
  return unsignedField(mode, format === FLOAT ? Mode.FloatRounding : Mode.OtherRounding, 2);
}

function floatEncoding(
  format: FloatFormat,
  operation: Operation,
  { clamp, omod = 0 }: OutputModifiers,
  results: Results,
): Stage {
  const { low, high, numbers } = results;
  return (wave, { count, list }) => {
    const { mode } = wave;
    const rounding = roundingOf(wave, format);
    const factor = (mode >> Mode.Ieee) & 1 ? 1 : OUTPUT_FACTORS[omod];
    const flushes = operation.flushes === true || !(denormalMode(wave, format) & Denormals.KeepOutputs);
    if (clamp || flushes || factor !== 1 || rounding !== Rounding.Nearest) {
      for (let at = 0; at < count; at++) {
        let value = numbers[list[at]] * factor;
        if (format !== DOUBLE) value = roundTo(value, format, rounding);
        if (clamp && (!Number.isNaN(value) || (mode >> Mode.Dx10Clamp) & 1)) value = saturate(value, 0, 1);
        numbers[list[at]] = flushes ? flushDenormal(value, format) : value;
      }
    }
    if (format === FLOAT) for (let at = 0; at < count; at++) low[list[at]] = floatToBits(numbers[list[at]]);
    else if (format === DOUBLE) {
      for (let at = 0; at < count; at++) low[list[at]] = doubleLowBits(numbers[list[at]]);
      for (let at = 0; at < count; at++) high[list[at]] = doubleHighBits(numbers[list[at]]);
    } else for (let at = 0; at < count; at++) low[list[at]] = halfToBits(numbers[list[at]]);
  };
}

/** `undefined` for an integer that simply wraps. */
function encoding(operation: Operation, modifiers: OutputModifiers, results: Results): Stage | undefined {
  const { result } = operation;
  if (!result) return undefined;
  const format = FORMATS[result];
  if (format) return floatEncoding(format, operation, modifiers, results);
  if (!modifiers.clamp) return undefined;
  const range = RANGES[result];
  if (!range) throw notEmulated("how to clamp this result");
  return saturation(range, results);
}

export function calculation(
  operation: Operation,
  inputs: readonly Input[],
  modifiers: OutputModifiers,
  results: Results,
): Stage {
  const { high, flag, directed, result } = operation;
  const format = result && FORMATS[result];
  const [readA = noInput, readB = noInput, readC = noInput, readD = noInput, readE = noInput] = inputs;
  const encode = encoding(operation, modifiers, results);
  return (wave, lanes) => {
    const a = readA(wave, lanes);
    const b = readB(wave, lanes);
    const c = readC(wave, lanes);
    const d = readD(wave, lanes);
    const e = readE(wave, lanes);
    if (flag) test(flag, lanes, results.flags, a, b, c, d);
    const rounding = directed ? roundingOf(wave, format) : Rounding.Nearest;
    const value = rounding === Rounding.Nearest ? operation.value : directed?.(rounding);
    if (value) apply(value, lanes, encode ? results.numbers : results.low, a, b, c, d, e);
    if (high) apply(high, lanes, results.high, a, b, c, d, e);
    encode?.(wave, lanes);
  };
}
