import type { IrOpcode } from "./opcodes.ts";
import type { IrType } from "./types.ts";

export type IrConstant =
  | IrNumberConstant
  | IrFillConstant
  | IrAggregateConstant
  | IrBytesConstant
  | IrGlobalAddress
  | IrConstantExpression
  | IrOpaqueConstant;

/** An integer or a float. */
export interface IrNumberConstant {
  readonly kind: "number";
  readonly type: IrType;
  /** The bit pattern, never negative. */
  readonly bits: bigint;
}

/** `zero` is `zeroinitializer`, `null` or `none`. A scalar zero is a `number`. */
export interface IrFillConstant {
  readonly kind: "zero" | "undef" | "poison";
  readonly type: IrType;
}

/** A struct, an array or a vector, `splat` included. */
export interface IrAggregateConstant {
  readonly kind: "aggregate";
  readonly type: IrType;
  readonly elements: readonly IrConstant[];
}

/** `c"text"`. */
export interface IrBytesConstant {
  readonly kind: "bytes";
  readonly type: IrType;
  readonly bytes: Uint8Array;
}

/** The address of the module's symbol of this name. */
export interface IrGlobalAddress {
  readonly kind: "global";
  readonly type: IrType;
  readonly name: string;
}

/** An operation on constants. The fields mean what an instruction's do. */
export interface IrConstantExpression {
  readonly kind: "expression";
  readonly type: IrType;
  readonly opcode: IrOpcode;
  readonly operands: readonly IrConstant[];
  readonly flags: number;
  readonly predicate: string;
  readonly elementType: IrType | undefined;
  readonly indices: readonly number[];
}

/** A constant that is read but not described, such as a `blockaddress`. */
export interface IrOpaqueConstant {
  readonly kind: "opaque";
  readonly type: IrType;
  readonly keyword: string;
}
