/**
 * LLVM's types. Within one module equal types are the same object. Every pointer is opaque: `i32 addrspace(1)*` is
 * read as `ptr addrspace(1)`.
 */
export type IrType =
  | IrIntegerType
  | IrFloatType
  | IrPointerType
  | IrVectorType
  | IrArrayType
  | IrStructType
  | IrFunctionType
  | IrOtherType;

interface Spelled {
  /** As LLVM 22 prints it. */
  readonly text: string;
}

export interface IrIntegerType extends Spelled {
  readonly kind: "integer";
  readonly bits: number;
}

export type IrFloatFormat = "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128" | "ppc_fp128";

export interface IrFloatType extends Spelled {
  readonly kind: "float";
  readonly format: IrFloatFormat;
  readonly bits: number;
}

export interface IrPointerType extends Spelled {
  readonly kind: "pointer";
  readonly addressSpace: number;
}

export interface IrVectorType extends Spelled {
  readonly kind: "vector";
  readonly element: IrType;
  readonly length: number;
  readonly isScalable: boolean;
}

export interface IrArrayType extends Spelled {
  readonly kind: "array";
  readonly element: IrType;
  readonly length: number;
}

export interface IrStructType extends Spelled {
  readonly kind: "struct";
  /** Without the `%`; `undefined` for a literal type. */
  readonly name: string | undefined;
  readonly fields: readonly IrType[];
  readonly isPacked: boolean;
  readonly isOpaque: boolean;
}

export interface IrFunctionType extends Spelled {
  readonly kind: "function";
  readonly result: IrType;
  readonly parameters: readonly IrType[];
  readonly isVariadic: boolean;
}

/** `target` stands for `target("name", ...)` and `x86_amx`. */
export interface IrOtherType extends Spelled {
  readonly kind: "void" | "label" | "metadata" | "token" | "target";
}

/** A vector's element type; any other type itself. */
export function scalarTypeOf(type: IrType): IrType {
  return type.kind === "vector" ? type.element : type;
}

/** The type of one member of a struct, an array or a vector; `undefined` if there is no such member. */
export function memberTypeOf(type: IrType, index: number): IrType | undefined {
  if (type.kind === "struct") return type.fields[index];
  return (type.kind === "array" || type.kind === "vector") && index < type.length ? type.element : undefined;
}
