/** Walks IR text a token at a time. The current token is a few fields, so nothing is allocated but a name. */
import type { CompileError } from "@wavesmith/diagnostics";
import { unescapeString } from "../names.ts";
import type { Source } from "./source.ts";
import { wordAt } from "./words.ts";

const PUNCTUATION = ["=", ",", "*", "(", ")", "[", "]", "{", "}", "<", ">", "|", ":"] as const;
const SIGILS = ["%", "@", "!", "#", "^", "$"] as const;

/** A sigil stands for the name or number that it starts; `!` alone is `"bang"`. */
export type Token =
  | (typeof PUNCTUATION)[number]
  | (typeof SIGILS)[number]
  | "bang"
  | "word"
  | "label"
  | "string"
  | "integer"
  | "numeral"
  | "end";

/** A name, or the number of what has none. */
export type Key = string | number;

const ASCII_END = 128;
const SPACE = 0x20;
const NO_BREAK_SPACE = 0xa0;
const QUOTE = 0x22;
const STAR = 0x2a;
const PLUS = 0x2b;
const MINUS = 0x2d;
const SLASH = 0x2f;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;
const SEMICOLON = 0x3b;
/** More digits than this may not fit a double. */
const MAX_EXACT_DIGITS = 15;

const HASH_MULTIPLIER = 33;

const IN_NAMES = Uint8Array.from({ length: ASCII_END }, (_, code) =>
  Number(/[-\w$.\\]/.test(String.fromCharCode(code))),
);
const PUNCTUATION_BY_CODE = byCode(PUNCTUATION);
const SIGIL_BY_CODE = byCode(SIGILS);

function byCode(tokens: readonly Token[]): (Token | undefined)[] {
  return Array.from({ length: ASCII_END }, (_, code) => tokens.find((each) => each.charCodeAt(0) === code));
}

export class Lexer {
  token: Token = "end";
  /** The text of a word or a numeral; empty for any other token. */
  word = "";
  /** What a sigil, a label or a string holds; or an integer's value. */
  key: Key = "";
  start = 0;
  end = 0;
  /** Where the token before this one ends. */
  previousEnd = 0;
  readonly text: string;
  /** Of the characters that `nameEnd` passed last. */
  private hash = 0;

  constructor(
    readonly source: Source,
    offset: number,
  ) {
    this.text = source.text;
    this.seek(offset);
  }

  /** Makes the first token from this offset on the current one. */
  seek(offset: number): void {
    this.end = offset;
    this.next();
  }

  next(): void {
    const { text } = this;
    this.previousEnd = this.end;
    let start = this.end;
    let code = text.charCodeAt(start);
    if (code === SPACE) code = text.charCodeAt(++start);
    if (code <= SPACE || code === SEMICOLON || code === SLASH || code >= ASCII_END)
      code = text.charCodeAt((start = this.skipBlanks(start)));
    this.start = start;
    this.word = "";
    if (start >= text.length) {
      this.token = "end";
      this.end = start;
      return;
    }
    if (code >= ASCII_END) throw this.error("LLVM IR has no such character outside strings and comments");
    const punctuation = PUNCTUATION_BY_CODE[code];
    if (punctuation !== undefined) {
      this.token = punctuation;
      this.end = start + 1;
      return;
    }
    const sigil = SIGIL_BY_CODE[code];
    if (sigil !== undefined) this.scanSigil(sigil);
    else if (code === QUOTE) this.scanString();
    else if ((code >= ZERO && code <= NINE) || code === MINUS || code === PLUS) this.scanNumber(code);
    else this.scanWord();
  }

  /** Whether the current token is this one. A method, because `next` changes what a comparison has shown. */
  at(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  acceptWord(word: string): boolean {
    if (this.word !== word) return false;
    this.next();
    return true;
  }

  expect(token: Token): void {
    if (this.token !== token) throw this.error(`expected '${token}'`);
    this.next();
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) throw this.error(`expected '${word}'`);
  }

  takeWord(): string {
    const { word } = this;
    this.next();
    return word;
  }

  takeKey(token: Token, what: string): Key {
    const { key } = this;
    if (!this.accept(token)) throw this.error(`expected ${what}`);
    return key;
  }

  takeString(): string {
    return String(this.takeKey("string", "a string"));
  }

  /** An integer that is not negative. */
  takeCount(): number {
    const { key } = this;
    if (this.token !== "integer" || typeof key !== "number" || key < 0) throw this.error("expected a number");
    this.next();
    return key;
  }

  /** The text from an earlier offset to the end of the last token that was consumed. */
  textSince(offset: number): string {
    return this.text.slice(offset, this.previousEnd);
  }

  error(message: string, offset: number = this.start, hint?: string): CompileError {
    return this.source.invalid(message, offset, hint);
  }

  /** The first offset from this one on that is neither blank nor in a comment. */
  skipBlanks(from: number): number {
    const { text } = this;
    let position = from;
    while (position < text.length) {
      const code = text.charCodeAt(position);
      if (code <= SPACE || code === NO_BREAK_SPACE) position++;
      else if (code === SEMICOLON) position = Math.min(this.source.nextLine(position), text.length);
      else if (code === SLASH && text.charCodeAt(position + 1) === STAR) position = this.commentEnd(position);
      else break;
    }
    return position;
  }

  private commentEnd(start: number): number {
    const end = this.text.indexOf("*/", start + "/*".length);
    if (end < 0) throw this.error("this comment is never closed", start);
    return end + "*/".length;
  }

  private nameEnd(from: number): number {
    const { text } = this;
    let hash = 0;
    let end = from;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code >= ASCII_END || IN_NAMES[code] === 0) break;
      hash = (Math.imul(hash, HASH_MULTIPLIER) + code) | 0;
    }
    this.hash = hash;
    return end;
  }

  /** Scans up to the end of a name. Gives its value if it is all digits, and otherwise -1. */
  private scanDigits(from: number): number {
    const { text } = this;
    let value = 0;
    let end = from;
    for (; end < text.length && end - from < MAX_EXACT_DIGITS; end++) {
      const code = text.charCodeAt(end);
      if (code < ZERO || code > NINE) break;
      value = value * 10 + (code - ZERO);
    }
    this.end = this.nameEnd(end);
    return end > from && end === this.end ? value : -1;
  }

  private scanSigil(sigil: Token): void {
    const from = this.start + 1;
    const number = this.scanDigits(from);
    this.token = sigil;
    if (number >= 0) this.key = number;
    else if (this.end > from) this.key = this.text.slice(from, this.end);
    else if (sigil === "!") this.scanBang(from);
    else if (this.text.charCodeAt(from) === QUOTE) this.scanQuoted(from);
    else throw this.error(`expected a name after '${sigil}'`);
  }

  /** Blanks may part a `!` from a node's number. */
  private scanBang(from: number): void {
    const number = this.scanDigits(this.skipBlanks(from));
    if (number >= 0) this.key = number;
    else {
      this.token = "bang";
      this.end = from;
    }
  }

  private scanQuoted(quote: number): void {
    this.end = this.text.indexOf('"', quote + 1) + 1;
    if (this.end === 0) throw this.error("this string has no closing quote", quote);
    this.key = unescapeString(this.text.slice(quote + 1, this.end - 1));
  }

  private scanString(): void {
    this.scanQuoted(this.start);
    this.token = this.endsLabel() ? "label" : "string";
  }

  private scanNumber(first: number): void {
    const { start, text } = this;
    const value = this.scanDigits(first >= ZERO ? start : start + 1);
    if (this.endsLabel()) {
      this.token = "label";
      this.key = value >= 0 && first >= ZERO ? value : text.slice(start, this.end - 1);
    } else if (value >= 0) {
      this.token = "integer";
      this.key = first === MINUS ? 0 - value : value;
    } else {
      if (text.charCodeAt(this.end) === PLUS) this.end = this.nameEnd(this.end + 1);
      this.token = "numeral";
      this.key = this.word = text.slice(start, this.end);
    }
  }

  private scanWord(): void {
    const { start } = this;
    this.end = this.nameEnd(start);
    if (this.end === start) throw this.error("LLVM IR has no such character outside strings and comments");
    if (this.endsLabel()) {
      this.token = "label";
      this.key = this.text.slice(start, this.end - 1);
    } else {
      this.token = "word";
      this.key = this.word = wordAt(this.text, start, this.end, this.hash);
    }
  }

  private endsLabel(): boolean {
    if (this.end >= this.text.length || this.text.charCodeAt(this.end) !== COLON) return false;
    this.end++;
    return true;
  }
}
