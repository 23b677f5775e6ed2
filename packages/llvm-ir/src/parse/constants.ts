/** Reads constants. */
import { didYouMean } from "@wavesmith/diagnostics";
import type { IrConstant } from "../model/constants.ts";
import { isSized } from "../model/type-table.ts";
import { memberTypeOf, type IrType } from "../model/types.ts";
import { bytesOfString } from "../names.ts";
import { COMPUTATIONS, readComputation, type Computation } from "./computations.ts";
import { spell, type Cursor } from "./cursor.ts";
import type { Key, Token } from "./lexer.ts";
import { floatBits, integerBits } from "./numbers.ts";
import { readType } from "./types.ts";

const WORD_CONSTANTS = new Set(["true", "false", "null", "none", "undef", "poison", "zeroinitializer"]);
const WRAPPED_GLOBALS = new Set(["dso_local_equivalent", "no_cfi"]);
const OPAQUE_CONSTANTS = new Set(["blockaddress", "ptrauth"]);

export function readTypedConstant(cursor: Cursor): IrConstant {
  return readConstant(cursor, readType(cursor));
}

export function readConstant(cursor: Cursor, type: IrType): IrConstant {
  if (cursor.token === "integer" || cursor.token === "numeral") return readNumber(cursor, type, cursor.key);
  if (cursor.token === "@") return readGlobalAddress(cursor, type);
  const { start } = cursor;
  cursor.enter();
  const constant = cursor.token === "word" ? readWordConstant(cursor, type) : readAggregate(cursor, type);
  cursor.leave();
  if (constant.type !== type)
    throw cursor.error(`this constant is '${constant.type.text}', not '${type.text}'`, start);
  return constant;
}

/** Passes over a constant, and adds the globals in it to `references`. */
export function skipConstant(cursor: Cursor, references: Set<string>): void {
  const { word } = cursor;
  if (word === "c" || WRAPPED_GLOBALS.has(word)) cursor.next();
  else if (COMPUTATIONS.has(word) || OPAQUE_CONSTANTS.has(word) || word === "splat") {
    while (cursor.at("word")) if (cursor.takeWord() === "inrange" && cursor.at("(")) cursor.skipBrackets();
  } else if (cursor.at("word") && !WORD_CONSTANTS.has(word) && !isHexInteger(word))
    throw cursor.error("expected a constant");
  if (cursor.atBracket()) {
    cursor.skipBrackets(references);
    return;
  }
  if (cursor.at("end")) throw cursor.error("expected a constant");
  if (cursor.at("@")) cursor.noteGlobal(references);
  cursor.next();
}

/** LLVM declares an intrinsic when it is first called. */
export function isImplicitlyDeclared(name: string): boolean {
  return name.startsWith("llvm.");
}

export function undefinedGlobal(cursor: Cursor, name: string, offset: number): Error {
  const spelled = spell("@", /^\d+$/.test(name) ? Number(name) : name);
  return cursor.error(`${spelled} is not defined`, offset, didYouMean(name, cursor.scope.symbols.keys()));
}

function isHexInteger(word: string): boolean {
  return word.startsWith("u0x") || word.startsWith("s0x");
}

function readNumber(cursor: Cursor, type: IrType, numeral: Key): IrConstant {
  const constant = numberOf(cursor, type, numeral);
  cursor.next();
  return constant;
}

function numberOf(cursor: Cursor, type: IrType, numeral: Key): IrConstant {
  const { numbers } = cursor.scope;
  let known = numbers.get(type);
  if (!known) numbers.set(type, (known = new Map<Key, IrConstant>()));
  let constant = known.get(numeral);
  if (constant) return constant;
  const bits =
    type.kind === "integer"
      ? integerBits(numeral, type.bits)
      : type.kind === "float"
        ? floatBits(String(numeral), type)
        : undefined;
  if (bits === undefined) {
    const hint =
      type.kind === "float"
        ? "a float is written with a point or in hexadecimal, and must be exact"
        : undefined;
    throw cursor.error(`${numeral} is not a value of '${type.text}'`, cursor.start, hint);
  }
  constant = { kind: "number", type, bits };
  known.set(numeral, constant);
  return constant;
}

function readGlobalAddress(cursor: Cursor, type: IrType): IrConstant {
  const name = String(cursor.key);
  const symbol = cursor.scope.symbols.get(name);
  if (!symbol && !isImplicitlyDeclared(name)) throw undefinedGlobal(cursor, name, cursor.start);
  const actual = cursor.types.pointer(symbol?.addressSpace ?? 0);
  if (actual !== type)
    throw cursor.error(`${spell("@", cursor.key)} is '${actual.text}', not '${type.text}'`);
  cursor.next();
  return { kind: "global", type, name };
}

function readWordConstant(cursor: Cursor, type: IrType): IrConstant {
  const { word } = cursor;
  if (WORD_CONSTANTS.has(word)) return readKeywordConstant(cursor, type);
  if (isHexInteger(word)) return readNumber(cursor, type, word);
  const computation = COMPUTATIONS.get(word);
  if (computation) return readExpression(cursor, computation);
  if (word === "splat") return readSplat(cursor, type);
  if (word === "c") return readBytes(cursor);
  if (WRAPPED_GLOBALS.has(word)) {
    cursor.next();
    return readConstant(cursor, type);
  }
  if (!OPAQUE_CONSTANTS.has(word)) throw cursor.error("expected a value");
  skipConstant(cursor, new Set());
  return { kind: "opaque", type, keyword: word };
}

function readKeywordConstant(cursor: Cursor, type: IrType): IrConstant {
  const { word, types } = cursor;
  if (word === "true" || word === "false") return readNumber(cursor, types.boolean, word === "true" ? 1 : 0);
  const fits =
    word === "null"
      ? type.kind === "pointer"
      : word === "none"
        ? type === types.token
        : isSized(type) || type === types.token;
  if (!fits) throw cursor.error(`'${word}' is not a value of '${type.text}'`);
  cursor.next();
  if (word === "undef" || word === "poison") return { kind: word === "undef" ? "undef" : "poison", type };
  return type.kind === "integer" || type.kind === "float"
    ? { kind: "number", type, bits: 0n }
    : { kind: "zero", type };
}

function readExpression(cursor: Cursor, computation: Computation): IrConstant {
  const reader = { cursor, value: (type: IrType) => readConstant(cursor, type) };
  const operation = readComputation(reader, computation, true);
  const { opcode, type, flags, predicate, elementType, indices } = operation;
  // This reader yields nothing but constants.
  const operands = operation.operands as readonly IrConstant[];
  if (opcode === "bitcast" && operands[0].type === type) return operands[0];
  return { kind: "expression", type, opcode, operands, flags, predicate, elementType, indices };
}

function readSplat(cursor: Cursor, type: IrType): IrConstant {
  if (type.kind !== "vector") throw cursor.error(`a splat is a vector, not '${type.text}'`);
  cursor.next();
  cursor.expect("(");
  const element = readTypedConstant(cursor);
  cursor.expect(")");
  const elements = new Array<IrConstant>(type.length).fill(element);
  return {
    kind: "aggregate",
    type: element.type === type.element ? type : cursor.types.shapedLike(type, element.type),
    elements,
  };
}

function readBytes(cursor: Cursor): IrConstant {
  cursor.next();
  const bytes = bytesOfString(cursor.takeString());
  return { kind: "bytes", type: cursor.types.array(cursor.types.integer(8), bytes.length), bytes };
}

function bracketsOf(type: IrType): readonly Token[] {
  if (type.kind === "struct" && !type.isOpaque) return type.isPacked ? ["<", "{", "}", ">"] : ["{", "}"];
  return type.kind === "array" ? ["[", "]"] : type.kind === "vector" ? ["<", ">"] : [];
}

function readAggregate(cursor: Cursor, type: IrType): IrConstant {
  const { start } = cursor;
  const brackets = bracketsOf(type);
  const closers = brackets.slice(brackets.length / 2);
  if (cursor.token !== brackets[0]) throw cursor.error(`expected a value of '${type.text}'`);
  for (const opener of brackets.slice(0, closers.length)) cursor.expect(opener);
  const elements: IrConstant[] = [];
  if (!cursor.at(closers[0])) {
    do {
      const offset = cursor.start;
      const element = readTypedConstant(cursor);
      if (element.type !== memberTypeOf(type, elements.length))
        throw cursor.error(`'${type.text}' has no '${element.type.text}' here`, offset);
      elements.push(element);
    } while (cursor.accept(","));
  }
  for (const closer of closers) cursor.expect(closer);
  if (memberTypeOf(type, elements.length)) throw cursor.error(`too few elements for '${type.text}'`, start);
  return { kind: "aggregate", type, elements };
}
