/**
 * Conversions between wide and small floats that have a scale, round at random, or both. The name says all: the
 * formats, how many values there are, and so which source is which. Only a scale's exponent counts. Widening multiplies
 * by it, and narrowing divides.
 */
import type { DecodedInstruction, DecodedOperand } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { MAX_LANES, Mode, type Wave } from "../../machine/wave.ts";
import {
  BFLOAT,
  bfloatFromBits,
  bfloatToBits,
  FLOAT,
  floatFromBits,
  floatToBits,
  HALF,
  halfFromBits,
  halfToBits,
} from "../../numbers/floats.ts";
import {
  nextRandom,
  roundStochastically,
  scaleFromBits,
  type SmallFloat,
  smallFloats,
  withinRange,
} from "../../numbers/small-floats.ts";
import { type Builder, operandOf, rowOf, rowReader } from "../behaviour.ts";
import { readField, writeField } from "../fields.ts";

const NAME =
  /^V_CVT_(?=SCALEF32|SR)(SCALEF32_)?(SR_)?(?:(PK|PK32|2XPK16)_)?(B?FP?\d+)_(B?FP?\d+)(?:_gfx12)?$/;

const WIDE_FLOATS: Readonly<Record<string, SmallFloat>> = {
  F32: { ...FLOAT, bits: 32, decode: floatFromBits, encode: floatToBits },
  F16: { ...HALF, bits: 16, decode: halfFromBits, encode: halfToBits },
  BF16: { ...BFLOAT, bits: 16, decode: bfloatFromBits, encode: bfloatToBits },
};

/** Gives a lane's elements by their numbers. The first starts at bit `first`. */
function elementsOf(
  operand: DecodedOperand,
  { bits, decode }: SmallFloat,
  first: number,
): (wave: Wave) => (lane: number, index: number) => number {
  const readers = Array.from({ length: Math.ceil(operand.bits / 32) }, (_, dword) =>
    rowReader(operand, dword, new Int32Array(MAX_LANES)),
  );
  return (wave) => {
    const rows = readers.map((read) => read(wave));
    return (lane, index) => {
      const value = decode(readField(rows, 0, lane, first + index * bits, bits));
      return (operand.neg ? -1 : 1) * (operand.abs ? Math.abs(value) : value);
    };
  };
}

/** Where a value of so many bits starts in its register. Two `op_sel` bits pick a byte, and one a half. */
function startOf(bits: number, byte: readonly (DecodedOperand | undefined)[], half: DecodedOperand): number {
  if (bits === 8) return (byte[0]?.opSel ? 8 : 0) + (byte[1]?.opSel ? 16 : 0);
  return bits === 16 && half.opSel ? 16 : 0;
}

function resultStart(instruction: DecodedInstruction, bits: number): number {
  const { fields, operands } = instruction;
  const result = operandOf(instruction, "vdst");
  return fields.byte_sel === undefined ? startOf(bits, [operands.src2, result], result) : 8 * fields.byte_sel;
}

export const scaledConversion: Builder = (instruction, context) => {
  const match: (string | undefined)[] | null = NAME.exec(instruction.operation);
  if (!match) return undefined;
  if (instruction.extension) throw notEmulated(`this conversion with ${instruction.extension}`);
  const [, isScaled, isRandom, packing, ...names] = match;
  const formats = { ...WIDE_FLOATS, ...smallFloats(context.code.behaviour.byteFloats) };
  const [to, from] = names.map((name) => formats[name ?? ""]);
  const count = packing === undefined ? 1 : packing === "PK" ? 2 : 32;
  const narrows = to.bits < from.bits;
  // Two sources take turns to give the elements.
  const ways = packing === "2XPK16" || (packing === "PK" && from.bits === 32 && !isRandom) ? 2 : 1;
  const source = (index: number): DecodedOperand => operandOf(instruction, `src${index}`);
  const first = startOf(count * from.bits, [source(0), source(1)], source(0));
  const sources = Array.from({ length: ways }, (_, index) => elementsOf(source(index), from, first));
  const [readRandom, readScale] = [
    isRandom ? source(1) : undefined,
    isScaled ? source(isRandom ? 2 : ways) : undefined,
  ].map((operand) => rowReader(operand, 0, new Int32Array(MAX_LANES)));
  const resultRow = rowOf(operandOf(instruction, "vdst"));
  const start = resultStart(instruction, count * to.bits);
  return (wave) => {
    const elements = sources.map((read) => read(wave));
    const [randoms, scales] = [readRandom(wave), readScale(wave)];
    const saturates = narrows && (wave.mode >> Mode.Saturates) & 1;
    const active = wave.activeLanes();
    for (const lane of active.list.subarray(0, active.count)) {
      const scale = isScaled ? scaleFromBits(scales[lane] >> FLOAT.fractionBits) : 1;
      let random = randoms[lane];
      const results = Array.from({ length: count }, (_, index) => {
        let value = elements[index % ways](lane, Math.floor(index / ways)) * (narrows ? 1 / scale : scale);
        if (isRandom) value = roundStochastically(value, to, random);
        random = nextRandom(random);
        return to.encode(saturates ? withinRange(value, to) : value);
      });
      results.forEach((bits, index) => {
        writeField(wave.rows, resultRow, lane, start + index * to.bits, to.bits, bits);
      });
    }
  };
};
