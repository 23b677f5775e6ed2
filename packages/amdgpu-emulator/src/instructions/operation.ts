/** The meaning of an arithmetic instruction, apart from where its operands are and how many lanes it has. */

/**
 * - `b32` has no sign. It is read as unsigned only when the result is clamped.
 * - `b64` is two inputs, the low dword first, and `f16x2` is a register's two halves.
 * - `mask` is a lane's bit of a lane mask.
 */
export type Type = "b32" | "i32" | "u16" | "i16" | "b64" | "f16" | "f32" | "f64" | "f16x2" | "mask";

export type Formula<Result = number> = (a: number, b: number, c: number, d: number, e: number) => Result;

export interface Operation {
  readonly sources: readonly Type[];
  /** The operands that the sources come from, if not `src0`, `src1` and `src2`. */
  readonly names?: readonly string[];
  readonly result?: Type;
  /** An integer may be out of range, and is wrapped or clamped. A float is exact or rounded to odd. */
  readonly value?: Formula;
  /** The high dword of a `b64`. */
  readonly high?: Formula;
  /** A comparison's answer, or a carry. */
  readonly flag?: Formula<boolean>;
  /** Whether denormals are flushed whatever the mode. */
  readonly flushes?: boolean;
  /** Whether a 16-bit result of one or two sources leaves the rest of its register alone on every CPU. */
  readonly keepsOtherHalf?: boolean;
  /** In place of `value` when rounding is not to the nearest, if rounding `value` that way would not do. */
  readonly directed?: (rounding: number) => Formula;
}

export function convert(source: Type, result: Type, value: Formula): Operation {
  return { sources: [source], result, value };
}

export function unary(type: Type, value: Formula): Operation {
  return convert(type, type, value);
}

export function binary(type: Type, value: Formula): Operation {
  return { sources: [type, type], result: type, value };
}

export function ternary(type: Type, value: Formula): Operation {
  return { sources: [type, type, type], result: type, value };
}

/** The same with its first two operands exchanged. */
export function reversed(operation: Operation): Operation {
  return { ...operation, names: ["src1", "src0", "src2"] };
}

export function same(value: number): number {
  return value;
}
