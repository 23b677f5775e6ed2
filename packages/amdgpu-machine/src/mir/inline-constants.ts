/** The values that an instruction encodes in its operand field, with no literal after it. */

const LEAST_INTEGER = -16n;
const GREATEST_INTEGER = 64n;
const [LEAST_SMALL, GREATEST_SMALL] = [Number(LEAST_INTEGER), Number(GREATEST_INTEGER)];

export type OperandBits = 16 | 32 | 64;

/** The bits of 0.5, 1, 2 and 4. Their negations are inline too. */
const POWERS_OF_TWO: Record<OperandBits, readonly bigint[]> = {
  16: [0x3800n, 0x3c00n, 0x4000n, 0x4400n],
  32: [0x3f000000n, 0x3f800000n, 0x40000000n, 0x40800000n],
  64: [0x3fe0000000000000n, 0x3ff0000000000000n, 0x4000000000000000n, 0x4010000000000000n],
};

/** The bits of 1 / 2π. */
const INVERSE_TWO_PI: Record<OperandBits, bigint> = { 16: 0x3118n, 32: 0x3e22f983n, 64: 0x3fc45f306dc9c882n };

export function isInlineConstant(
  value: number | bigint,
  bits: OperandBits,
  hasInverseTwoPi: boolean,
): boolean {
  if (typeof value === "number" && value >= LEAST_SMALL && value <= GREATEST_SMALL) return true;
  const exact = BigInt(value);
  const signed = BigInt.asIntN(bits, exact);
  if (signed !== exact && BigInt.asUintN(bits, exact) !== exact) return false;
  if (signed >= LEAST_INTEGER && signed <= GREATEST_INTEGER) return true;
  const withoutSign = BigInt.asUintN(bits - 1, exact);
  return POWERS_OF_TWO[bits].includes(withoutSign) || (hasInverseTwoPi && signed === INVERSE_TWO_PI[bits]);
}
