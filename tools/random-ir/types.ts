/** The types of generated values. Two are the same if their texts are. */

export interface NumberType {
  readonly kind: "integer" | "float";
  readonly text: string;
  /** The text of the type itself, or of a vector's elements. */
  readonly element: string;
  /** Of one element. */
  readonly bits: number;
  /** 0 for a scalar. */
  readonly length: number;
}

export interface AggregateType {
  readonly kind: "struct" | "array";
  readonly text: string;
  readonly fields: readonly Type[];
}

export type Type = NumberType | AggregateType;

export const BYTE_BITS = 8;

/** The bits in all, and those of the fraction. */
export const FLOAT_FORMATS = { half: [16, 10], bfloat: [16, 7], float: [32, 23], double: [64, 52] } as const;
export type FloatName = keyof typeof FLOAT_FORMATS;

export function integer(bits: number): NumberType {
  return { kind: "integer", text: `i${bits}`, element: `i${bits}`, bits, length: 0 };
}

export function float(name: FloatName): NumberType {
  return { kind: "float", text: name, element: name, bits: FLOAT_FORMATS[name][0], length: 0 };
}

export const I1 = integer(1);
export const I8 = integer(8);
export const I32 = integer(32);
export const I64 = integer(64);

/** The same elements, in a vector of this length, or alone if it is 0. */
export function withLength(type: NumberType, length: number): NumberType {
  return { ...type, length, text: length === 0 ? type.element : `<${length} x ${type.element}>` };
}

/** Integers of this width, as many as the type has elements. */
export function integersLike({ length }: NumberType, bits: number): NumberType {
  return withLength(integer(bits), length);
}

export function struct(fields: readonly Type[]): AggregateType {
  return { kind: "struct", text: `{ ${fields.map(({ text }) => text).join(", ")} }`, fields };
}

export function array(field: Type, length: number): AggregateType {
  return { kind: "array", text: `[${length} x ${field.text}]`, fields: Array<Type>(length).fill(field) };
}

export function isNumber(type: Type): type is NumberType {
  return type.kind === "integer" || type.kind === "float";
}

export function totalBits({ bits, length }: NumberType): number {
  return bits * Math.max(length, 1);
}

/** Whether any bytes in memory are a value of the type, and storing one defines all of its bytes. */
export function fillsItsBytes(type: Type): type is NumberType {
  return (
    isNumber(type) &&
    type.bits % BYTE_BITS === 0 &&
    (type.length === 0 || Number.isInteger(Math.log2(type.bits)))
  );
}

/** The type itself if it fills its bytes, or else the next wider one that does. */
export function storable(type: NumberType): NumberType {
  const wider = integersLike(type, Math.max(2 ** Math.ceil(Math.log2(type.bits)), BYTE_BITS));
  return fillsItsBytes(type) ? type : wider;
}

/** As in the name of an intrinsic. */
export function mangled({ kind, element, bits, length }: NumberType): string {
  const scalar = element === "bfloat" ? "bf16" : `${kind === "float" ? "f" : "i"}${bits}`;
  return length === 0 ? scalar : `v${length}${scalar}`;
}
