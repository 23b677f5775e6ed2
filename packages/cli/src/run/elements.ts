/** Elements to and from text. */
import { FLOAT } from "@wavesmith/amdgpu-emulator/internal";
import { invalid } from "@wavesmith/diagnostics";
import { isFloat, type ElementType, type FloatType, type IntegerType } from "./element-types.ts";

const BITS_PER_BYTE = 8;
const INTEGER = /^([-+]?)(\d+|0x[\da-f]+)$/i;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const SPECIAL_FLOATS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);
/** A decimal of up to so many digits survives being a normal float, so a shorter one need not be tried. */
const FLOAT_DIGITS = 6;
const ONE_ELEMENT = new DataView(new ArrayBuffer(Float64Array.BYTES_PER_ELEMENT));

export function encode(words: readonly string[], type: ElementType): Uint8Array {
  const view = new DataView(new ArrayBuffer(words.length * type.bytes));
  for (const [index, word] of words.entries()) {
    if (isFloat(type)) type.set(view, index * type.bytes, parseFloatWord(word, type));
    else setInteger(view, index * type.bytes, type, parseInteger(word, type));
  }
  return new Uint8Array(view.buffer);
}

/** The elements 0, 1, 2 and so on. Narrow integers wrap around. */
export function countUp(count: number, type: ElementType): Uint8Array {
  const view = new DataView(new ArrayBuffer(count * type.bytes));
  for (let index = 0; index < count; index++) {
    if (isFloat(type)) type.set(view, index * type.bytes, index);
    else setInteger(view, index * type.bytes, type, BigInt(index));
  }
  return new Uint8Array(view.buffer);
}

/** Each element as the shortest text that reads back as it. */
export function decode(bytes: Uint8Array, type: ElementType): string[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Array.from({ length: bytes.length / type.bytes }, (_, index) =>
    isFloat(type)
      ? spellFloat(type.get(view, index * type.bytes), type)
      : String(getInteger(view, index * type.bytes, type)),
  );
}

/** Decimal numbers must be in the type's range. Hexadecimal ones may also give a signed type's bits. */
function parseInteger(word: string, { name, letter, bytes }: IntegerType): bigint {
  const match = INTEGER.exec(word);
  if (!match) throw invalid({ message: `'${word}' is not a whole number, as ${name} needs` });
  const value = match[1] === "-" ? -BigInt(match[2]) : BigInt(match[2]);
  const count = 1n << BigInt(bytes * BITS_PER_BYTE);
  const lowest = letter === "i" ? -count / 2n : 0n;
  const end = /x/i.test(word) ? count : lowest + count;
  if (value >= lowest && value < end) return value;
  throw invalid({
    message: `${word} does not fit in ${name}, which holds ${lowest} to ${lowest + count - 1n}`,
  });
}

function parseFloatWord(word: string, type: FloatType): number {
  const special = SPECIAL_FLOATS.get(word.toLowerCase().replace(/^\+|^-(?=nan)/, ""));
  if (special !== undefined) {
    if (Object.is(rounded(special, type), special)) return special;
    throw invalid({ message: `${type.name} has no infinity` });
  }
  if (!DECIMAL.test(word)) throw invalid({ message: `'${word}' is not a number` });
  if (Number.isFinite(rounded(Number(word), type))) return Number(word);
  throw invalid({ message: `${word} is too large for ${type.name}` });
}

function spellFloat(value: number, type: FloatType): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace("infinity", "inf");
  if (Object.is(value, -0)) return "-0";
  if (Number.isSafeInteger(value) || type.name === "double") return String(value);
  const isNormalFloat = type.name === "float" && Math.abs(value) >= FLOAT.smallestNormal;
  for (let digits = isNormalFloat ? FLOAT_DIGITS : 1; ; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (rounded(shorter, type) === value) return String(shorter);
  }
}

function rounded(value: number, { get, set }: FloatType): number {
  set(ONE_ELEMENT, 0, value);
  return get(ONE_ELEMENT, 0);
}

function setInteger(view: DataView, offset: number, { bytes }: IntegerType, value: bigint): void {
  for (let at = 0; at < bytes; at++) {
    view.setUint8(offset + at, Number(BigInt.asUintN(BITS_PER_BYTE, value >> BigInt(at * BITS_PER_BYTE))));
  }
}

function getInteger(view: DataView, offset: number, { letter, bytes }: IntegerType): bigint {
  let value = 0n;
  for (let at = 0; at < bytes; at++)
    value |= BigInt(view.getUint8(offset + at)) << BigInt(at * BITS_PER_BYTE);
  return letter === "i" ? BigInt.asIntN(bytes * BITS_PER_BYTE, value) : value;
}
