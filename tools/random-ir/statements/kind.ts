import type { Builder } from "../builder.ts";
import type { Feature } from "../features.ts";
import { isNumber, type NumberType, type Type } from "../types.ts";

/** One kind of statement. */
export interface StatementKind {
  readonly weight: number;
  readonly needs: Feature | undefined;
  /** Adds nothing if the program lacks the types for it. */
  add(builder: Builder): void;
}

/** A statement that makes a value of one of the program's types. */
export function making<Made extends Type>(
  weight: number,
  needs: Feature | undefined,
  test: (type: Type) => type is Made,
  write: (builder: Builder, type: Made) => string,
): StatementKind {
  return free(weight, needs, (b) => {
    const type = b.typeWhere(test);
    if (type) b.add(b.draft(type, () => write(b, type)));
  });
}

/** A statement that works on one of the program's types, and says itself what it makes, if anything. */
export function taking<Taken extends Type>(
  weight: number,
  needs: Feature | undefined,
  test: (type: Type) => type is Taken,
  plan: (builder: Builder, type: Taken) => readonly [Type | undefined, () => string | undefined],
): StatementKind {
  return free(weight, needs, (b) => {
    const type = b.typeWhere(test);
    if (type) b.add(b.draft(...plan(b, type)));
  });
}

export function free(weight: number, needs: Feature | undefined, add: StatementKind["add"]): StatementKind {
  return { weight, needs, add };
}

export function isAny(type: Type): type is Type {
  return type.text !== "";
}

export function isInteger(type: Type): type is NumberType {
  return type.kind === "integer";
}

export function isScalarInteger(type: Type): type is NumberType {
  return isInteger(type) && type.length === 0;
}

export function isFloat(type: Type): type is NumberType {
  return type.kind === "float";
}

export function isVector(type: Type): type is NumberType {
  return isNumber(type) && type.length > 0;
}
