/** Between numbers and the bits of floats. */

const scratch = new DataView(new ArrayBuffer(8));

const HALF_MANTISSA_BITS = 10;
const HALF_MIN_EXPONENT = -14;
const HALF_SIGN = 0x8000;
const HALF_INFINITY = 0x7c00;
const HALF_QUIET_NAN = 0x7e00;

/** The low and high dword of the float nearest to a number. */
export function floatBits(type: "f16" | "f32" | "f64", value: number): [low: number, high: number] {
  if (type === "f16") return [halfBits(value), 0];
  if (type === "f32") scratch.setFloat32(0, value, true);
  else scratch.setFloat64(0, value, true);
  return [scratch.getInt32(0, true), type === "f32" ? 0 : scratch.getInt32(4, true)];
}

/** The number that a float's bits stand for. */
export function floatValue(type: "f16" | "f32" | "f64", low: number, high = 0): number {
  if (type === "f16") return halfValue(low);
  scratch.setInt32(0, low, true);
  scratch.setInt32(4, high, true);
  return type === "f32" ? scratch.getFloat32(0, true) : scratch.getFloat64(0, true);
}

function halfBits(value: number): number {
  if (Number.isNaN(value)) return HALF_QUIET_NAN;
  const sign = value < 0 || Object.is(value, -0) ? HALF_SIGN : 0;
  const magnitude = Math.abs(value);
  let exponent = HALF_MIN_EXPONENT;
  while (exponent <= -HALF_MIN_EXPONENT + 1 && magnitude >= 2 ** (exponent + 1)) exponent++;
  const steps = magnitude / 2 ** (exponent - HALF_MANTISSA_BITS);
  const nearest = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  // The leading 1 of a normal number carries into the exponent field, which is why that starts from 0.
  return sign | Math.min(HALF_INFINITY, ((exponent - HALF_MIN_EXPONENT) << HALF_MANTISSA_BITS) + nearest);
}

function halfValue(bits: number): number {
  const sign = bits & HALF_SIGN ? -1 : 1;
  const field = (bits & HALF_INFINITY) >> HALF_MANTISSA_BITS;
  const mantissa = bits & (2 ** HALF_MANTISSA_BITS - 1);
  if ((bits & HALF_INFINITY) === HALF_INFINITY) return mantissa === 0 ? sign * Infinity : NaN;
  const steps = field === 0 ? mantissa : mantissa + 2 ** HALF_MANTISSA_BITS;
  return sign * steps * 2 ** (Math.max(field, 1) - 1 + HALF_MIN_EXPONENT - HALF_MANTISSA_BITS);
}
