/** Only operations that IEEE 754 defines to the bit, and no fast-math flag. A NaN's bits are never looked at. */
import type { Builder } from "../builder.ts";
import { floatText, splat } from "../constants.ts";
import { integersLike, mangled, type NumberType } from "../types.ts";
import { isFloat, making, taking, type StatementKind } from "./kind.ts";

const ROUNDINGS = ["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"];
const FLOAT_CLASSES = 10;
/** The two lowest bits of a class test tell signalling NaNs from quiet ones, which is left open. */
const NAN_CLASSES = 3;
const EXPONENT_BITS = 32;

/** Perhaps negated or absolute, as instructions' source modifiers are. */
function modified(b: Builder, type: NumberType, value: string): string {
  const absolute =
    b.context.features.has("intrinsics") && b.random.oneIn(8) ? b.simple("fabs", type, value) : value;
  return b.random.oneIn(6) ? b.op(`fneg ${type.text} ${absolute}`) : absolute;
}

function operands(b: Builder, type: NumberType): string[] {
  return [modified(b, type, b.value(type)), modified(b, type, b.operand(type))];
}

function extreme(b: Builder, type: NumberType): string {
  const name = b.random.pick([
    "minnum",
    "maxnum",
    "minnum",
    "maxnum",
    "minimum",
    "maximum",
    "minimumnum",
    "maximumnum",
  ]);
  if (!/^m..num$/.test(name)) return b.simple(name, type, ...operands(b, type));
  // These two leave open what a signalling NaN gives, and which zero is the smaller.
  const result = b.simple(name, type, ...operands(b, type).map((each) => b.settled(type, each, NaN)));
  return b.op(`fadd ${type.text} ${result}, ${splat(type, floatText(0))}`);
}

function scale(b: Builder, type: NumberType): string {
  const exponents = integersLike(type, EXPONENT_BITS);
  const exponent = b.op(
    `ashr ${exponents.text} ${b.value(exponents)}, ${splat(exponents, b.random.pick([0, 23, 27]))}`,
  );
  const name = `ldexp.${mangled(type)}.${mangled(exponents)}`;
  return b.op(b.intrinsic(type.text, name, [type.text, b.value(type)], [exponents.text, exponent]));
}

/** llc computes bfloat's in float, which for these rounds twice. */
function isIeee(type: Parameters<typeof isFloat>[0]): type is NumberType {
  return isFloat(type) && type.element !== "bfloat";
}

export const FLOAT_STATEMENTS: readonly StatementKind[] = [
  making(12, undefined, isFloat, (b, type) =>
    b.op(`${b.random.pick(["fadd", "fsub", "fmul"])} ${type.text} ${operands(b, type).join(", ")}`),
  ),
  making(1, undefined, isFloat, (b, type) => b.op(`fneg ${type.text} ${b.value(type)}`)),
  making(2, "division", isFloat, (b, type) =>
    b.op(`fdiv ${type.text} ${b.operand(type)}, ${b.operand(type)}`),
  ),
  making(1, "division", isFloat, (b, type) => b.simple("sqrt", type, modified(b, type, b.value(type)))),
  making(3, "intrinsics", isIeee, (b, type) => b.simple("fma", type, ...operands(b, type), b.operand(type))),
  making(2, "intrinsics", isFloat, (b, type) =>
    b.simple(b.random.pick(ROUNDINGS), type, modified(b, type, b.value(type))),
  ),
  making(3, "intrinsics", isFloat, extreme),
  making(1, "intrinsics", isIeee, scale),
  making(1, "intrinsics", isFloat, (b, type) =>
    b.simple("copysign", type, b.operand(type), b.settled(type, b.value(type))),
  ),
  taking(1, "intrinsics", isFloat, (b, type) => {
    const flags = integersLike(type, 1);
    const classes = (b.random.below(2 ** FLOAT_CLASSES) & ~NAN_CLASSES) | b.random.pick([0, NAN_CLASSES]);
    const name = `is.fpclass.${mangled(type)}`;
    return [flags, () => b.op(b.intrinsic(flags.text, name, [type.text, b.value(type)], ["i32", classes]))];
  }),
];
