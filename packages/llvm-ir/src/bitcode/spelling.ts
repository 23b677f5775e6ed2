/** How text spells the strings, flags and settings that bitcode numbers. */
import { IrFlag } from "../model/opcodes.ts";
import { FAST_MATH } from "../model/operation.ts";
import { nameOf, PLAIN_NAME } from "../names.ts";
import { damaged } from "./errors.ts";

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
  return PLAIN_NAME.test(text) ? text : quoted(text);
}

/** The model's form of a `spelledName`, or of a `quoted` string. */
export function plainName(spelled: string): string {
  return spelled.startsWith('"') ? nameOf(spelled) : spelled;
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

/** In an order that LLVM's parser takes. */
const FLAG_WORDS = Object.entries(IrFlag).sort(([a], [b]) => Number(b === "weak") - Number(a === "weak"));

/** The words for bits of `IrFlag`, each after a space. */
export function flagText(flags: number): string {
  if (flags === 0) return "";
  if (flags === FAST_MATH) return " fast";
  const spelled = flags & IrFlag.inbounds ? flags & ~IrFlag.nusw : flags;
  return FLAG_WORDS.map(([word, bit]) => (spelled & bit ? ` ${word}` : "")).join("");
}

const LARGEST_ALIGNMENT = 33;

/** An alignment is stored as its logarithm plus one. */
export function alignmentOf(stored: number): number | undefined {
  if (stored > LARGEST_ALIGNMENT) throw damaged("an alignment is over 2^32");
  return stored === 0 ? undefined : stored < 32 ? 1 << (stored - 1) : 2 ** (stored - 1);
}

export function convention(name: string): string {
  return name === "ccc" ? "" : ` ${name}`;
}

export function addressSpace(space: number): string {
  return space === 0 ? "" : ` addrspace(${space})`;
}
