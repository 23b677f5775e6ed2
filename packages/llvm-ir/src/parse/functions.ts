/** Reads a function's signature, and passes over its body with only its globals noted. */
import type { IrBody } from "../model/code.ts";
import type { IrMetadataNode } from "../model/metadata.ts";
import type { ParsedFunction } from "../model/module.ts";
import type { IrParameter } from "../model/summary.ts";
import {
  emptyAttributes,
  expectAttribute,
  mergeGroups,
  readAttribute,
  readAttributeList,
  readConvention,
  type AttributeTable,
} from "./attributes.ts";
import { readBody, type NamedArgument } from "./body.ts";
import { skipConstant } from "./constants.ts";
import { Cursor } from "./cursor.ts";
import type { Key } from "./lexer.ts";
import { readAttachment } from "./metadata.ts";
import { propertiesOf, readPrefix } from "./symbols.ts";
import { readType } from "./types.ts";

/** Words that may follow the parameters, and are kept among the attributes though they are none. */
const CLAUSES = new Set([
  "unnamed_addr",
  "local_unnamed_addr",
  "addrspace",
  "section",
  "partition",
  "comdat",
  "gc",
]);
/** Words before a type and a constant, which are kept among the attributes without those. */
const CONSTANT_CLAUSES = new Set(["prefix", "prologue", "personality"]);
const TOP_LEVEL_WORDS = new Set([
  "define",
  "declare",
  "attributes",
  "target",
  "source_filename",
  "module",
  "uselistorder",
  "uselistorder_bb",
]);
const UNREACHABLE = /unreachable(?<=[\s{]unreachable)(?![-\w$.:])/;

const NO_BODY: IrBody = { blocks: [], order: [], valueCount: 0 };

/** A function as it is known before the rest of its module. */
export interface FunctionText {
  readonly fn: ParsedFunction;
  readonly body: string;
  /** Brings in what later text says about it: its groups of attributes, and whether its address is taken. */
  complete(mayInlineUnreachable: boolean): void;
}

export function readFunction(cursor: Cursor): FunctionText {
  const { scope, start: offset } = cursor;
  const isDeclaration = cursor.takeWord() === "declare";
  const metadata = new Map<string, IrMetadataNode>();
  while (cursor.at("!")) readAttachment(cursor, metadata);
  const prefix = readPrefix(cursor);
  const callingConvention = readConvention(cursor);
  const returnAttributes = readAttributeList(cursor).attributes;
  if (cursor.at("@")) throw cursor.error("expected the function's return type before its name");
  const typeStart = cursor.start;
  const result = readType(cursor);
  const returnType = cursor.textSince(typeStart);
  const name = String(cursor.takeKey("@", "the function's name"));
  const { named, parameters, isVariadic } = readParameters(cursor);
  const references = new Set<string>();
  const { clauses, groups, text } = readClauses(cursor, references);
  while (!isDeclaration && cursor.at("!")) readAttachment(cursor, metadata);
  const bodyStart = cursor.start;
  if (!isDeclaration) {
    if (!cursor.at("{")) throw cursor.error(`expected '{' to open the body of @${name}`);
    cursor.skipBody(references);
  }
  const body = cursor.textSince(bodyStart);
  const values = named.map(({ value }) => value);
  const addressSpace = Number(clauses.addrspace) || 0;
  const fn: { -readonly [Field in keyof ParsedFunction]: ParsedFunction[Field] } = {
    kind: "function",
    isDeclaration,
    callingConvention,
    returnType,
    returnAttributes,
    parameters,
    arguments: values,
    isVariadic,
    type: cursor.types.function(
      result,
      values.map(({ type }) => type),
      isVariadic,
    ),
    attributes: clauses,
    isAddressTaken: false,
    hasUnreachable: UNREACHABLE.test(body),
    references,
    bodyLength: body.length,
    readBody: () =>
      isDeclaration
        ? NO_BODY
        : (scope.packed?.read(name) ?? readBody(new Cursor(scope, bodyStart), named, result)),
    ...propertiesOf(cursor, { name, offset, prefix, addressSpace, clauses, metadata }),
  };
  const complete = (mayInlineUnreachable: boolean): void => {
    fn.hasUnreachable ||= mayInlineUnreachable && references.size > 0;
    fn.attributes = mergeGroups(scope, text, clauses, groups);
    fn.isAddressTaken = scope.addressTaken.has(name);
  };
  return { fn, body, complete };
}

function readParameters(cursor: Cursor): {
  named: NamedArgument[];
  parameters: IrParameter[];
  isVariadic: boolean;
} {
  const named: NamedArgument[] = [];
  const parameters: IrParameter[] = [];
  let isVariadic = false;
  cursor.expect("(");
  if (cursor.accept(")")) return { named, parameters, isVariadic };
  do {
    isVariadic = cursor.acceptWord("...");
    if (isVariadic) break;
    const offset = cursor.start;
    const type = readType(cursor);
    const written = cursor.textSince(offset);
    if (type.kind === "void" || type.kind === "function")
      throw cursor.error(`a parameter cannot be '${type.text}'`, offset);
    const { attributes, pointeeType } = readAttributeList(cursor);
    if (cursor.at("word")) expectAttribute(cursor, emptyAttributes());
    const key = cursor.at("%") ? cursor.takeKey("%", "a name") : undefined;
    const name = typeof key === "string" ? key : undefined;
    named.push({
      key,
      offset,
      value: { kind: "argument", type, id: named.length, name, attributes, pointeeType },
    });
    parameters.push({ type: written, name: key?.toString(), attributes });
  } while (cursor.accept(","));
  cursor.expect(")");
  return { named, parameters, isVariadic };
}

function readClauses(
  cursor: Cursor,
  references: Set<string>,
): { clauses: AttributeTable; groups: Key[]; text: string } {
  const { start } = cursor;
  const clauses = emptyAttributes();
  const groups: Key[] = [];
  while (cursor.at("#") || cursor.at("string") || (cursor.at("word") && !TOP_LEVEL_WORDS.has(cursor.word))) {
    if (cursor.at("#")) groups.push(cursor.takeKey("#", "a group"));
    else if (CLAUSES.has(cursor.word)) readAttribute(cursor, clauses);
    else if (CONSTANT_CLAUSES.has(cursor.word)) {
      clauses[cursor.takeWord()] = "";
      readType(cursor);
      skipConstant(cursor, references);
    } else expectAttribute(cursor, clauses);
  }
  return { clauses, groups, text: cursor.textSince(start) };
}
