/** Reads types, and the definitions of named ones. */
import { isMemberType, MAX_INTEGER_BITS } from "../model/type-table.ts";
import type { IrType } from "../model/types.ts";
import { MAX_NESTING, spell, type Cursor } from "./cursor.ts";
import type { Key } from "./lexer.ts";

const INTEGER_TYPE = /^i\d+$/;
const MAX_VECTOR_LENGTH = 2 ** 16;
/** `addrspace("A")` and its like, as AMDGPU's data layout defines them. */
const SYMBOLIC_ADDRESS_SPACES = new Map([
  ["A", 5],
  ["G", 1],
  ["P", 0],
]);

export function atType(cursor: Cursor): boolean {
  const { word, token } = cursor;
  if (token !== "word") return token === "%" || token === "[" || token === "{" || token === "<";
  return cursor.types.keywords.has(word) || word === "target" || INTEGER_TYPE.test(word);
}

export function readType(cursor: Cursor): IrType {
  let type = cursor.types.keywords.get(cursor.word);
  if (cursor.token === "<") type = cursor.readRepeated(cursor.scope.vectorTypes, ">", readLongType);
  else if (type === undefined) type = readLongType(cursor);
  else {
    cursor.next();
    if (type.kind === "pointer" && cursor.word === "addrspace")
      type = cursor.types.pointer(readAddressSpace(cursor));
  }
  for (;;) {
    if (cursor.token === "(") type = readFunctionType(cursor, type);
    else if (cursor.token === "*" || cursor.word === "addrspace") {
      type = cursor.types.pointer(readAddressSpace(cursor));
      cursor.expect("*");
    } else return type;
  }
}

/** An optional `addrspace(N)`. */
export function readAddressSpace(cursor: Cursor): number {
  if (!cursor.acceptWord("addrspace")) return 0;
  cursor.expect("(");
  const symbolic = cursor.at("string") ? SYMBOLIC_ADDRESS_SPACES.get(String(cursor.key)) : undefined;
  if (symbolic !== undefined) cursor.next();
  const addressSpace = symbolic ?? cursor.takeCount();
  cursor.expect(")");
  return addressSpace;
}

function readLongType(cursor: Cursor): IrType {
  if (!atType(cursor)) throw cursor.error("expected a type");
  if (cursor.at("%")) return readTypeName(cursor);
  if (cursor.at("word")) return cursor.word === "target" ? readTargetType(cursor) : readIntegerType(cursor);
  cursor.enter();
  let type: IrType;
  if (cursor.accept("[")) type = readArrayType(cursor);
  else if (cursor.at("{")) type = cursor.types.struct(readFields(cursor), false);
  else {
    cursor.next();
    type = cursor.at("{") ? cursor.types.struct(readFields(cursor), true) : readVectorType(cursor);
    cursor.expect(">");
  }
  cursor.leave();
  return type;
}

function readIntegerType(cursor: Cursor): IrType {
  const bits = Number(cursor.word.slice(1));
  if (bits < 1 || bits > MAX_INTEGER_BITS) throw cursor.error("an integer cannot have this width");
  cursor.next();
  return cursor.types.integer(bits);
}

function readTargetType(cursor: Cursor): IrType {
  const { start } = cursor;
  cursor.next();
  if (!cursor.at("(")) throw cursor.error("expected '('");
  cursor.skipBrackets();
  return cursor.types.target(cursor.textSince(start));
}

function readTypeName(cursor: Cursor): IrType {
  const { key, start, scope } = cursor;
  cursor.next();
  const known = scope.namedTypes.get(key) ?? scope.forwardTypes.get(key)?.type;
  if (known) return known;
  if (scope.isComplete) throw undefinedType(cursor, key, start);
  const type = cursor.types.namedStruct(key);
  scope.forwardTypes.set(key, { type, offset: start });
  return type;
}

function undefinedType(cursor: Cursor, key: Key, offset: number): Error {
  return cursor.error(`the type ${spell("%", key)} is not defined`, offset);
}

function readMemberType(cursor: Cursor): IrType {
  const { start } = cursor;
  const type = readType(cursor);
  if (!isMemberType(type)) throw cursor.error(`'${type.text}' cannot be part of another type`, start);
  return type;
}

function readArrayType(cursor: Cursor): IrType {
  const length =
    cursor.at("numeral") && /^\d+$/.test(cursor.word) ? Number(cursor.takeWord()) : cursor.takeCount();
  cursor.expectWord("x");
  const element = readMemberType(cursor);
  cursor.expect("]");
  return cursor.types.array(element, length);
}

function readVectorType(cursor: Cursor): IrType {
  const { start } = cursor;
  const isScalable = cursor.acceptWord("vscale");
  if (isScalable) cursor.expectWord("x");
  const length = cursor.takeCount();
  cursor.expectWord("x");
  const element = readType(cursor);
  if (length === 0) throw cursor.error("a vector cannot be empty", start);
  if (length > MAX_VECTOR_LENGTH)
    throw cursor.source.unsupported(`a vector of more than ${MAX_VECTOR_LENGTH} elements`, start);
  if (!["integer", "float", "pointer", "target"].includes(element.kind)) {
    throw cursor.error(`a vector cannot hold '${element.text}'`, start);
  }
  return cursor.types.vector(element, length, isScalable);
}

function readFields(cursor: Cursor): IrType[] {
  const fields: IrType[] = [];
  cursor.expect("{");
  if (cursor.accept("}")) return fields;
  do fields.push(readMemberType(cursor));
  while (cursor.accept(","));
  cursor.expect("}");
  return fields;
}

function readFunctionType(cursor: Cursor, result: IrType): IrType {
  const parameters: IrType[] = [];
  let isVariadic = false;
  cursor.enter();
  cursor.expect("(");
  if (!cursor.at(")")) {
    do {
      isVariadic = cursor.acceptWord("...");
      if (!isVariadic) parameters.push(readType(cursor));
    } while (!isVariadic && cursor.accept(","));
  }
  cursor.expect(")");
  cursor.leave();
  return cursor.types.function(result, parameters, isVariadic);
}

/** `%name = type ...`. */
export function readTypeDefinition(cursor: Cursor): void {
  const { key, start, scope } = cursor;
  cursor.next();
  cursor.expect("=");
  cursor.expectWord("type");
  if (scope.namedTypes.has(key)) throw cursor.error(`the type ${spell("%", key)} is defined twice`, start);
  const isLiteral = cursor.at("{") || cursor.at("<");
  const body = cursor.acceptWord("opaque") ? undefined : readType(cursor);
  const forward = scope.forwardTypes.get(key);
  scope.forwardTypes.delete(key);
  if (body && !(isLiteral && body.kind === "struct")) {
    if (forward && scope.isStrict)
      throw cursor.error("only a struct type may be used before it is defined", forward.offset);
    scope.namedTypes.set(key, body);
    return;
  }
  const struct = forward?.type ?? cursor.types.namedStruct(key);
  if (body?.kind === "struct")
    Object.assign(struct, { fields: body.fields, isPacked: body.isPacked, isOpaque: false });
  scope.namedTypes.set(key, struct);
}

/** Refuses named types that are undefined, hold themselves or nest too deep. `offsets` has each definition. */
export function checkNamedTypes(cursor: Cursor, offsets: ReadonlyMap<Key, number>): void {
  const { scope } = cursor;
  for (const [key, { offset }] of scope.forwardTypes) throw undefinedType(cursor, key, offset);
  const OPEN = -1;
  const heights = new Map<IrType, number>();
  const heightOf = (type: IrType, depth: number, offset: number): number => {
    let height = heights.get(type);
    if (height === OPEN) throw cursor.error(`the type ${type.text} holds itself`, offset);
    if (depth + (height ?? 0) > MAX_NESTING)
      throw cursor.source.unsupported(`nesting more than ${MAX_NESTING} deep`, offset);
    if (height !== undefined) return height;
    heights.set(type, OPEN);
    height = 0;
    const members = type.kind === "struct" ? type.fields : type.kind === "array" ? [type.element] : [];
    for (const member of members) height = Math.max(height, 1 + heightOf(member, depth + 1, offset));
    heights.set(type, height);
    return height;
  };
  for (const [key, type] of scope.namedTypes) heightOf(type, 0, offsets.get(key) ?? 0);
}
