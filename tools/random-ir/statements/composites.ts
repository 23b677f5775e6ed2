/** Taking vectors and aggregates apart, and putting them together. */
import type { Builder } from "../builder.ts";
import {
  integer,
  isNumber,
  mangled,
  withLength,
  type AggregateType,
  type NumberType,
  type Type,
} from "../types.ts";
import { isVector, making, taking, type StatementKind } from "./kind.ts";

const REDUCTIONS = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];

function isAggregate(type: Type): type is AggregateType {
  return !isNumber(type);
}

function isIntegerVector(type: Type): type is NumberType {
  return isVector(type) && type.kind === "integer";
}

function shuffle(b: Builder, type: NumberType): string {
  const from = b.random.oneIn(3) ? withLength(type, b.random.between(1, 4)) : type;
  const picks = Array.from({ length: type.length }, () => `i32 ${b.random.below(2 * from.length)}`);
  const sources = `${from.text} ${b.value(from)}, ${from.text} ${b.operand(from)}`;
  return b.op(`shufflevector ${sources}, <${type.length} x i32> <${picks.join(", ")}>`);
}

export const COMPOSITE_STATEMENTS: readonly StatementKind[] = [
  making(3, "vectors", isVector, (b, type) => {
    const element = `${type.element} ${b.operand(withLength(type, 0))}`;
    return b.op(`insertelement ${type.text} ${b.operand(type)}, ${element}, i32 ${b.index(type.length)}`);
  }),
  taking(3, "vectors", isVector, (b, type) => [
    withLength(type, 0),
    () => b.op(`extractelement ${type.text} ${b.value(type)}, i32 ${b.index(type.length)}`),
  ]),
  making(2, "vectors", isVector, shuffle),
  taking(1, "vectors", isVector, (b, type) => {
    const [flags, mask] = [withLength(integer(1), type.length), integer(type.length)];
    return [mask, () => b.op(`bitcast ${flags.text} ${b.value(flags)} to ${mask.text}`)];
  }),
  taking(1, "intrinsics", isIntegerVector, (b, type) => {
    const name = `vector.reduce.${b.random.pick(REDUCTIONS)}.${mangled(type)}`;
    return [withLength(type, 0), () => b.op(b.intrinsic(type.element, name, [type.text, b.value(type)]))];
  }),
  making(2, "aggregates", isAggregate, (b, type) => {
    const at = b.random.below(type.fields.length);
    return b.op(
      `insertvalue ${type.text} ${b.operand(type)}, ${type.fields[at].text} ${b.value(type.fields[at])}, ${at}`,
    );
  }),
  taking(3, "aggregates", isAggregate, (b, type) => {
    const at = b.random.below(type.fields.length);
    return [type.fields[at], () => b.op(`extractvalue ${type.text} ${b.value(type)}, ${at}`)];
  }),
];
