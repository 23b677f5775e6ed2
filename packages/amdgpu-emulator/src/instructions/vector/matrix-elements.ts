/** Moves a matrix between its registers and a list of numbers: lane 0's elements, then lane 1's, and so on. */
import type { AmdgpuTarget, DecodedOperand } from "@wavesmith/amdgpu-machine";
import { MAX_LANES, type Wave } from "../../machine/wave.ts";
import {
  bfloatFromBits,
  bfloatToBits,
  doubleFromBits,
  doubleHighBits,
  doubleLowBits,
  floatFromBits,
  floatToBits,
  halfFromBits,
  halfToBits,
} from "../../numbers/floats.ts";
import { signExtend } from "../../numbers/integers.ts";
import { smallFloats } from "../../numbers/small-floats.ts";
import { isVectorRegister, rowOf, scalarReader, type Table } from "../behaviour.ts";
import { readField, writeField } from "../fields.ts";

export interface ElementType {
  readonly bits: number;
  readonly decode: (low: number, high: number) => number;
  readonly encode?: (value: number) => number;
}

/** XF32 is a float of which only ten bits of fraction are read. */
const XF32_MASK = -1 << 13;

export function elementTypes(isSigned: boolean, { code }: AmdgpuTarget): Table<ElementType> {
  const integer = (bits: number, signed: boolean): ElementType => ({
    bits,
    decode: (low) => (signed ? signExtend(low, bits) : low),
  });
  return {
    F64: { bits: 64, decode: doubleFromBits, encode: doubleLowBits },
    F32: { bits: 32, decode: floatFromBits, encode: floatToBits },
    XF32: { bits: 32, decode: (low) => floatFromBits(low & XF32_MASK) },
    F16: { bits: 16, decode: halfFromBits, encode: halfToBits },
    BF16: { bits: 16, decode: bfloatFromBits, encode: bfloatToBits },
    ...smallFloats(code.behaviour.byteFloats),
    I32: { ...integer(32, true), encode: (value) => value },
    I8: integer(8, true),
    IU8: integer(8, isSigned),
    IU4: integer(4, isSigned),
  };
}

/** How an operand's elements lie in its registers. */
export interface Elements {
  readonly operand: DecodedOperand;
  readonly type: ElementType;
  readonly count: number;
  /** Element `n` starts at bit `first + n * stride`. */
  readonly first: number;
  readonly stride: number;
}

export function dense(operand: DecodedOperand, type: ElementType, bits = operand.bits): Elements {
  return { operand, type, count: bits / type.bits, first: 0, stride: type.bits };
}

/** What an instruction's modifiers do to an element. */
export type Adjustment = (value: number, element: number) => number;

/** A constant is in every element. */
export function reader(
  { operand, type, count, first, stride }: Elements,
  adjust: Adjustment | undefined,
): (wave: Wave) => Float64Array {
  const values = new Float64Array(MAX_LANES * count);
  if (!isVectorRegister(operand.value)) {
    const [low, high] = [scalarReader(operand, 0), scalarReader(operand, 1)];
    // An inline float in an operand this wide may be decoded as a double, whatever the elements are.
    const decode =
      operand.value.kind === "constant" && operand.value.low === 0 ? doubleFromBits : type.decode;
    return (wave) => {
      const value = decode(low(wave), high(wave));
      return values.fill(adjust ? adjust(value, 0) : value);
    };
  }
  const firstRow = rowOf(operand);
  const { bits, decode } = type;
  const isFloat = decode === floatFromBits;
  const table = tableOf(type);
  return ({ rows, size }) => {
    for (let element = 0; element < count; element++) {
      const bit = first + element * stride;
      const [low, high] = [rows[firstRow + (bit >> 5)], rows[firstRow + (bit >> 5) + Number(bits === 64)]];
      // The usual types have loops of their own, in which V8 calls nothing and so boxes no number.
      if (table)
        for (let lane = 0; lane < size; lane++)
          values[lane * count + element] = table[readField(rows, firstRow, lane, bit, bits)];
      else if (isFloat)
        for (let lane = 0; lane < size; lane++) values[lane * count + element] = floatFromBits(low[lane]);
      else
        for (let lane = 0; lane < size; lane++)
          values[lane * count + element] = decode(low[lane], high[lane]);
    }
    if (adjust) for (let at = 0; at < size * count; at++) values[at] = adjust(values[at], at % count);
    return values;
  };
}

const tables = new WeakMap<ElementType["decode"], Float32Array>();

/** Every value of a type of up to 16 bits. */
function tableOf({ bits, decode }: ElementType): Float32Array | undefined {
  if (bits > 16) return undefined;
  const table = tables.get(decode) ?? new Float32Array(1 << bits).map((_, pattern) => decode(pattern, 0));
  tables.set(decode, table);
  return table;
}

export function writer({
  operand,
  type,
  count,
  first,
  stride,
}: Elements): (wave: Wave, values: Float64Array) => void {
  const firstRow = rowOf(operand);
  const { bits, encode } = type;
  return ({ rows, size }, values) => {
    for (let element = 0; element < count; element++) {
      const bit = first + element * stride;
      const row = rows[firstRow + (bit >> 5)];
      for (let lane = 0; lane < size; lane++) {
        const value = values[lane * count + element];
        if (encode === floatToBits) row[lane] = floatToBits(value);
        else writeField(rows, firstRow, lane, bit, Math.min(bits, 32), encode?.(value) ?? 0);
        if (bits === 64) writeField(rows, firstRow, lane, bit + 32, 32, doubleHighBits(value));
      }
    }
  };
}
