/** Reads calls and debug records. */
import { accepts } from "../check/instructions.ts";
import { DEBUG_INTRINSIC, DEBUG_RECORD_KINDS } from "../model/debug-records.ts";
import type { IrAttributed, IrDebugRecord, IrOperandBundle, IrValue } from "../model/code.ts";
import type { IrMetadataNode } from "../model/metadata.ts";
import { FAST_MATH, NONE, type Operation } from "../model/operation.ts";
import type { IrAttributes } from "../model/summary.ts";
import type { IrFunctionType, IrType } from "../model/types.ts";
import {
  atAttribute,
  emptyAttributes,
  mergeGroups,
  NO_ATTRIBUTES,
  readAttribute,
  readAttributeList,
  readConvention,
  type AttributeTable,
} from "./attributes.ts";
import type { Cursor } from "./cursor.ts";
import type { Key } from "./lexer.ts";
import type { Locals } from "./locals.ts";
import { atNode, readMetadata, readNode } from "./metadata.ts";
import { readFlags, readTypedValue } from "./operands.ts";
import { readAddressSpace, readType } from "./types.ts";

/** Reads from after `call`, `invoke` or `callbr` to the end of the operand bundles. Gives a record for a debug intrinsic. */
export function readCall(locals: Locals, operation: Operation): IrDebugRecord | undefined {
  const { cursor } = locals;
  operation.flags |= readFlags(cursor, FAST_MATH);
  const callingConvention = readConvention(cursor);
  const returnAttributes = readAttributeList(cursor).attributes;
  const pointer = cursor.types.pointer(readAddressSpace(cursor));
  const written = readType(cursor);
  const { key } = cursor;
  if (cursor.at("@") && typeof key === "string" && key.startsWith(DEBUG_INTRINSIC)) {
    const record = readRecord(locals, key.slice(DEBUG_INTRINSIC.length), true);
    readCallAttributes(cursor);
    return record;
  }
  const callee = cursor.acceptWord("asm") ? readAssembly(cursor, pointer) : locals.value(pointer);
  const operands: IrValue[] = [];
  const argumentAttributes = readArguments(locals, operands);
  const type = written.kind === "function" ? written : impliedType(cursor, written, callee, operands);
  operands.push(callee);
  operation.operands = operands;
  operation.elementType = type;
  operation.type = type.result;
  const attributes = readCallAttributes(cursor);
  const bundles = cursor.at("[") ? readBundles(locals) : NONE;
  operation.call = {
    callingConvention,
    attributes,
    returnAttributes,
    arguments: argumentAttributes,
    bundles,
  };
  return undefined;
}

/** The callee's own type nearly always fits, and spares making one. */
function impliedType(
  cursor: Cursor,
  result: IrType,
  callee: IrValue,
  values: readonly IrValue[],
): IrFunctionType {
  const symbol = callee.kind === "global" ? cursor.scope.symbols.get(callee.name) : undefined;
  const own = symbol?.kind === "function" ? symbol.type : undefined;
  if (own?.result === result && !own.isVariadic && accepts(own, values, values.length)) return own;
  return cursor.types.function(
    result,
    values.map(({ type }) => type),
    false,
  );
}

export function readAssembly(cursor: Cursor, type: IrType): IrValue {
  const hasSideEffects = cursor.acceptWord("sideeffect");
  const alignsStack = cursor.acceptWord("alignstack");
  cursor.acceptWord("inteldialect");
  cursor.acceptWord("unwind");
  const text = cursor.takeString();
  cursor.expect(",");
  return { kind: "assembly", type, text, constraints: cursor.takeString(), hasSideEffects, alignsStack };
}

function readArguments(locals: Locals, values: IrValue[]): IrAttributed[] {
  const { cursor } = locals;
  const attributes: IrAttributed[] = [];
  cursor.expect("(");
  if (cursor.accept(")")) return attributes;
  do {
    if (cursor.acceptWord("...")) break;
    const type = readType(cursor);
    attributes.push(readAttributeList(cursor));
    if (type.kind !== "metadata") values.push(locals.value(type));
    else if (atNode(cursor)) values.push({ kind: "metadata", type, metadata: readMetadata(cursor) });
    else values.push(readTypedValue(locals));
  } while (cursor.accept(","));
  cursor.expect(")");
  return attributes;
}

export function readCallAttributes(cursor: Cursor): IrAttributes {
  const { start } = cursor;
  const groups: Key[] = [];
  let own: AttributeTable | undefined;
  for (;;) {
    if (cursor.at("#") && typeof cursor.key === "number") groups.push(cursor.takeKey("#", "a group"));
    else if (atAttribute(cursor)) readAttribute(cursor, (own ??= emptyAttributes()));
    else if (cursor.start === start) return NO_ATTRIBUTES.attributes;
    else return mergeGroups(cursor.scope, cursor.textSince(start), own ?? NO_ATTRIBUTES.attributes, groups);
  }
}

function readBundles(locals: Locals): IrOperandBundle[] {
  const { cursor } = locals;
  const bundles: IrOperandBundle[] = [];
  cursor.expect("[");
  do {
    const tag = cursor.takeString();
    const operands: IrValue[] = [];
    readArguments(locals, operands);
    locals.standIns.track(operands);
    bundles.push({ tag, operands });
  } while (cursor.accept(","));
  cursor.expect("]");
  return bundles;
}

/** `#dbg_value(...)` and its like. */
export function readDebugRecord(locals: Locals): IrDebugRecord {
  return readRecord(locals, String(locals.cursor.key).replace("dbg_", ""), false);
}

/** An intrinsic's arguments have the type `metadata` before them, and its location is an attachment. */
function readRecord(locals: Locals, name: string, isIntrinsic: boolean): IrDebugRecord {
  const { cursor } = locals;
  const kind = DEBUG_RECORD_KINDS.get(name);
  if (!kind) throw cursor.error("expected a debug record, such as '#dbg_value'");
  const values: IrValue[] = [];
  const nodes: IrMetadataNode[] = [];
  cursor.next();
  cursor.expect("(");
  let isFirst = kind !== "label";
  do {
    if (isIntrinsic && !cursor.acceptWord("metadata")) readTypedValue(locals);
    else if (isFirst) readDescribedValues(locals, values);
    else if (atNode(cursor)) nodes.push(readNode(cursor));
    else readTypedValue(locals);
    isFirst = false;
  } while (cursor.accept(","));
  cursor.expect(")");
  locals.standIns.track(values);
  const expression = kind === "label" ? undefined : nodes.at(1);
  return {
    kind,
    values,
    variable: nodes.at(0),
    expression,
    location: isIntrinsic ? undefined : nodes.at(-1),
  };
}

function readDescribedValues(locals: Locals, values: IrValue[]): void {
  const { cursor } = locals;
  if (cursor.at("!") && cursor.key === "DIArgList") {
    cursor.next();
    readArguments(locals, values);
  } else if (atNode(cursor)) readNode(cursor);
  else values.push(readTypedValue(locals));
}
