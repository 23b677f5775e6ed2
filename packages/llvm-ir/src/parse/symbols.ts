/** Reads variables and aliases, and what they share with functions. */
import type { IrConstant } from "../model/constants.ts";
import type { IrMetadataNode } from "../model/metadata.ts";
import type { IrAlias, IrSymbolProperties, IrVariable } from "../model/module.ts";
import type { IrType } from "../model/types.ts";
import { checkAlignment, emptyAttributes, readAttribute, type AttributeTable } from "./attributes.ts";
import { readConstant, skipConstant } from "./constants.ts";
import { Cursor } from "./cursor.ts";
import { readAttachment } from "./metadata.ts";
import { atType, readAddressSpace, readType } from "./types.ts";

const LINKAGES = new Set(
  "private internal available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak external".split(
    " ",
  ),
);
const OTHER_PREFIXES = new Set([
  "dso_local",
  "dso_preemptable",
  "default",
  "hidden",
  "protected",
  "dllimport",
  "dllexport",
]);
const VARIABLE_PREFIXES = new Set(["thread_local", "unnamed_addr", "local_unnamed_addr"]);

/** The words that a symbol starts with. */
export interface Prefix {
  readonly linkage: string | undefined;
  readonly words: readonly string[];
}

export function readPrefix(cursor: Cursor): Prefix {
  const linkage = LINKAGES.has(cursor.word) ? cursor.takeWord() : undefined;
  const words: string[] = [];
  while (OTHER_PREFIXES.has(cursor.word)) words.push(cursor.takeWord());
  return { linkage, words };
}

/** All that has been read about a symbol. `clauses` holds `section`, `align` and the like. */
export interface SymbolText {
  readonly name: string;
  readonly offset: number;
  readonly prefix: Prefix;
  readonly addressSpace: number;
  readonly clauses: AttributeTable;
  readonly metadata: Map<string, IrMetadataNode>;
}

export function propertiesOf(
  cursor: Cursor,
  { name, offset, prefix, addressSpace, clauses, metadata }: SymbolText,
): IrSymbolProperties {
  const { linkage = "external", words } = prefix;
  const visibility = words.includes("hidden")
    ? "hidden"
    : words.includes("protected")
      ? "protected"
      : "default";
  const isLocal =
    linkage === "private" ||
    linkage === "internal" ||
    (visibility !== "default" && linkage !== "extern_weak");
  const { section, comdat, align } = clauses;
  return {
    name,
    linkage,
    visibility,
    isDsoLocal: isLocal || words.includes("dso_local"),
    unnamedAddress:
      "unnamed_addr" in clauses
        ? "unnamed_addr"
        : "local_unnamed_addr" in clauses
          ? "local_unnamed_addr"
          : undefined,
    addressSpace,
    section,
    comdat: comdat === "" ? name : comdat?.replace(/^\$"?|"$/g, ""),
    align: align === undefined ? undefined : checkAlignment(cursor, Number(align), offset),
    metadata,
    location: cursor.source.locate(offset),
  };
}

/** `@name = ...`. `references` gets the globals in its initializer or its target. */
export function readGlobal(cursor: Cursor, references: Set<string>): IrVariable | IrAlias {
  const offset = cursor.start;
  const name = String(cursor.takeKey("@", "a name"));
  cursor.expect("=");
  const prefix = readPrefix(cursor);
  const clauses = emptyAttributes();
  while (VARIABLE_PREFIXES.has(cursor.word)) readAttribute(cursor, clauses);
  const addressSpace = readAddressSpace(cursor);
  const symbol: SymbolText = { name, offset, prefix, addressSpace, clauses, metadata: new Map() };
  if (cursor.acceptWord("alias")) return readAlias(cursor, "alias", symbol, references);
  if (cursor.acceptWord("ifunc")) return readAlias(cursor, "ifunc", symbol, references);
  return readVariable(cursor, symbol, references);
}

function readVariable(cursor: Cursor, symbol: SymbolText, references: Set<string>): IrVariable {
  const isExternallyInitialized = cursor.acceptWord("externally_initialized");
  const isConstant = cursor.acceptWord("constant");
  if (!isConstant && !cursor.acceptWord("global"))
    throw cursor.error("expected 'global', 'constant' or 'alias'");
  const valueType = readType(cursor);
  const { linkage } = symbol.prefix;
  const initializer =
    linkage === "external" || linkage === "extern_weak"
      ? undefined
      : deferConstant(cursor, valueType, references);
  readClauses(cursor, symbol);
  const attributes = emptyAttributes();
  while (cursor.at("string") || cursor.at("#")) if (!cursor.accept("#")) readAttribute(cursor, attributes);
  return {
    kind: "variable",
    ...propertiesOf(cursor, symbol),
    valueType,
    isConstant,
    isThreadLocal: "thread_local" in symbol.clauses,
    isExternallyInitialized,
    references,
    attributes,
    get initializer() {
      return initializer?.();
    },
  };
}

function readAlias(
  cursor: Cursor,
  kind: IrAlias["kind"],
  symbol: SymbolText,
  references: Set<string>,
): IrAlias {
  const valueType = readType(cursor);
  cursor.expect(",");
  const type = atType(cursor) ? readType(cursor) : expressionType(cursor);
  if (type.kind !== "pointer") throw cursor.error("an alias must stand for a pointer", symbol.offset);
  const target = deferConstant(cursor, type, references);
  readClauses(cursor, symbol);
  return {
    kind,
    ...propertiesOf(cursor, { ...symbol, addressSpace: type.addressSpace }),
    valueType,
    get target() {
      return target();
    },
  };
}

/** The type of an alias's target that is an expression with no type before it: that of a cast, or of its pointer. */
function expressionType({ scope, start, word }: Cursor): IrType {
  const cursor = new Cursor(scope, start);
  while (cursor.at("word")) cursor.next();
  cursor.expect("(");
  readType(cursor);
  if (word === "getelementptr") cursor.expect(",");
  else {
    skipConstant(cursor, new Set());
    cursor.expectWord("to");
  }
  return readType(cursor);
}

/** Passes over a constant, and gives the function that reads it, once. */
function deferConstant(cursor: Cursor, type: IrType, references: Set<string>): () => IrConstant {
  const { scope, start } = cursor;
  let constant: IrConstant | undefined;
  skipConstant(cursor, references);
  return () => (constant ??= readConstant(new Cursor(scope, start), type));
}

function readClauses(cursor: Cursor, { clauses, metadata }: SymbolText): void {
  while (cursor.accept(",")) {
    if (cursor.at("!")) readAttachment(cursor, metadata);
    else if (cursor.acceptWord("code_model")) cursor.takeString();
    else if (/^(?:section|partition|comdat|align|(?:no_)?sanitize_\w+)$/.test(cursor.word))
      readAttribute(cursor, clauses);
    else throw cursor.error("expected 'align', 'section', 'comdat' or an attachment");
  }
}
