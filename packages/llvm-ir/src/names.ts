/**
 * LLVM's names and strings are bytes, written with `\XX` escapes. They are held as Unicode text.
 * Bytes that are not UTF-8 are held as lone surrogates, so that they are written back unchanged.
 */
const RAW_BYTE_BASE = 0xdc00;
const FIRST_NON_ASCII = 0x80;
const BYTE_MASK = 0xff;
const ESCAPES = /\\\\|(?:\\[0-7][\da-f])+|(?:\\[89a-f][\da-f])+/gi;
const NEEDS_ESCAPE = /[^ !#-[\]-~]/gu;
export const PLAIN_NAME = /^[-a-zA-Z._][-\w.]*$/;

/** The text that stands between a string's quotes, with its escapes resolved. */
export function unescapeString(text: string): string {
  return text.includes("\\") ? text.replace(ESCAPES, decodeEscapes) : text;
}

function decodeEscapes(escapes: string): string {
  if (escapes === "\\\\") return "\\";
  try {
    return decodeURIComponent(escapes.replaceAll("\\", "%"));
  } catch {
    return escapes.replace(/\\(..)/g, (_, hex: string) =>
      String.fromCharCode(RAW_BYTE_BASE + parseInt(hex, 16)),
    );
  }
}

/** The text in quotes, escaped as LLVM does it. */
export function quoteString(text: string): string {
  return `"${text.replace(NEEDS_ESCAPE, encodeCharacter)}"`;
}

function encodeCharacter(character: string): string {
  if (character === "\\") return "\\\\";
  const code = character.charCodeAt(0);
  const isByte = code < FIRST_NON_ASCII || /^\p{Surrogate}$/u.test(character);
  if (!isByte) return encodeURIComponent(character).replaceAll("%", "\\");
  return `\\${(code & BYTE_MASK).toString(16).toUpperCase().padStart(2, "0")}`;
}

/** A name as it is written after its `@` or `%`: in quotes only if it needs them. */
export function quoteName(name: string): string {
  return PLAIN_NAME.test(name) ? name : quoteString(name);
}

/** The name in a token such as `@main`, `%"a b"` or `"key"`. */
export function nameOf(token: string): string {
  return token.endsWith('"') ? unescapeString(token.slice(token.indexOf('"') + 1, -1)) : token.slice(1);
}

/** The bytes that a string stands for. */
export function bytesOfString(text: string): Uint8Array {
  const bytes: number[] = [];
  for (const character of text) {
    const code = character.charCodeAt(0);
    if (code < FIRST_NON_ASCII || /^\p{Surrogate}$/u.test(character)) bytes.push(code & BYTE_MASK);
    else for (const hex of encodeURIComponent(character).split("%").slice(1)) bytes.push(parseInt(hex, 16));
  }
  return Uint8Array.from(bytes);
}
