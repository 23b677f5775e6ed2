/** Reads the names and references that operands, memory operands and block labels have in common. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { LowLevelType } from "../../model/low-level-type.ts";
import type { IrLocal, Metadata, StackOperand, SymbolOperand } from "../../model/operand.ts";
import { MAX_ID, MAX_TYPE_BITS } from "../limits.ts";
import { findRegister, registerHint } from "../register-names.ts";
import { quoted } from "../source.ts";
import { isAlignment, MAX_UINT32 } from "../yaml/scalars.ts";
import { Char, CharClass, isDigit } from "./characters.ts";
import type { Cursor } from "./cursor.ts";
import type { FunctionScope, NumberedNames } from "./scope.ts";

const NO_TARGET_FLAGS: readonly string[] = [];
const MAX_ELEMENTS = 2 ** 16 - 1;
const MAX_ADDRESS_SPACE = 2 ** 24 - 1;

export function readPhysicalRegister(cursor: Cursor, scope: FunctionScope): PhysicalRegister {
  const start = cursor.position;
  if (!cursor.accept(Char.Dollar)) throw cursor.expected("a physical register", assemblyHint(cursor, scope));
  const name = cursor.word(CharClass.RegisterName);
  const register = findRegister(scope.target, name);
  if (register) return register;
  if (name === "") throw cursor.expected("a register's name after '$'");
  const hint = assemblyHint(cursor, scope, start + 1) ?? registerHint(scope.target, name);
  throw cursor.errorFrom(start, `unknown register ${quoted(`$${name}`)}`, hint);
}

/** How MIR spells the register at `start`, if it is written as in assembly or lacks its `$`. */
export function assemblyHint(
  cursor: Cursor,
  scope: FunctionScope,
  start: number = cursor.position,
): string | undefined {
  const written = /\w+(?:\[[\d:]+\]|\.[lh]\b)?/y;
  written.lastIndex = start;
  const text = written.exec(cursor.text)?.[0] ?? "";
  const register = findRegister(scope.target, scope.module.dialect.registerFromAssembly?.(text) ?? text);
  return register && `MIR writes this register as '$${register.name}'`;
}

/** Reads what follows a prefix such as `%bb.`: a number, and perhaps a name. `start` is that of the prefix. */
export function readNumbered(cursor: Cursor, names: NumberedNames, start: number): number {
  const id = cursor.unsigned("the number of a block, object or entry", MAX_ID);
  names.use(id, cursor.origin + start, cursor.accept(Char.Dot) ? cursor.word() : undefined);
  return id;
}

export function readBlockReference(cursor: Cursor, scope: FunctionScope): number {
  const start = cursor.position;
  if (!cursor.acceptPrefix("%bb.")) throw cursor.expected("a block, such as '%bb.1'");
  return readNumbered(cursor, scope.blocks, start);
}

export function acceptStackObject(cursor: Cursor, scope: FunctionScope): StackOperand | undefined {
  const start = cursor.position;
  const fixed = cursor.acceptPrefix("%fixed-stack.");
  if (!fixed && !cursor.acceptPrefix("%stack.")) return undefined;
  return {
    kind: "stack",
    object: readNumbered(cursor, fixed ? scope.fixedStack : scope.stack, start),
    fixed,
  };
}

/** Reads what follows `%ir.` or `%ir-block.`. */
export function readIrLocal(cursor: Cursor): IrLocal {
  return isDigit(cursor.code)
    ? cursor.unsigned("a value's number", MAX_UINT32)
    : cursor.name("a name from the IR");
}

/** Reads a value or block of this function's IR, if the prefix comes next. */
export function acceptIrLocal(cursor: Cursor, scope: FunctionScope, prefix: string): IrLocal | undefined {
  const start = cursor.position;
  if (!cursor.acceptPrefix(prefix)) return undefined;
  const local = readIrLocal(cursor);
  scope.useLocal(local, cursor.origin + start);
  return local;
}

export function readGlobal(cursor: Cursor, scope: FunctionScope): string {
  const start = cursor.position;
  cursor.expect(Char.At);
  const name = cursor.name("a global's name");
  scope.useGlobal(name, cursor.origin + start);
  return name;
}

/** `@name` or `&name`, without an offset. */
export function readSymbol(cursor: Cursor, scope: FunctionScope): SymbolOperand {
  const kind = cursor.accept(Char.Ampersand) ? "external" : "global";
  const name = kind === "global" ? readGlobal(cursor, scope) : cursor.name("a symbol's name");
  return { kind, name, offset: 0, targetFlags: NO_TARGET_FLAGS };
}

/** `<mcsymbol name>`. */
export function readLabel(cursor: Cursor): string {
  if (!cursor.acceptPrefix("<mcsymbol ")) throw cursor.expected("a label, such as '<mcsymbol name>'");
  const name = cursor.name("a label's name");
  cursor.expect(Char.Greater);
  return name;
}

/** `+ 4`, `- 4` or nothing. */
export function readOffset(cursor: Cursor): number | bigint {
  if (cursor.accept(Char.Plus)) return cursor.integer("an offset");
  if (!cursor.accept(Char.Minus)) return 0;
  const magnitude = cursor.integer("an offset");
  return typeof magnitude === "bigint" ? BigInt.asIntN(64, -magnitude) : 0 - magnitude;
}

export function readAlignment(cursor: Cursor): number {
  const start = cursor.position;
  const value = cursor.unsigned("an alignment", Infinity);
  if (!isAlignment(value)) throw cursor.errorFrom(start, "an alignment must be a power of two up to 2^32");
  return value;
}

/** `!12`, or a node written in place, such as `!DIExpression(DW_OP_deref)`. */
export function readMetadata(cursor: Cursor, scope: FunctionScope): Metadata {
  const start = cursor.position;
  if (cursor.startsWith("<0x")) {
    const hint =
      "llc writes an address for a node that the IR does not have; add the node there, and use its number";
    throw cursor.error("this metadata is only a memory address", start, hint);
  }
  if (!cursor.at(Char.Bang)) throw cursor.expected("metadata, such as '!1'");
  if (isDigit(cursor.peek(1))) return `!${readMetadataNumber(cursor, scope)}`;
  cursor.accept(Char.Bang);
  if (!cursor.acceptWord("DIExpression") && !cursor.acceptWord("DILocation")) {
    throw cursor.expected("a number, 'DIExpression' or 'DILocation' after '!'");
  }
  cursor.expect(Char.OpenParen);
  for (let depth = 1; depth > 0;) {
    if (cursor.atLineEnd()) throw cursor.expected("')'");
    if (cursor.accept(Char.OpenParen)) depth++;
    else if (cursor.accept(Char.CloseParen)) depth--;
    else if (cursor.at(Char.Bang) && isDigit(cursor.peek(1))) readMetadataNumber(cursor, scope);
    else if (!cursor.accept(Char.Comma) && !cursor.accept(Char.Colon) && !cursor.accept(Char.Bang)) {
      if (cursor.word() === "") throw cursor.expected("')'");
    }
  }
  return cursor.textFrom(start);
}

function readMetadataNumber(cursor: Cursor, scope: FunctionScope): number {
  const start = cursor.position;
  cursor.expect(Char.Bang);
  const id = cursor.unsigned("a node's number", MAX_UINT32);
  scope.useMetadata(id, cursor.origin + start);
  return id;
}

/** `s32`, `p1`, `<2 x s16>` or `<vscale x 4 x s8>`. */
export function readType(cursor: Cursor, scope: FunctionScope): LowLevelType {
  if (!cursor.accept(Char.Less)) return readElementType(cursor, scope, undefined, false);
  const scalable = cursor.acceptWord("vscale");
  if (scalable && !cursor.acceptWord("x")) throw cursor.expected("'x'");
  const start = cursor.position;
  const elements = cursor.unsigned("the number of elements", MAX_ELEMENTS);
  if (elements === 0) throw cursor.errorFrom(start, "a vector needs at least one element");
  if (!cursor.acceptWord("x")) throw cursor.expected("'x'");
  const type = readElementType(cursor, scope, elements, scalable);
  cursor.expect(Char.Greater);
  return type;
}

function readElementType(
  cursor: Cursor,
  scope: FunctionScope,
  elements: number | undefined,
  scalable: boolean,
): LowLevelType {
  if (!isDigit(cursor.peek(1))) throw cursor.expected("a type, such as 's32', 'p1' or '<2 x s16>'");
  if (cursor.acceptPrefix("s")) {
    return {
      bits: cursor.unsigned("a type's width", MAX_TYPE_BITS),
      addressSpace: undefined,
      elements,
      scalable,
    };
  }
  if (!cursor.acceptPrefix("p")) throw cursor.expected("a type, such as 's32', 'p1' or '<2 x s16>'");
  const addressSpace = readAddressSpace(cursor);
  return { bits: scope.module.dialect.pointerBits(addressSpace), addressSpace, elements, scalable };
}

export function readAddressSpace(cursor: Cursor): number {
  return cursor.unsigned("an address space", MAX_ADDRESS_SPACE);
}
