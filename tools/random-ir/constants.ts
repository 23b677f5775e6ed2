/** Constants, most of them at the edges where instructions and their encodings change. */
import type { Random } from "../testing/random.ts";
import { FLOAT_FORMATS, isNumber, withLength, type FloatName, type NumberType, type Type } from "./types.ts";

const EDGE_INTEGERS = [0, 1, -1, 2, 3, 7, -16, -17, 64, 65, 255, 0x8000, 0xffff, 0xffffff, 0xffffffff];
/** Each is exact in every format. */
const EDGE_FLOATS = [0, -0, 0.5, -0.5, 1, -1, 2, 4, -4, 1.5, 3, 0.25, 255, Infinity, -Infinity, NaN];
const QUIET_NAN = "0x7FF8000000000000";

export function splat({ element, length }: NumberType, scalar: string | number | bigint): string {
  return length === 0 ? String(scalar) : `splat (${element} ${scalar})`;
}

/** The value must be exact in the type. */
export function floatText(value: number): string {
  if (Number.isNaN(value)) return QUIET_NAN;
  const view = new DataView(new ArrayBuffer(Float64Array.BYTES_PER_ELEMENT));
  view.setFloat64(0, value);
  return `0x${view.getBigUint64(0).toString(16).toUpperCase().padStart(16, "0")}`;
}

export function integerValue(random: Random, bits: number): bigint {
  const power = 1n << BigInt(random.pick([bits - 1, random.below(bits)]));
  const choices = [
    BigInt(random.pick(EDGE_INTEGERS)),
    power,
    power - 1n,
    random.anyMagnitude(bits),
    random.bits(bits),
  ];
  return BigInt.asIntN(bits, random.pick(choices));
}

function floatValue(random: Random, name: FloatName): number {
  if (random.oneIn(2)) return random.pick(EDGE_FLOATS);
  const fractionBits = FLOAT_FORMATS[name][1];
  const magnitude = (1 + Number(random.bits(fractionBits)) / 2 ** fractionBits) * 2 ** random.between(-8, 8);
  return random.oneIn(2) ? -magnitude : magnitude;
}

export function constant(random: Random, type: Type): string {
  const list = (fields: readonly Type[]): string =>
    fields.map((field) => `${field.text} ${constant(random, field)}`).join(", ");
  if (!isNumber(type)) return type.kind === "struct" ? `{ ${list(type.fields)} }` : `[${list(type.fields)}]`;
  if (type.length > 0) {
    const scalar = withLength(type, 0);
    return random.oneIn(2)
      ? splat(type, constant(random, scalar))
      : `<${list(Array<Type>(type.length).fill(scalar))}>`;
  }
  if (type.kind === "float") return floatText(floatValue(random, type.element as FloatName));
  return type.bits === 1 ? random.pick(["true", "false"]) : String(integerValue(random, type.bits));
}
