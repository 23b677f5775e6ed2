import type { Builder } from "../builder.ts";
import { integerValue, splat } from "../constants.ts";
import { I1, integersLike, mangled, type NumberType } from "../types.ts";
import { free, isInteger, making, taking, type StatementKind } from "./kind.ts";

const LOGIC = ["and", "or", "xor"];
const ARITHMETIC = ["add", "add", "sub", "mul", ...LOGIC];
const SHIFTS = ["shl", "lshr", "ashr"];
const OF_TWO = ["smin", "smax", "umin", "umax", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"];
const WITH_OVERFLOW = ["sadd", "uadd", "ssub", "usub", "smul", "umul"];
const SWAPPED_BITS = 16;
const WORD_BITS = 32;

function shiftAmount(b: Builder, type: NumberType): string {
  if (b.random.oneIn(2)) return splat(type, b.random.below(type.bits));
  const mask = 2 ** Math.floor(Math.log2(type.bits)) - 1;
  return b.op(`and ${type.text} ${b.value(type)}, ${splat(type, mask)}`);
}

/** The divisor is 1 where it would be 0, or where the quotient would overflow. */
function divide(b: Builder, type: NumberType): string {
  const operation = b.random.pick(["udiv", "urem", "sdiv", "srem"]);
  const dividend = b.value(type);
  const fixed = integerValue(b.random, type.bits);
  if (b.random.oneIn(2) && fixed !== 0n && fixed !== -1n) {
    return b.op(`${operation} ${type.text} ${dividend}, ${splat(type, fixed)}`);
  }
  const divisor = b.value(type);
  const isUnsafe = operation.startsWith("u")
    ? b.compare("eq", type, divisor, splat(type, 0))
    : b.compare("ult", type, b.op(`add ${type.text} ${divisor}, ${splat(type, 1)}`), splat(type, 2));
  return b.op(`${operation} ${type.text} ${dividend}, ${b.select(isUnsafe, type, splat(type, 1), divisor)}`);
}

function ofOne(b: Builder, type: NumberType): string {
  const name = b.random.pick(["ctlz", "cttz", "abs", "ctpop", "bitreverse", "bswap"]);
  const value = b.value(type);
  if (name === "bswap") return b.simple(type.bits % SWAPPED_BITS === 0 ? name : "ctpop", type, value);
  if (name === "ctpop" || name === "bitreverse") return b.simple(name, type, value);
  // With the flag, 0 and the lowest value give poison. Neither is odd.
  const hasFlag = b.random.oneIn(3);
  const safe = hasFlag
    ? b.op(`or ${type.text} ${value}, ${splat(type, name === "cttz" ? -(1n << BigInt(type.bits - 1)) : 1)}`)
    : value;
  return b.op(b.intrinsic(type.text, `${name}.${mangled(type)}`, [type.text, safe], ["i1", String(hasFlag)]));
}

function withOverflow(b: Builder, type: NumberType): string {
  const pair = `{ ${type.text}, ${integersLike(type, 1).text} }`;
  const name = `${b.random.pick(WITH_OVERFLOW)}.with.overflow.${mangled(type)}`;
  const both = b.op(b.intrinsic(pair, name, [type.text, b.value(type)], [type.text, b.operand(type)]));
  const [value, overflows] = [0, 1].map((field) => b.op(`extractvalue ${pair} ${both}, ${field}`));
  return b.select(overflows, type, b.op(`xor ${type.text} ${value}, ${splat(type, -1)}`), value);
}

/** A field of the value's bits, as bit-field and 24-bit instructions want. */
function field(b: Builder, type: NumberType): string {
  const dropped = splat(
    type,
    type.bits === WORD_BITS ? b.random.pick([8, 16, 24, 5]) : b.random.below(type.bits),
  );
  const raised = b.op(
    `shl ${type.text} ${b.value(type)}, ${b.random.oneIn(2) ? dropped : shiftAmount(b, type)}`,
  );
  return b.op(`${b.random.pick(["lshr", "ashr"])} ${type.text} ${raised}, ${dropped}`);
}

/** Flags that promise no overflow, on operands that are too small for any. */
function withoutOverflow(b: Builder, type: NumberType): string {
  const [x, y] = [0, 1].map(() =>
    b.op(`lshr ${type.text} ${b.value(type)}, ${splat(type, Math.min((type.bits >> 1) + 2, type.bits - 1))}`),
  );
  return b.op(`${b.random.pick(["add nuw", "mul nuw", "sub nsw", "mul nsw"])} ${type.text} ${x}, ${y}`);
}

export const INTEGER_STATEMENTS: readonly StatementKind[] = [
  making(14, undefined, isInteger, (b, type) => {
    const operands = [b.value(type), b.operand(type)];
    if (b.random.oneIn(4)) operands.reverse();
    return b.op(`${b.random.pick(ARITHMETIC)} ${type.text} ${operands.join(", ")}`);
  }),
  making(5, undefined, isInteger, (b, type) =>
    b.op(`${b.random.pick(SHIFTS)} ${type.text} ${b.value(type)}, ${shiftAmount(b, type)}`),
  ),
  making(2, undefined, isInteger, field),
  making(1, undefined, isInteger, withoutOverflow),
  free(3, undefined, (b) => {
    b.add(
      b.draft(I1, () =>
        b.op(`${b.random.pick([...LOGIC, ...ARITHMETIC])} i1 ${b.value(I1)}, ${b.operand(I1)}`),
      ),
    );
  }),
  making(2, "division", isInteger, divide),
  making(3, "intrinsics", isInteger, (b, type) =>
    b.simple(b.random.pick(OF_TWO), type, b.value(type), b.operand(type)),
  ),
  making(2, "intrinsics", isInteger, ofOne),
  making(1, "intrinsics", isInteger, withOverflow),
  making(1, "intrinsics", isInteger, (b, type) =>
    b.simple(b.random.pick(["fshl", "fshr"]), type, b.value(type), b.value(type), b.operand(type)),
  ),
  taking(1, "intrinsics", isInteger, (b, type) => {
    const order = integersLike(type, WORD_BITS);
    const name = `${b.random.pick(["scmp", "ucmp"])}.${mangled(order)}.${mangled(type)}`;
    return [
      order,
      () => b.op(b.intrinsic(order.text, name, [type.text, b.value(type)], [type.text, b.operand(type)])),
    ];
  }),
];
