/** The types of number that a buffer or a value may hold: their names, and their bytes to and from text. */
import { halfFromBits, halfToBits } from "@wavesmith/amdgpu-emulator/internal";
import { invalid } from "@wavesmith/diagnostics";

export interface ElementType {
  /** OpenCL's name. */
  readonly name: string;
  /** NumPy's letter: signed, unsigned or float. */
  readonly kind: "i" | "u" | "f";
  readonly bytes: number;
}

export const BYTE: ElementType = { name: "uchar", kind: "u", bytes: 1 };

export const ELEMENT_TYPES: readonly ElementType[] = [
  { name: "char", kind: "i", bytes: 1 },
  BYTE,
  { name: "short", kind: "i", bytes: 2 },
  { name: "ushort", kind: "u", bytes: 2 },
  { name: "int", kind: "i", bytes: 4 },
  { name: "uint", kind: "u", bytes: 4 },
  { name: "long", kind: "i", bytes: 8 },
  { name: "ulong", kind: "u", bytes: 8 },
  { name: "half", kind: "f", bytes: 2 },
  { name: "float", kind: "f", bytes: 4 },
  { name: "double", kind: "f", bytes: 8 },
];

const BITS_PER_BYTE = 8;
const INTEGER = /^([-+]?)(\d+|0x[\da-f]+)$/i;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const SPECIAL_FLOATS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);
/** This many digits tell any two doubles apart. */
const MOST_DIGITS = 17;

/** By OpenCL's name, or one such as `f32` or `u8`. */
export function elementTypeNamed(word: string): ElementType | undefined {
  return ELEMENT_TYPES.find(
    ({ name, kind, bytes }) => word === name || word === `${kind}${bytes * BITS_PER_BYTE}`,
  );
}

/** What a type of the metadata, such as `float4*`, is made of. A struct's name gives `undefined`. */
export function elementTypeOf(typeName = ""): ElementType | undefined {
  const word = typeName.replace(/^atomic_|\d*\s*(__attribute__.*|\*)?$/g, "").replace("unsigned ", "u");
  return ELEMENT_TYPES.find(({ name }) => name === word);
}

export function encode(words: readonly string[], type: ElementType): Uint8Array {
  const view = new DataView(new ArrayBuffer(words.length * type.bytes));
  for (const [index, word] of words.entries()) {
    if (type.kind === "f") setFloat(view, index * type.bytes, type, parseFloatWord(word, type));
    else setInteger(view, index * type.bytes, type, parseInteger(word, type));
  }
  return new Uint8Array(view.buffer);
}

/** The elements 0, 1, 2 and so on. Narrow integers wrap around. */
export function countUp(count: number, type: ElementType): Uint8Array {
  const view = new DataView(new ArrayBuffer(count * type.bytes));
  for (let index = 0; index < count; index++) {
    if (type.kind === "f") setFloat(view, index * type.bytes, type, index);
    else setInteger(view, index * type.bytes, type, BigInt(index));
  }
  return new Uint8Array(view.buffer);
}

/** Each element as the shortest text that reads back as it. */
export function decode(bytes: Uint8Array, type: ElementType): string[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Array.from({ length: bytes.length / type.bytes }, (_, index) =>
    type.kind === "f"
      ? spellFloat(getFloat(view, index * type.bytes, type), type)
      : String(getInteger(view, index * type.bytes, type)),
  );
}

/** Decimal numbers must be in the type's range. Hexadecimal ones may also give a signed type's bits. */
function parseInteger(word: string, { name, kind, bytes }: ElementType): bigint {
  const match = INTEGER.exec(word);
  if (!match) throw invalid({ message: `'${word}' is not a whole number, as ${name} needs` });
  const value = match[1] === "-" ? -BigInt(match[2]) : BigInt(match[2]);
  const count = 1n << BigInt(bytes * BITS_PER_BYTE);
  const lowest = kind === "i" ? -count / 2n : 0n;
  const end = /x/i.test(word) ? count : lowest + count;
  if (value >= lowest && value < end) return value;
  throw invalid({
    message: `${word} does not fit in ${name}, which holds ${lowest} to ${lowest + count - 1n}`,
  });
}

function parseFloatWord(word: string, type: ElementType): number {
  const special = SPECIAL_FLOATS.get(word.toLowerCase());
  if (special !== undefined) return special;
  if (!DECIMAL.test(word)) throw invalid({ message: `'${word}' is not a number` });
  if (Number.isFinite(rounded(Number(word), type))) return Number(word);
  throw invalid({ message: `${word} is too large for ${type.name}` });
}

function spellFloat(value: number, type: ElementType): string {
  for (const [word, special] of SPECIAL_FLOATS) if (Object.is(value, special)) return word;
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits < MOST_DIGITS && !Number.isSafeInteger(value); digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (rounded(shorter, type) === value) return String(shorter);
  }
  return String(value);
}

function rounded(value: number, { name }: ElementType): number {
  if (name === "half") return halfFromBits(halfToBits(value));
  return name === "float" ? Math.fround(value) : value;
}

function setFloat(view: DataView, offset: number, { name }: ElementType, value: number): void {
  if (name === "half") view.setUint16(offset, halfToBits(value), true);
  else if (name === "float") view.setFloat32(offset, value, true);
  else view.setFloat64(offset, value, true);
}

function getFloat(view: DataView, offset: number, { name }: ElementType): number {
  if (name === "half") return halfFromBits(view.getUint16(offset, true));
  return name === "float" ? view.getFloat32(offset, true) : view.getFloat64(offset, true);
}

function setInteger(view: DataView, offset: number, { bytes }: ElementType, value: bigint): void {
  for (let at = 0; at < bytes; at++) {
    view.setUint8(offset + at, Number(BigInt.asUintN(BITS_PER_BYTE, value >> BigInt(at * BITS_PER_BYTE))));
  }
}

function getInteger(view: DataView, offset: number, { kind, bytes }: ElementType): bigint {
  let value = 0n;
  for (let at = 0; at < bytes; at++)
    value |= BigInt(view.getUint8(offset + at)) << BigInt(at * BITS_PER_BYTE);
  return kind === "i" ? BigInt.asIntN(bytes * BITS_PER_BYTE, value) : value;
}
