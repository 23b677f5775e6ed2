/** How text spells the strings, flags and operations that bitcode numbers. */
import { entryOf } from "./errors.ts";

type Bytes = Uint8Array | readonly number[];

const NEEDS_ESCAPE = /[^ !#-[\]-~]/g;
/** Well under the most arguments that a call may have. */
const BYTES_AT_ONCE = 8192;

/** A character for each byte. */
export function characters(bytes: Bytes): string {
  if (bytes.length <= BYTES_AT_ONCE) return Reflect.apply(String.fromCharCode, undefined, bytes) as string;
  let text = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE)
    text += characters(bytes.slice(start, start + BYTES_AT_ONCE));
  return text;
}

export function hexEscape(character: string): string {
  return `\\${(character.charCodeAt(0) & 0xff).toString(16).toUpperCase().padStart(2, "0")}`;
}

function escapeCharacter(character: string): string {
  return character === "\\" ? "\\\\" : hexEscape(character);
}

/** Takes bytes, or their `characters`. */
export function escaped(bytes: Bytes | string): string {
  return (typeof bytes === "string" ? bytes : characters(bytes)).replace(NEEDS_ESCAPE, escapeCharacter);
}

export function quoted(bytes: Bytes | string): string {
  return `"${escaped(bytes)}"`;
}

/** A name as it stands after its sigil. */
export function spelledName(bytes: Bytes): string {
  const text = characters(bytes);
  return /^[-a-zA-Z._][-\w.]*$/.test(text) ? text : quoted(text);
}

/** A table of words by number, in which `-` marks a number without one. */
export function words(list: string): (string | undefined)[] {
  return list.split(/\s+/).map((word) => (word === "-" ? undefined : word));
}

/** The words of the bits that are set, each after a space. */
export function flagWords(table: readonly (string | undefined)[], bits: number): string {
  let text = "";
  for (let bit = 0; bit < table.length && bits >>> bit !== 0; bit++) {
    const word = table[bit];
    if ((bits >>> bit) & 1 && word !== undefined) text += ` ${word}`;
  }
  return text;
}

export const CASTS = words(
  "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast ptrtoaddr",
);
export const WRAP_FLAGS = words("nuw nsw");
const INTEGER_OPERATIONS = words("add sub mul udiv sdiv urem srem shl lshr ashr and or xor");
const WRAPPING_OPERATIONS = new Set(["add", "sub", "mul", "shl"]);
const FLOAT_OPERATIONS = words("fadd fsub fmul - fdiv - frem");
const FLOAT_PREDICATES = words("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true");
const INTEGER_PREDICATES = words("eq ne ugt uge ult ule sgt sge slt sle");
const FIRST_INTEGER_PREDICATE = 32;
const FAST_MATH = words("fast nnan ninf nsz arcp contract afn reassoc");

export function fastMath(bits: number): string {
  return flagWords(FAST_MATH, bits);
}

export function binaryOperation(code: number, isFloat: boolean, flags: number): string {
  const name = entryOf(isFloat ? FLOAT_OPERATIONS : INTEGER_OPERATIONS, code, "binary operation");
  if (flags === 0) return name;
  if (isFloat) return name + fastMath(flags);
  if (WRAPPING_OPERATIONS.has(name)) return name + flagWords(WRAP_FLAGS, flags);
  return `${name} ${name === "or" ? "disjoint" : "exact"}`;
}

export function comparison(predicate: number, flags: number): string {
  if (predicate < FIRST_INTEGER_PREDICATE)
    return `fcmp${fastMath(flags)} ${entryOf(FLOAT_PREDICATES, predicate, "predicate")}`;
  return `icmp${flags & 1 ? " samesign" : ""} ${entryOf(INTEGER_PREDICATES, predicate - FIRST_INTEGER_PREDICATE, "predicate")}`;
}

const OFFSET_FLAGS = words("inbounds nusw nuw");

/** `inbounds` implies `nusw`. */
export function elementPointer(flags: number): string {
  return `getelementptr${flagWords(OFFSET_FLAGS, flags & 1 ? flags & ~2 : flags)}`;
}

/** An alignment is stored as its logarithm plus one. */
export function alignment(stored: number, separator = ","): string {
  return stored === 0 ? "" : `${separator} align ${2 ** (stored - 1)}`;
}

export function addressSpace(space: number): string {
  return space === 0 ? "" : ` addrspace(${space})`;
}
