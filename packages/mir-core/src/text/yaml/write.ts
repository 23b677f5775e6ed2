/** Writes YAML with llc's padding and line breaks, so that the two can be compared with `diff`. */
import type { YamlEntry, YamlOutput } from "./node.ts";

/** A flow collection goes to a new line once it has passed this column. */
export const WRAP_COLUMN = 70;
const KEY_WIDTH = 16;
const INDENT = "  ";
const PLAIN = /^[\w^.](?:[-\w^. ]*[-\w^.])?$/;
const LOOKS_TYPED =
  /^(?:null|true|false|\.nan|\.inf|0x[\da-f]+|0o[0-7]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)$/i;
const PRINTABLE_ASCII = /^[ -~]*$/;

/** A string as a scalar, in quotes if it needs them. */
export function quoteScalar(text: string): string {
  if (PLAIN.test(text) && !LOOKS_TYPED.test(text)) return text;
  if (PRINTABLE_ASCII.test(text)) return `'${text.replaceAll("'", "''")}'`;
  const hex = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, hex);
}

/** The lines of a block mapping. The first starts with `firstIndent`. */
export function writeEntries(
  entries: readonly YamlEntry[],
  indent = "",
  firstIndent: string = indent,
): string {
  let text = "";
  for (const [key, value] of entries) {
    const head = `${text === "" ? firstIndent : indent}${key}:`;
    if (typeof value === "string" || value.flow || isEmpty(value)) {
      const padded = head + " ".repeat(Math.max(KEY_WIDTH - key.length, 1));
      text += `${padded}${writeInline(value, padded.length)}\n`;
    } else {
      const inner = indent + INDENT;
      text += `${head}\n${"items" in value ? writeItems(value.items, inner) : writeEntries(value.entries, inner)}`;
    }
  }
  return text;
}

export function isEmpty(value: YamlOutput): boolean {
  return typeof value !== "string" && ("items" in value ? value.items : value.entries).length === 0;
}

/** The lines of a block sequence. */
export function writeItems(items: readonly YamlOutput[], indent: string): string {
  const dash = `${indent}- `;
  let text = "";
  for (const item of items) {
    const isBlock = typeof item !== "string" && !item.flow && "entries" in item;
    text += isBlock
      ? writeEntries(item.entries, indent + INDENT, dash)
      : `${dash}${writeInline(item, dash.length)}\n`;
  }
  return text;
}

function writeInline(value: YamlOutput, column: number): string {
  if (typeof value === "string") return value;
  const isSequence = "items" in value;
  if (!value.flow && isEmpty(value)) return isSequence ? "[]" : "{}";
  const members = isSequence
    ? value.items.map((item): YamlEntry => ["", item])
    : value.entries.map(([key, member]): YamlEntry => [`${key}: `, member]);
  let text = isSequence ? "[ " : "{ ";
  let current = column + text.length;
  members.forEach(([label, member], index) => {
    let piece = index > 0 ? ", " : "";
    if (current + piece.length > WRAP_COLUMN) piece += `\n${" ".repeat(column)}${INDENT}`;
    piece += label;
    piece += writeInline(member, columnAfter(current, piece));
    current = columnAfter(current, piece);
    text += piece;
  });
  return text + (isSequence ? " ]" : " }");
}

function columnAfter(column: number, text: string): number {
  const lineBreak = text.lastIndexOf("\n");
  return lineBreak < 0 ? column + text.length : text.length - lineBreak - 1;
}
