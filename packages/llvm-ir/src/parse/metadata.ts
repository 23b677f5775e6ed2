/** Reads metadata. A node is passed over where it stands, and parsed when it is first looked into. */
import { add } from "../maps.ts";
import type { IrMetadata, IrMetadataField, IrMetadataNode } from "../model/metadata.ts";
import { readTypedConstant } from "./constants.ts";
import { Cursor, type ModuleScope } from "./cursor.ts";
import { Source } from "./source.ts";
import { atType } from "./types.ts";

/** Debug info is most of a module that has it, and nearly always has a line to each node. */
const NODE_ON_ONE_LINE = /(?:distinct )?!DI\w+\([^\n]{0,2000}\)\n/y;

interface Contents {
  readonly tag: string;
  readonly operands: readonly IrMetadata[];
  readonly fields: ReadonlyMap<string, IrMetadataField>;
}

class LazyNode implements IrMetadataNode {
  readonly kind = "node";
  private parsed: Contents | undefined = undefined;

  constructor(
    private readonly scope: ModuleScope,
    readonly id: number | undefined,
    /** Of a node without an id. */
    private readonly offset: number,
    private readonly source = scope.source,
  ) {}

  get tag(): string {
    return this.contents().tag;
  }

  get operands(): readonly IrMetadata[] {
    return this.contents().operands;
  }

  get fields(): ReadonlyMap<string, IrMetadataField> {
    return this.contents().fields;
  }

  private contents(): Contents {
    return (this.parsed ??= readContents(this.cursor()));
  }

  private cursor(): Cursor {
    const { scope, id } = this;
    const offset = id === undefined ? undefined : scope.nodeOffsets.get(id);
    if (id !== undefined && offset === undefined && scope.packed && scope.hasNode(id))
      return new Cursor(scope, 0, new Source(scope.packed.nodeText(id), 1));
    return new Cursor(scope, offset ?? this.offset, this.source);
  }
}

export function readNode(cursor: Cursor): IrMetadataNode {
  const { scope, key, start } = cursor;
  if (cursor.token !== "!") return readInlineNode(cursor);
  if (key === "DIExpression") return cursor.readRepeated(scope.expressions, ")", readInlineNode);
  if (typeof key !== "number") return readInlineNode(cursor);
  let node = scope.nodes.get(key);
  if (!node) {
    if (!scope.isComplete) scope.forwardNodes.set(key, start);
    else if (!scope.hasNode(key)) throw cursor.error(`!${key} is not defined`);
    node = new LazyNode(scope, key, start);
    scope.nodes.set(key, node);
  }
  cursor.next();
  return node;
}

function readInlineNode(cursor: Cursor): IrMetadataNode {
  const { scope, start } = cursor;
  skipNode(cursor);
  return new LazyNode(scope, undefined, start, cursor.source);
}

export function numberedNode(scope: ModuleScope, id: number): IrMetadataNode | undefined {
  return (
    scope.nodes.get(id) ?? (scope.hasNode(id) ? add(scope.nodes, id, new LazyNode(scope, id, 0)) : undefined)
  );
}

/** A node, a string, a constant or `null`. */
export function readMetadata(cursor: Cursor): IrMetadata {
  if (cursor.acceptWord("null")) return undefined;
  if (cursor.at("bang") && cursor.text[cursor.skipBlanks(cursor.end)] === '"') {
    cursor.next();
    return { kind: "string", text: cursor.takeString() };
  }
  return atNode(cursor) ? readNode(cursor) : readTypedConstant(cursor);
}

/** `!N = ...`. */
export function readNodeDefinition(cursor: Cursor, id: number): void {
  const { scope } = cursor;
  if (scope.isStrict && scope.nodeOffsets.has(id)) throw cursor.error(`!${id} is defined twice`);
  cursor.next();
  if (!cursor.at("=")) throw cursor.error("expected '='");
  const offset = cursor.skipBlanks(cursor.end);
  scope.nodeOffsets.set(id, offset);
  NODE_ON_ONE_LINE.lastIndex = offset;
  if (NODE_ON_ONE_LINE.test(cursor.text)) cursor.seek(NODE_ON_ONE_LINE.lastIndex);
  else {
    cursor.next();
    skipNode(cursor);
  }
}

/** `!{!0, !1}`, as a named list has it. */
export function readNodeList(cursor: Cursor): IrMetadataNode[] {
  const nodes: IrMetadataNode[] = [];
  cursor.expect("bang");
  cursor.expect("{");
  if (cursor.accept("}")) return nodes;
  do nodes.push(readNode(cursor));
  while (cursor.accept(","));
  cursor.expect("}");
  return nodes;
}

/** `!name !N`, into `attachments`. */
export function readAttachment(cursor: Cursor, attachments: Map<string, IrMetadataNode>): void {
  const name = String(cursor.takeKey("!", "an attachment, such as '!dbg !0'"));
  attachments.set(name, readNode(cursor));
}

export function atNode(cursor: Cursor): boolean {
  return cursor.token === "!" || cursor.token === "bang" || cursor.word === "distinct";
}

/** Passes what comes before a node's opening bracket, and gives the node's tag. */
function readTag(cursor: Cursor): string {
  cursor.acceptWord("distinct");
  const isTuple = cursor.accept("bang");
  const tag = isTuple ? "" : String(cursor.takeKey("!", "a metadata node"));
  const opener = isTuple ? "{" : "(";
  if (!cursor.at(opener)) throw cursor.error(`expected '${opener}'`);
  return tag;
}

function skipNode(cursor: Cursor): void {
  readTag(cursor);
  cursor.skipBrackets();
}

function readContents(cursor: Cursor): Contents {
  const tag = readTag(cursor);
  const closer = tag === "" ? "}" : ")";
  const operands: IrMetadata[] = [];
  const fields = new Map<string, IrMetadataField>();
  cursor.next();
  if (!cursor.at(closer)) {
    do {
      if (tag === "") operands.push(readMetadata(cursor));
      else if (cursor.at("label")) fields.set(String(cursor.takeKey("label", "a field")), readField(cursor));
      else {
        const operand = readField(cursor);
        operands.push(typeof operand === "string" ? { kind: "string", text: operand } : operand);
      }
    } while (cursor.accept(","));
  }
  if (!cursor.at(closer)) throw cursor.error(`expected '${closer}'`);
  return { tag, operands, fields };
}

function readField(cursor: Cursor): IrMetadataField {
  if (cursor.at("string")) return cursor.takeString();
  if (cursor.at("{")) {
    const { start } = cursor;
    cursor.skipBrackets();
    return cursor.textSince(start);
  }
  if (atNode(cursor) || cursor.word === "null" || atType(cursor)) return readMetadata(cursor);
  let text = readFieldWord(cursor);
  while (cursor.accept("|")) text += ` | ${readFieldWord(cursor)}`;
  return text;
}

function readFieldWord(cursor: Cursor): string {
  const { key, token } = cursor;
  if (token !== "integer" && token !== "numeral" && token !== "word")
    throw cursor.error("expected a field's value");
  cursor.next();
  // LLVM renamed this convention and kept its number, which is all that bitcode has.
  return key === "DW_CC_LLVM_OpenCLKernel" ? "DW_CC_LLVM_DeviceKernel" : String(key);
}
