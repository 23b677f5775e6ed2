/** Constants: which are inline, what their codes are, and what a literal stands for in each type of source. */
import type { ValueType } from "./format.ts";
import type { MachineConstant } from "./model.ts";

export const LITERAL_CODE = 255;
const ZERO_CODE = 128;
const FIRST_FLOAT_CODE = 240;
const LEAST_INTEGER = -16;
const GREATEST_INTEGER = 64;
const DWORD_RANGE = 2 ** 32;
const HALF_MASK = 0xffff;

/** The inline floats, in the order of their codes. The last is 1 / 2π. */
const FLOAT_TEXTS = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
const F32 = [
  0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
];
const F16 = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const BF16 = F32.map((bits) => bits >>> 16);
/** High dwords. Only 1 / 2π has a low one. */
const F64 = [
  0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000, 0x3fc45f30,
];
const INVERSE_TWO_PI = { index: 8, low64: 0x6dc9c882, text64: "0.15915494309189532" };

/** An integer operation reads an inline float as a 32-bit one, even if it uses only half of it. */
const FLOATS: Readonly<Record<ValueType, readonly number[]>> = {
  b32: F32,
  i16: F32,
  v2i16: F32,
  f16: F16,
  v2f16: F16,
  splat16: F16.map((bits) => bits * 0x10001),
  bf16: BF16,
  v2bf16: BF16,
  u64: F64,
  i64: F64,
  f64: F64,
};

export function isWide(type: ValueType): boolean {
  return type === "u64" || type === "i64" || type === "f64";
}

export function isNarrow(type: ValueType): boolean {
  return type === "i16" || type === "f16" || type === "bf16";
}

function constant(low: number, high: number, isLiteral: boolean): MachineConstant {
  return { kind: "constant", low: low >>> 0, high: high >>> 0, isLiteral };
}

/** The code of the inline constant with this value, or else `LITERAL_CODE`. */
export function constantCode(low: number, high: number, type: ValueType): number {
  const wide = isWide(type);
  const integer = low | 0;
  if (integer >= LEAST_INTEGER && integer <= GREATEST_INTEGER && (!wide || (high | 0) === integer >> 31))
    return integer >= 0 ? ZERO_CODE + integer : ZERO_CODE + GREATEST_INTEGER - integer;
  const index = FLOATS[type].indexOf(wide ? high : low);
  return index < 0 || (wide && low !== lowDwordOfDouble(index)) ? LITERAL_CODE : FIRST_FLOAT_CODE + index;
}

function lowDwordOfDouble(index: number): number {
  return index === INVERSE_TWO_PI.index ? INVERSE_TWO_PI.low64 : 0;
}

/** `undefined` if the code is not that of an inline constant. */
export function inlineConstant(code: number, type: ValueType): MachineConstant | undefined {
  const offset = code - ZERO_CODE;
  if (offset >= 0 && offset <= GREATEST_INTEGER - LEAST_INTEGER) {
    const integer = offset <= GREATEST_INTEGER ? offset : GREATEST_INTEGER - offset;
    return constant(integer, isWide(type) ? integer >> 31 : 0, false);
  }
  const index = code - FIRST_FLOAT_CODE;
  if (index < 0 || index >= FLOAT_TEXTS.length) return undefined;
  const bits = FLOATS[type][index];
  return isWide(type) ? constant(lowDwordOfDouble(index), bits, false) : constant(bits, 0, false);
}

/** What a source reads when this dword follows its instruction. */
export function literalConstant(dword: number, type: ValueType): MachineConstant {
  return type === "f64" ? constant(0, dword, true) : constant(dword, type === "i64" ? dword >> 31 : 0, true);
}

export function literalDword({ low, high }: MachineConstant, type: ValueType): number {
  return type === "f64" ? high : low;
}

/** The cheapest constant with this value; `undefined` if a source of this type cannot read it. */
export function constantOf(value: number | bigint, type: ValueType): MachineConstant | undefined {
  const isBig = typeof value === "bigint";
  const low = isBig ? Number(BigInt.asUintN(32, value)) : value >>> 0;
  const high = isBig ? Number(BigInt.asUintN(32, value >> 32n)) : Math.floor(value / DWORD_RANGE) >>> 0;
  if (isWide(type)) {
    if (constantCode(low, high, type) !== LITERAL_CODE) return constant(low, high, false);
    const literal = literalConstant(type === "f64" ? high : low, type);
    return literal.low === low && literal.high === high ? literal : undefined;
  }
  if (high !== 0 && (high | 0) !== low >> 31) return undefined;
  if (constantCode(low, 0, type) !== LITERAL_CODE) return constant(low, 0, false);
  return isNarrow(type) ? narrowConstant(low, type) : constant(low, 0, true);
}

function narrowConstant(dword: number, type: ValueType): MachineConstant | undefined {
  const signed = (dword << 16) >> 16;
  if (dword > HALF_MASK && signed !== (dword | 0)) return undefined;
  if (signed >= LEAST_INTEGER && signed < 0) return constant(signed, 0, false);
  const bits = dword & HALF_MASK;
  return constant(bits, 0, constantCode(bits, 0, type) === LITERAL_CODE);
}

export function hex(value: number): string {
  return value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`;
}

export function constantText(value: MachineConstant, type: ValueType): string {
  if (value.isLiteral) {
    const dword = literalDword(value, type);
    // An assembler would otherwise choose the inline constant that has the same digits.
    return constantOf(dword, type)?.isLiteral === false ? `lit(${hex(dword)})` : hex(dword);
  }
  const index = constantCode(value.low, value.high, type) - FIRST_FLOAT_CODE;
  if (index < 0) return `${value.low | 0}`;
  if (index === INVERSE_TWO_PI.index && isWide(type)) return INVERSE_TWO_PI.text64;
  // An assembler would read the digits of 1 / 2π as other bits.
  return index === INVERSE_TWO_PI.index && type === "splat16" ? hex(value.low) : FLOAT_TEXTS[index];
}

/** A double's literal in decimal, which is the only spelling that an assembler takes inside a modifier. */
export function doubleText({ high }: MachineConstant): string {
  const view = new DataView(new ArrayBuffer(8));
  view.setUint32(0, high);
  const value = view.getFloat64(0);
  if (!Number.isFinite(value)) return hex(high);
  return Object.is(value, -0) ? "-0.0" : value.toExponential(16);
}

/** The bits of a number that assembly writes as a float, for a source of this type. */
export function floatBits(value: number, type: ValueType): number | bigint {
  const view = new DataView(new ArrayBuffer(8));
  if (isWide(type)) {
    view.setFloat64(0, value);
    return view.getBigUint64(0);
  }
  view.setFloat32(0, value);
  const single = view.getUint32(0);
  const inline = F32.indexOf(single);
  if (inline >= 0) return FLOATS[type][inline];
  if (type === "b32" || type === "v2i16") return single;
  return FLOATS[type] === BF16 ? roundToEven(single / 2 ** 16) : halfBits(value);
}

function halfBits(value: number): number {
  const [fractionBits, leastExponent, infinity] = [10, -14, 0x7c00];
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), leastExponent);
  const significand = roundToEven(Math.abs(value) * 2 ** (fractionBits - exponent));
  return sign | Math.min(((exponent - leastExponent) << fractionBits) + significand, infinity);
}

function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 ? rounded - (rounded % 2) : rounded;
}
