import type { IrFloatFormat, IrFunctionType, IrStructType, IrType } from "./types.ts";
import { add } from "../maps.ts";
import { quoteName } from "../names.ts";

const FLOAT_BITS: Readonly<Record<IrFloatFormat, number>> = {
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
  x86_fp80: 80,
  fp128: 128,
  ppc_fp128: 128,
};
export const MAX_INTEGER_BITS = 2 ** 23;
/** Type names can double a type's text with each line of input, so it is cut short. */
export const MAX_TEXT_LENGTH = 2000;

/** A named struct, which may be used before its fields are known. */
export type NamedStruct = { -readonly [Field in keyof IrStructType]: IrStructType[Field] };

/** Makes each type of a module once. */
export class TypeTable {
  readonly void: IrType = { kind: "void", text: "void" };
  readonly label: IrType = { kind: "label", text: "label" };
  readonly metadata: IrType = { kind: "metadata", text: "metadata" };
  readonly token: IrType = { kind: "token", text: "token" };
  /** The types that are one word. Integers join as they are met. */
  readonly keywords = new Map<string, IrType>();
  readonly boolean: IrType;
  private readonly pointers = new Map<number, IrType>();
  /** By element, then by length, which is negative for a scalable one. */
  private readonly vectors = new Map<IrType, Map<number, IrType>>();
  private readonly composites = new Map<string, IrType>();
  private readonly functions = new Map<string, IrFunctionType>();
  private readonly ids = new Map<IrType, number>();

  constructor() {
    const simple = [
      this.void,
      this.label,
      this.metadata,
      this.token,
      this.pointer(0),
      this.target("x86_amx"),
    ];
    for (const type of simple) this.keywords.set(type.text, type);
    for (const [text, bits] of Object.entries(FLOAT_BITS)) {
      this.keywords.set(text, { kind: "float", text, format: text as IrFloatFormat, bits });
    }
    this.boolean = this.integer(1);
  }

  integer(bits: number): IrType {
    const text = `i${bits}`;
    return this.keywords.get(text) ?? add(this.keywords, text, { kind: "integer", text, bits });
  }

  pointer(addressSpace: number): IrType {
    const known = this.pointers.get(addressSpace);
    if (known) return known;
    const text = addressSpace === 0 ? "ptr" : `ptr addrspace(${addressSpace})`;
    return add(this.pointers, addressSpace, { kind: "pointer", text, addressSpace });
  }

  vector(element: IrType, length: number, isScalable = false): IrType {
    const byLength = this.vectors.get(element) ?? add(this.vectors, element, new Map<number, IrType>());
    const key = isScalable ? -length : length;
    const known = byLength.get(key);
    if (known) return known;
    const text = `<${isScalable ? "vscale x " : ""}${length} x ${element.text}>`;
    return add(byLength, key, { kind: "vector", text, element, length, isScalable });
  }

  /** A vector of `element` as long as `shape`; `element` itself if `shape` is no vector. */
  shapedLike(shape: IrType, element: IrType): IrType {
    return shape.kind === "vector" ? this.vector(element, shape.length, shape.isScalable) : element;
  }

  array(element: IrType, length: number): IrType {
    const key = `[${length} ${this.idOf(element)}`;
    const text = `[${length} x ${clip(element.text)}]`;
    return this.composites.get(key) ?? add(this.composites, key, { kind: "array", text, element, length });
  }

  struct(fields: readonly IrType[], isPacked: boolean): IrType {
    const key = `{${String(isPacked)} ${this.keyOf(fields)}`;
    const known = this.composites.get(key);
    if (known) return known;
    const braced = fields.length === 0 ? "{}" : `{ ${listText(fields)} }`;
    const text = isPacked ? `<${braced}>` : braced;
    return add(this.composites, key, {
      kind: "struct",
      text,
      name: undefined,
      fields,
      isPacked,
      isOpaque: false,
    });
  }

  /** A new struct, opaque until it is given fields. */
  namedStruct(key: string | number): NamedStruct {
    const text = `%${typeof key === "number" ? key : quoteName(key)}`;
    return { kind: "struct", text, name: String(key), fields: [], isPacked: false, isOpaque: true };
  }

  function(result: IrType, parameters: readonly IrType[], isVariadic: boolean): IrFunctionType {
    const key = `${this.idOf(result)} ${this.keyOf(parameters)}${isVariadic ? "..." : ""}`;
    const known = this.functions.get(key);
    if (known) return known;
    const rest = isVariadic ? (parameters.length > 0 ? ", ..." : "...") : "";
    const text = `${clip(result.text)} (${listText(parameters)}${rest})`;
    return add(this.functions, key, { kind: "function", text, result, parameters, isVariadic });
  }

  target(text: string): IrType {
    return this.composites.get(text) ?? add(this.composites, text, { kind: "target", text });
  }

  private idOf(type: IrType): number {
    return this.ids.get(type) ?? add(this.ids, type, this.ids.size);
  }

  private keyOf(types: readonly IrType[]): string {
    let key = "";
    for (const type of types) key += `${this.idOf(type)},`;
    return key;
  }
}

function listText(types: readonly IrType[]): string {
  return clip(types.map(({ text }) => text).join(", "));
}

function clip(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}...` : text;
}

export function isMemberType({ kind }: IrType): boolean {
  return (
    kind !== "void" && kind !== "label" && kind !== "metadata" && kind !== "token" && kind !== "function"
  );
}

export function isSized(type: IrType): boolean {
  return type.kind === "struct" ? !type.isOpaque : isMemberType(type);
}
