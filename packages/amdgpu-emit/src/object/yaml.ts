/** The metadata as the assembler's `.amdgpu_metadata` takes it. */
import type { MetadataMap, MetadataValue } from "./output.ts";

/** Keys are padded to this width, colon included. */
const KEY_WIDTH = 16;
const WORD = /^[A-Za-z_][\w.-]*$/;
/** Words that the assembler would take for a truth value or a number. */
const MISREAD = /^(?:y|n|yes|no|on|off|true|false|null|nan|inf|infinity)$/i;
/** The assembler's own lexer sees the text first, so not even a semicolon may stand in it. */
const NEEDS_ESCAPE = /[^\w !$%&()*+,.:<=>?@[\]^{|}~-]/gu;

export function printYaml(document: MetadataMap): string {
  const lines: string[] = [];
  addMap(lines, document, "", "");
  return `---\n${lines.join("\n")}\n...\n`;
}

/** Keys are sorted, as they are in the note. */
function addMap(lines: string[], map: MetadataMap, firstIndent: string, indent: string): void {
  let prefix = firstIndent;
  for (const key of Object.keys(map).sort()) {
    const value = map[key];
    if (value === undefined) continue;
    if (typeof value !== "object" || (isList(value) && value.length === 0)) {
      lines.push(
        `${prefix}${`${key}:`.padEnd(KEY_WIDTH)} ${typeof value === "object" ? "[]" : scalar(value)}`,
      );
    } else {
      lines.push(`${prefix}${key}:`);
      addValue(lines, value, `${indent}  `, `${indent}  `);
    }
    prefix = indent;
  }
}

function addValue(lines: string[], value: MetadataValue, firstIndent: string, indent: string): void {
  if (typeof value !== "object") lines.push(firstIndent + scalar(value));
  else if (isList(value)) for (const item of value) addValue(lines, item, `${indent}- `, `${indent}  `);
  else addMap(lines, value, firstIndent, indent);
}

function isList(value: MetadataValue): value is readonly MetadataValue[] {
  return Array.isArray(value);
}

function scalar(value: string | number | boolean): string {
  if (typeof value !== "string" || (WORD.test(value) && !MISREAD.test(value))) return String(value);
  return `!str "${value.replace(NEEDS_ESCAPE, escape)}"`;
}

function escape(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16);
  return digits.length <= 2 ? `\\x${digits.padStart(2, "0")}` : `\\U${digits.padStart(8, "0")}`;
}
