/** Reads the operands that start with a keyword. Few instructions have one, so speed matters little here. */
import { didYouMean } from "@wavesmith/diagnostics";
import { RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import type {
  CallFrameOperand,
  FloatOperand,
  FloatType,
  Operand,
  PredicateOperand,
} from "../../model/operand.ts";
import { FLOAT_BITS } from "../keywords.ts";
import { MAX_TYPE_BITS } from "../limits.ts";
import { quoted } from "../source.ts";
import { MAX_UINT32 } from "../yaml/scalars.ts";
import { Char } from "./characters.ts";
import type { Cursor } from "./cursor.ts";
import { readGlobal, readIrLocal, readOffset, readPhysicalRegister } from "./references.ts";
import type { FunctionScope } from "./scope.ts";

/** Reads what follows the keyword. */
type OperandReader = (cursor: Cursor, scope: FunctionScope) => Operand;

const MAX_INT32 = 2 ** 31 - 1;
const MAX_BYTE = 255n;
const PREDICATES = {
  int: "eq ne sgt sge slt sle ugt uge ult ule".split(" "),
  float: "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(" "),
};

/** What each directive of `CFI_INSTRUCTION` takes. */
const CALL_FRAME_DIRECTIVES: Readonly<Record<string, readonly ("register" | "number")[]>> = {
  same_value: ["register"],
  offset: ["register", "number"],
  rel_offset: ["register", "number"],
  def_cfa_register: ["register"],
  def_cfa_offset: ["number"],
  adjust_cfa_offset: ["number"],
  def_cfa: ["register", "number"],
  llvm_def_aspace_cfa: ["register", "number", "number"],
  remember_state: [],
  restore: ["register"],
  restore_state: [],
  undefined: ["register"],
  register: ["register", "register"],
  window_save: [],
  negate_ra_sign_state: [],
  negate_ra_sign_state_with_pc: [],
};

const READERS = new Map<string, OperandReader>([
  ["CustomRegMask", readCustomMask],
  ["liveout", (cursor, scope) => ({ kind: "live-out", registers: readRegisters(cursor, scope) })],
  ["target-index", readTargetIndex],
  ["blockaddress", readBlockAddress],
  ["intrinsic", readIntrinsic],
  ["intpred", (cursor) => readPredicate(cursor, "int")],
  ["floatpred", (cursor) => readPredicate(cursor, "float")],
  ["shufflemask", readShuffleMask],
  ["dbg-instr-ref", readDebugReference],
  ["lanemask", (cursor) => ({ kind: "part-mask", mask: inParentheses(cursor, () => readPartMask(cursor)) })],
  ["escape", readEscape],
]);

/** Reads the operand that starts with the current word; `undefined` if none does. */
export function acceptKeywordOperand(cursor: Cursor, scope: FunctionScope): Operand | undefined {
  const word = cursor.peekWord();
  const read = READERS.get(word) ?? findReader(word, scope);
  if (read) cursor.word();
  return read?.(cursor, scope);
}

function findReader(word: string, { target }: FunctionScope): OperandReader | undefined {
  const mask = target.registerMask(word);
  if (mask) return () => ({ kind: "register-mask", mask });
  if (Object.hasOwn(CALL_FRAME_DIRECTIVES, word))
    return (cursor, scope) => readCallFrame(cursor, scope, word);
  if (isFloatType(word)) return (cursor) => readFloat(cursor, word);
  const bits = /^i\d+$/.test(word) ? Number(word.slice(1)) : 0;
  return bits >= 1 && bits <= MAX_TYPE_BITS ? (cursor) => readTypedImmediate(cursor, bits) : undefined;
}

function inParentheses<T>(cursor: Cursor, read: () => T): T {
  cursor.expect(Char.OpenParen);
  const value = read();
  cursor.expect(Char.CloseParen);
  return value;
}

/** Reads a word that must be one of those known. */
export function readKnownWord(cursor: Cursor, what: string, known: readonly string[]): string {
  const start = cursor.position;
  const word = cursor.word();
  if (known.includes(word)) return word;
  if (word === "") throw cursor.expected(`a ${what}`);
  const hint = didYouMean(word, known) ?? (known.length > 0 ? `use one of ${known.join(", ")}` : undefined);
  throw cursor.errorFrom(start, `unknown ${what} ${quoted(word)}`, hint);
}

export function readPartMask(cursor: Cursor): bigint {
  return BigInt.asUintN(64, BigInt(cursor.integer("a mask, such as 0x3")));
}

function readRegisters(cursor: Cursor, scope: FunctionScope): PhysicalRegister[] {
  return cursor.list(() => readPhysicalRegister(cursor, scope));
}

function readCustomMask(cursor: Cursor, scope: FunctionScope): Operand {
  // llc takes an empty place in this list, as after a last comma.
  const listed = cursor
    .list(() => (cursor.at(Char.CloseParen) ? [] : [readPhysicalRegister(cursor, scope)]))
    .flat();
  const preserved = new RegisterSet(scope.target.registers.unitCount, listed);
  return { kind: "register-mask", mask: { name: undefined, preserved, listed } };
}

function readTargetIndex(cursor: Cursor, { target }: FunctionScope): Operand {
  const name = inParentheses(cursor, () => readKnownWord(cursor, "target index", target.names.indices));
  return { kind: "target-index", name, offset: readOffset(cursor) };
}

function readBlockAddress(cursor: Cursor, scope: FunctionScope): Operand {
  cursor.expect(Char.OpenParen);
  const name = readGlobal(cursor, scope);
  cursor.expect(Char.Comma);
  if (!cursor.acceptPrefix("%ir-block."))
    throw cursor.expected("a block of the IR, such as '%ir-block.name'");
  const block = readIrLocal(cursor);
  cursor.expect(Char.CloseParen);
  return { kind: "block-address", function: name, block, offset: readOffset(cursor) };
}

function readIntrinsic(cursor: Cursor): Operand {
  return inParentheses(cursor, () => {
    if (!cursor.startsWith("@llvm.")) throw cursor.expected("an intrinsic, such as '@llvm.trap'");
    cursor.expect(Char.At);
    return { kind: "intrinsic", name: cursor.word() };
  });
}

function readPredicate(cursor: Cursor, domain: PredicateOperand["domain"]): Operand {
  const predicate = inParentheses(cursor, () => readKnownWord(cursor, "predicate", PREDICATES[domain]));
  return { kind: "predicate", domain, predicate };
}

function readShuffleMask(cursor: Cursor): Operand {
  const isUndefined = (): boolean => cursor.acceptWord("undef") || cursor.acceptWord("-1");
  const elements = cursor.list(() =>
    isUndefined() ? undefined : cursor.unsigned("an element's index", MAX_INT32),
  );
  return { kind: "shuffle-mask", elements };
}

function readDebugReference(cursor: Cursor): Operand {
  return inParentheses(cursor, () => {
    const instruction = cursor.unsigned("an instruction's number", MAX_UINT32);
    cursor.expect(Char.Comma);
    return {
      kind: "debug-reference",
      instruction,
      operand: cursor.unsigned("an operand's index", MAX_UINT32),
    };
  });
}

function readCallFrame(cursor: Cursor, scope: FunctionScope, directive: string): CallFrameOperand {
  const values = CALL_FRAME_DIRECTIVES[directive].map((kind, index) => {
    if (index > 0) cursor.expect(Char.Comma);
    if (kind === "register") return readPhysicalRegister(cursor, scope);
    return cursor.accept(Char.Minus)
      ? 0 - cursor.unsigned("an offset", MAX_INT32 + 1)
      : cursor.unsigned("an offset", MAX_INT32);
  });
  return { kind: "call-frame", directive, arguments: values };
}

function readEscape(cursor: Cursor): CallFrameOperand {
  const bytes: number[] = [];
  do {
    const start = cursor.position;
    const byte = cursor.bigInteger("a byte, such as 0x0f");
    if (byte < 0n || byte > MAX_BYTE) throw cursor.errorFrom(start, "this number does not fit in a byte");
    bytes.push(Number(byte));
  } while (acceptCommaBeforeByte(cursor));
  return { kind: "call-frame", directive: "escape", arguments: bytes };
}

/** A comma may also end the list, before the instruction's debug location. */
function acceptCommaBeforeByte(cursor: Cursor): boolean {
  const start = cursor.position;
  if (cursor.accept(Char.Comma) && cursor.at(Char.Zero)) return true;
  cursor.moveTo(start);
  return false;
}

function readTypedImmediate(cursor: Cursor, bits: number): Operand {
  const value = cursor.acceptWord("true")
    ? 1n
    : cursor.acceptWord("false")
      ? 0n
      : cursor.bigInteger("an integer");
  return { kind: "typed-immediate", bits, value: BigInt.asIntN(bits, value) };
}

function isFloatType(word: string): word is FloatType {
  return Object.hasOwn(FLOAT_BITS, word);
}

function readFloat(cursor: Cursor, type: FloatType): FloatOperand {
  const literal = /0x([HRKLM]?)([\dA-Fa-f]{1,32})\b|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;
  literal.lastIndex = cursor.position;
  const match = literal.exec(cursor.text);
  if (!match) throw cursor.expected("a floating-point number, such as 1.0");
  const [text, letter, digits] = match;
  const isHex = text.startsWith("0x");
  const form = FLOAT_BITS[letter ? type : "double"];
  if (isHex && (letter !== form.letter || digits.length > form.digits)) {
    throw cursor.error(`${quoted(text)} is not a value of the type ${type}`);
  }
  cursor.moveTo(literal.lastIndex);
  if (!isHex) return { kind: "float", type, value: Number(text) };
  const bits = BigInt(`0x${digits}`);
  if (letter) return { kind: "float", type, value: bits };
  const [value] = new Float64Array(BigUint64Array.of(bits).buffer);
  // Only the bits tell one NaN from another.
  return { kind: "float", type, value: Number.isNaN(value) && FLOAT_BITS[type].letter === "" ? bits : value };
}
