/** Command lines as text: response files, and the lines that `clang -###` prints. */
import fs from "node:fs";
import { isFile, readBytes } from "../io/files.ts";

/** Quotes of either kind hold spaces, and a backslash takes the next character as it is, even within quotes. */
const QUOTED = /"([^"\\]*(?:\\[^][^"\\]*)*)"|'([^'\\]*(?:\\[^][^'\\]*)*)'|(\\[^])/g;
const WORD = new RegExp(`(?:${QUOTED.source}|[^\\s"'\\\\]+)+`, "g");

export function splitWords(text: string): string[] {
  return Array.from(text.matchAll(WORD), ([word]) =>
    word.replace(QUOTED, (_, double?: string, single?: string, escaped?: string) =>
      (double ?? single ?? escaped ?? "").replace(/\\([^])/g, "$1"),
    ),
  );
}

/** Node puts this character in place of a byte that is not UTF-8, and the byte is lost. */
export function isGarbled(word: string): boolean {
  return word.includes("\ufffd");
}

export function joinWords(words: readonly string[]): string {
  return words.map((word) => `"${word.replace(/["\\]/g, "\\$&")}"`).join(" ");
}

export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** A pipe, as in `@<(...)`, can be read only once, so its words are moved to a file. */
export function keepResponsePipe(word: string, newFile: () => string): string {
  const path = word.slice(1);
  if (!word.startsWith("@") || !fs.existsSync(path) || !fs.statSync(path).isFIFO()) return word;
  const file = newFile();
  fs.writeFileSync(file, readBytes(path));
  return `@${file}`;
}

/** Puts each `@FILE`'s words in its place. One that names no file stays, and so does one that comes again, which ends any cycle. */
export function expandResponseFiles(args: readonly string[]): string[] {
  const expanded: string[] = [];
  const seen = new Set<string>();
  const left = [...args].reverse();
  for (let word; (word = left.pop()) !== undefined;) {
    if (!word.startsWith("@") || seen.has(word) || !isFile(word.slice(1))) expanded.push(word);
    else {
      seen.add(word);
      for (const each of splitWords(readText(word.slice(1))).reverse()) left.push(each);
    }
  }
  return expanded;
}

/** clang also takes the UTF-16 that Windows's tools write. */
function readText(path: string): string {
  const bytes = readBytes(path);
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]];
  return new TextDecoder(encoding).decode(bytes);
}
