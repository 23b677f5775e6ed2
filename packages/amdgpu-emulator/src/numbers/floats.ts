/**
 * Float formats. Every half, bfloat and float is exactly a double, so arithmetic is done on doubles and
 * rounded once on the way out. Every NaN that is computed is the positive quiet one without a payload.
 */

/** As the mode register numbers them. */
export const Rounding = { Nearest: 0, Up: 1, Down: 2, TowardZero: 3 } as const;

export interface FloatFormat {
  readonly fractionBits: number;
  readonly bias: number;
  readonly smallestNormal: number;
  readonly largest: number;
}

function format(exponentBits: number, fractionBits: number): FloatFormat {
  const bias = 2 ** (exponentBits - 1) - 1;
  return {
    fractionBits,
    bias,
    smallestNormal: 2 ** (1 - bias),
    largest: (2 - 2 ** -fractionBits) * 2 ** bias,
  };
}

export const HALF = format(5, 10);
export const BFLOAT = format(8, 7);
export const FLOAT = format(8, 23);
export const DOUBLE = format(11, 52);

const HALF_SIGN = 0x8000;
const HALF_INFINITY = 0x7c00;
const HALF_NAN = 0x7e00;
const FLOAT_NAN = 0x7fc00000;
const DOUBLE_NAN_HIGH = 0x7ff80000;
const DOUBLE_EXPONENT_SHIFT = 20;
const DOUBLE_EXPONENT_MASK = 0x7ff;
/** Scaling by this many powers of two makes any denormal double normal. */
const NORMALIZING_SHIFT = 64;

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const float = new Float32Array(double.buffer);

export function floatFromBits(bits: number): number {
  words[0] = bits;
  return float[0];
}

/** Rounds to nearest. */
export function floatToBits(value: number): number {
  if (Number.isNaN(value)) return FLOAT_NAN;
  float[0] = value;
  return words[0];
}

export function doubleFromBits(low: number, high: number): number {
  words[0] = low;
  words[1] = high;
  return double[0];
}

export function doubleLowBits(value: number): number {
  if (Number.isNaN(value)) return 0;
  double[0] = value;
  return words[0];
}

export function doubleHighBits(value: number): number {
  if (Number.isNaN(value)) return DOUBLE_NAN_HIGH;
  double[0] = value;
  return words[1];
}

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** For an exponent that a normal double has. */
export function powerOfTwo(exponent: number): number {
  return doubleFromBits(0, (exponent + DOUBLE.bias) << DOUBLE_EXPONENT_SHIFT);
}

/** The floor of the logarithm of a finite value's size, which is not zero. */
export function exponentOf(value: number): number {
  const field = (doubleHighBits(value) >>> DOUBLE_EXPONENT_SHIFT) & DOUBLE_EXPONENT_MASK;
  if (field !== 0 || value === 0) return field - DOUBLE.bias;
  return exponentOf(value * powerOfTwo(NORMALIZING_SHIFT)) - NORMALIZING_SHIFT;
}

/** The exponent field that a value has in a format. */
export function exponentField(value: number, { bias }: FloatFormat): number {
  return Number.isFinite(value) ? Math.max(exponentOf(value) + bias, 0) : 2 * bias + 1;
}

/** The value in [1, 2) that has the same sign and digits. */
export function significandOf(value: number): number {
  const exponent = exponentOf(value);
  const half = exponent >> 1;
  return value * powerOfTwo(-half) * powerOfTwo(half - exponent);
}

/** `value * 2 ** shift`, rounded once. */
export function scaleByPowerOfTwo(value: number, shift: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exponent = exponentOf(value) + shift;
  if (exponent > DOUBLE.bias) return value * Infinity;
  if (exponent > -DOUBLE.bias) return significandOf(value) * powerOfTwo(exponent);
  const raised = Math.max(exponent + NORMALIZING_SHIFT, 1 - DOUBLE.bias);
  return significandOf(value) * powerOfTwo(raised) * powerOfTwo(-NORMALIZING_SHIFT);
}

export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  const even = rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
  return even === 0 ? value * 0 : even;
}

const TO_INTEGER = [roundToEven, Math.ceil, Math.floor, Math.trunc];

/** Rounds to a format that is narrower than a double. */
export function roundTo(value: number, to: FloatFormat, rounding: number = Rounding.Nearest): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const unit = powerOfTwo(Math.max(exponentOf(value), 1 - to.bias) - to.fractionBits);
  const rounded = TO_INTEGER[rounding](value / unit) * unit;
  if (Math.abs(rounded) <= to.largest) return rounded;
  const overflows = rounding === Rounding.Nearest || rounding === (value > 0 ? Rounding.Up : Rounding.Down);
  return Math.sign(value) * (overflows ? Infinity : to.largest);
}

export function flushDenormal(value: number, { smallestNormal }: FloatFormat): number {
  return Math.abs(value) < smallestNormal ? value * 0 : value;
}

/** What a half's last digit is worth, by its exponent field. */
const HALF_UNITS = Float64Array.from({ length: HALF_INFINITY >> HALF.fractionBits }, (_, field) =>
  powerOfTwo(Math.max(field, 1) - HALF.bias - HALF.fractionBits),
);

export function halfFromBits(bits: number): number {
  const field = (bits & HALF_INFINITY) >> HALF.fractionBits;
  const fraction = bits & ((1 << HALF.fractionBits) - 1);
  const sign = bits & HALF_SIGN ? -1 : 1;
  if ((bits & HALF_INFINITY) === HALF_INFINITY) return fraction === 0 ? sign * Infinity : NaN;
  const digits = field === 0 ? fraction : fraction + (1 << HALF.fractionBits);
  return sign * digits * HALF_UNITS[field];
}

export function halfToBits(value: number, rounding: number = Rounding.Nearest): number {
  if (Number.isNaN(value)) return HALF_NAN;
  const sign = isNegative(value) ? HALF_SIGN : 0;
  const size = Math.abs(roundTo(value, HALF, rounding));
  if (size === Infinity) return sign | HALF_INFINITY;
  const field = Math.max(exponentField(size, HALF), 1);
  // The leading digit of a normal value carries into the exponent's field.
  const digits = size * powerOfTwo(HALF.bias + HALF.fractionBits - field);
  return sign | (((field - 1) << HALF.fractionBits) + digits);
}

export function bfloatFromBits(bits: number): number {
  return floatFromBits(bits << 16);
}

export function bfloatToBits(value: number): number {
  return floatToBits(roundTo(value, BFLOAT)) >>> 16;
}
