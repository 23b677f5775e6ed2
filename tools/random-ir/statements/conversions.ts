/** Comparisons, selects and conversions, and the making of a value that is not in scope. */
import type { Builder } from "../builder.ts";
import { constant, floatText, splat } from "../constants.ts";
import {
  float,
  I1,
  integersLike,
  isNumber,
  mangled,
  storable,
  totalBits,
  withLength,
  type NumberType,
  type Type,
} from "../types.ts";
import { isAny, making, taking, type StatementKind } from "./kind.ts";

const PREDICATES = {
  integer: ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"],
  float: ["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"],
};
/** Wider integers are rounded twice on their way to bfloat. */
const EXACT_IN_FLOAT = 24;
/** For wider ones llc wants a library. */
const WIDEST_SATURATED = 64;
const HALF_EXPONENTS = 15;
const INPUT_ALIGNMENT = 16;

function comparison(b: Builder, type: NumberType): string {
  if (type.kind === "integer" && b.random.oneIn(3)) {
    // A test of one bit goes both ways, where most comparisons with a constant go one.
    const bit = b.op(
      `and ${type.text} ${b.value(type)}, ${splat(type, 1 << b.random.below(Math.min(type.bits, 3)))}`,
    );
    return b.compare(b.random.pick(["eq", "ne"]), type, bit, splat(type, 0));
  }
  return b.compare(b.random.pick(PREDICATES[type.kind]), type, b.value(type), b.operand(type));
}

function floatToInteger(b: Builder, from: NumberType, value: string, to: NumberType): string {
  const operation = b.random.pick(["fptosi", "fptoui"]);
  if (b.context.features.has("intrinsics") && to.bits <= WIDEST_SATURATED && b.random.oneIn(4)) {
    return b.op(b.intrinsic(to.text, `${operation}.sat.${mangled(to)}.${mangled(from)}`, [from.text, value]));
  }
  const valueBits = operation === "fptosi" ? to.bits - 1 : to.bits;
  const end = 2 ** Math.min(valueBits, from.element === "half" ? HALF_EXPONENTS : 127);
  const isAbove = b.compare("ogt", from, value, splat(from, floatText(operation === "fptosi" ? -end : -1)));
  const isBelow = b.compare("olt", from, value, splat(from, floatText(end)));
  const fits = b.op(`and ${integersLike(from, 1).text} ${isAbove}, ${isBelow}`);
  return b.op(
    `${operation} ${from.text} ${b.select(fits, from, value, splat(from, floatText(0.5)))} to ${to.text}`,
  );
}

/** The two types have the same length. */
function convert(b: Builder, from: NumberType, value: string, to: NumberType): string {
  const cast = (operation: string): string => b.op(`${operation} ${from.text} ${value} to ${to.text}`);
  const through = (middle: NumberType): string => convert(b, middle, convert(b, from, value, middle), to);
  if (from.text === to.text) return b.op(`freeze ${to.text} ${value}`);
  if (from.kind === "integer" && to.kind === "integer") {
    return cast(from.bits > to.bits ? "trunc" : b.random.pick(["zext", "sext"]));
  }
  if (to.kind === "integer") return floatToInteger(b, from, value, to);
  if (from.kind === "integer") {
    if (to.element === "bfloat" && from.bits > EXACT_IN_FLOAT) return through(integersLike(from, 16));
    return cast(b.random.pick(["sitofp", "uitofp"]));
  }
  if (from.bits === to.bits) return through(withLength(float("float"), from.length));
  return cast(from.bits > to.bits ? "fptrunc" : "fpext");
}

function converted(b: Builder, type: NumberType): string {
  const found = b.find((each) => isNumber(each) && each.length === type.length && each.text !== type.text);
  return found ? convert(b, found.type as NumberType, b.use(found), type) : loaded(b, type);
}

function loaded(b: Builder, type: NumberType): string {
  const whole = storable(type);
  const value = b.op(
    `load ${whole.text}, ptr addrspace(1) ${b.inputAddress(INPUT_ALIGNMENT)}, align ${INPUT_ALIGNMENT}`,
  );
  return whole === type ? value : convert(b, whole, value, type);
}

function assembled(b: Builder, type: Exclude<Type, NumberType>, fieldOf: (type: Type) => string): string {
  return type.fields.reduce(
    (whole, field, at) => b.op(`insertvalue ${type.text} ${whole}, ${field.text} ${fieldOf(field)}, ${at}`),
    "poison",
  );
}

export function anyValue(b: Builder, type: Type): string {
  if (!isNumber(type)) return assembled(b, type, (field) => b.operand(field));
  if (type.bits === 1) return comparison(b, withLength(b.numberType(), type.length));
  return b.random.oneIn(4) ? converted(b, type) : loaded(b, type);
}

function reinterpreted(b: Builder, type: NumberType): string {
  const bits = totalBits(type);
  const found = b.find((each) => isNumber(each) && totalBits(each) === bits && each.text !== type.text);
  if (!found) return converted(b, type);
  const from = found.type as NumberType;
  return b.op(`bitcast ${from.text} ${b.settled(from, b.use(found))} to ${type.text}`);
}

export const CONVERSION_STATEMENTS: readonly StatementKind[] = [
  taking(3, undefined, isNumber, (b, type) => [integersLike(type, 1), () => comparison(b, type)]),
  making(3, undefined, isAny, (b, type) =>
    b.op(`select i1 ${b.value(I1)}, ${type.text} ${b.operand(type)}, ${type.text} ${b.value(type)}`),
  ),
  making(2, undefined, isNumber, (b, type) =>
    b.select(
      b.value(integersLike(type, 1)),
      type,
      b.value(type),
      b.random.oneIn(3) ? constant(b.random, type) : b.value(type),
    ),
  ),
  making(8, undefined, isNumber, converted),
  making(2, undefined, isNumber, reinterpreted),
];
